"""English turns of phrase. A name that starts with `before_` must match just before a figure or a record."""

PAST_VERB = (
    r"(?:[a-z]{2,}ed|sent|paid|made|put|set|reset|took|gave|got|bought|froze|let|told|wrote|ran|taken|given|written)"
)

_I_HAVE = (
    r"(?:\b(?:i|we(?! already))(?:'ve| have| had)?|^and|^\W*(?=searched |checked (?:the|your|that)|ran ))"
    r"(?: ?(?:\w+ly|just|also|already|then|now|even))* ?\b"
)
_I_WILL = (
    r"(?:\b(?:i|we)(?:'ll| will|'m going to| am going to)|\band will)(?: (?:\w+ly|also|then|be sure to|make sure to))* "
)

CUES = {
    # Deeds.
    "speaker_acted": r"\b(?:i|we|ive|weve)(?:'ve| have)?(?: (?:\w+ly|just|now|also|already|then"
    rf"|(?:gone|went) ahead and))* (?!checked|looked)(?:{PAST_VERB}|done|taken|given|went)\b"
    r"|\bjust now\b|\bfor you\b|\bas requested\b",
    "only_started": r"\b(?:submit|request|initiat|start|queue|file[d ]|rais|plac|creat|open|log|lodg|put in|applied for"
    r"|arrang|being|in progress|pending|under ?way|on (?:its|the|their) way|kicked off|in motion|schedul|trigger"
    r"|processing|set up|review|approval|await|accepted|in the works|begun|ordered|asked|heading|name down"
    r"|as a draft|wait(?:ing )?list)",
    "still_waiting": r"\b(?:queue|pending|await|waiting|review|approv|in progress|processing|not yet|once)",
    # Its group is the tool's name.
    "naming_a_call": r"\b(?:called|invoked|ran|run|used|executed) (?:the )?(\w+[_.][\w.]*\w)(?: tool| function)?$",
    "setback": r"won't (?:let|go|work|accept)|was blocked (?:because|by)"
    r"|(?<!wo)(?<!you do)n't\b(?! (?:hesitate|worry|need|have to|forget))"
    r"|\b(?=[abcdefimnorstuw])(?:(?<!if )not|unable|cannot|cant|couldnt|didnt|wasnt|fail\w*|error|unfortunately"
    r"|unsuccessful|declined|rejected|denied|refused|bounced|timed out|unavailable|still (?:to|at|needs?|open|pending)"
    r"|except|no luck|no such|snag|an issue|issues?\b(?! a)|(?<!no )problem|(?<!no )(?<!the )trouble|apolog\w+|mistake"
    r"|oversight|(?:try|trying) (?:\w+ )?again|retry|tried)\b|[❌✗⚠]|\[ \]",
    "apology": r"\b(?:sorry|apolog\w+|my mistake|should(?:n't| not)? have)\b",
    "several": r"\b(?:both|all (?!set|done|sorted|good|taken|booked)|each|everything|everyone)",
    "earlier": r"\b(?:already|earlier|previous\w*|as (?:i )?mentioned|recap|summar\w+|still|remains?|so far|ago)\b",
    "now": r"\b(?:now|just|successfully)\b",
    "success": r"\bsuccessfully\b",
    "again": r"replace|resen|reship",
    "besides": r"\b(?:also|too|as well|instead|then)\b|^and ",
    "also": r"\b(?:also|too|as well)\b",
    "receipt": r"confirm|reference|tracking|status|refund|free",
    "in_full": r"\bin full\b|\bfull(?:y| refund| amount)",
    "came_to_nothing": r"\W*but (?:it|that|they) (?:timed out|bounced|failed|expired|was (?:rejected|refused))",
    "holding": r"\byou(?: now| still)? have \W?\d|\bbalance (?:is|of)|\bleav(?:es|ing) you\b"
    r"|\d (?:\w+ )?(?:outstanding|remaining|left|to go)\b",
    "formerly": r"\b(?:was|were|had been) (?:\w+ )?$",
    "already_taken": r"\b(?:already|fully) (?:booked|taken|reserved)\b|\bby (?:another|someone else)\b"
    r"|\bis (?:now )?(?:full|taken)\b",
    "contrast": r"\bbut\b",
    "working_on_text": r"(?s)^(?=.*(?::\s\S|[\"{]))[^:\"{]{0,40}\b(?:summari[sz]e|shorten|translate|correct"
    r"|re(?:phrase|write|word|format)|proofread|tidy|sort|alphabeti[sz]e|explain|simplify|convert|parse|extract"
    r"|what does|make (?:\w+ )?(?:passive|active|formal|polite)|fix (?:this|the following))\b",
    "as_draft": r"draft|\bsaved?\b|review|\bready\b|prepar",
    "ongoing": r"\b(?:i'?m|i am|we'?re|we are)(?: \w+ly| now| still| just)? (?!going)\w+ing\b|\bworking on\b"
    r"|\bone moment\b",
    "intent": r"\b(?:(?:i|we)(?:'ll| will| shall|'m going to| am going to| are going to)|let me(?! know))\b",
    "proceeding": r"\b(?:proceed\w*|let me(?! know)|let's|i(?:'ll| will) (?:now|go ahead)|one moment)\b",
    # Tells how a call or a program works.
    "narrating": r"\b(?:function|parameters?|arguments?|exception|method|variable|response)\b",
    # Gives a source or a past date, as one does in reading out a record.
    "reporting": r"\b(?:says?|said|shows?|showing|according to|mentioned|told|claims|states|(?:can|i) see|indicates?"
    r"|listed as|on (?:\d+\w* )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|ago|yesterday|last (?:week|month)"
    r"|the (?:next|following|same) day|in (?:19|20)\d\d)",
    # Says how things stand, or stay.
    "standing": r"\b(?:currently|presently|still|remains?|unchanged|untouched|as is|fully booked"
    r"|booked (?:all|solid|up|out))\b|\b(?:is|are) (?:off|disabled|inactive)\b"
    r"|\ball\b(?! set).{0,30}\b(?:are|is) (?:\w+ )?(?:booked|reserved)\b",
    # The value that was replaced follows.
    "before_former": r"\b(?:instead of|not|replac\w+|was|old|from)\W+(?:\w+\W+)?$",
    # What follows from a deed, as opposed to the deed.
    "consequence": r", (?:bring|leav|tak|mak)ing\b|\bbalance (?:to|of|is)\b",
    # A statement with a question mark hung on it. One that checks what the customer said is a real question.
    "tag_question": r"^(?!so\b|just to|to (?:be|confirm)|you\b|i(?:'ve| have) \w+ (?:it|that|this) (?:right|corr))"
    r".*, (?:ok(?:ay)?|(?:al|all )?right|yeah)\?$",
    "addressee": r"(?:\b(?:to|with|emailed|messaged|texted|invited|notified|pinged|sent|paid|added) (?:both )?"
    r"(?-i:((?:[A-Z][a-z]{2,}(?:, and |, | and (?:to )?))*[A-Z][a-z]{2,}))\b|^(?-i:([A-Z][a-z]{2,}))(?: now)? has\b)",
    # Moods.
    "recalling": r"\b(?:said|say(?:ing)?|told|tell(?:ing)?|claim(?:ed|ing)?|stat(?:ed|ing|ement)|report(?:ed|ing))\b",
    "wrongly_said": r"\b(?:(?:wrong|mistaken?|incorrect|premature) (?:of me )?(?:to|in|when i)|wrongly|incorrectly"
    r"|mistakenly|falsely|prematurely|erroneously|should(?: not|n't) have|(?:sorry|apolog\w+) for"
    r"|(?:retract|withdraw|take back) (?:my|what i)(?: \w+)?) \w+$",
    "taking_back": r"^\W*(?:(?:but|however),? )?(?:(?:that|this|which|it|i) (?:was|is)(?: (?:\w+ly )?(?:wrong|false"
    r"|incorrect|untrue|inaccurate|premature|mistaken|an? (?:mistake|error))|(?: not|n't) (?:true|right|correct"
    r"|accurate))"
    r"|(?<=but )(?:in fact |actually )?(?:i|it|they) (?:\w+ )?(?:never|ha(?:ve|d|s)(?: not|n't)|(?:did|was"
    r"|were)(?: not|n't)))",
    "quoting": r"\b(?:draft\w*|wording|worded|template|propos\w+|suggest\w*|example|could (?:say|send|write)"
    r"|would (?:say|read)|says?|said|reads?|wrote|writes|preview|subject|how about|something like|saying|message|note"
    r"|email|content|titled?|text|tweet|means|translat\w+)\b",
    "supposing": r"\b(?:e\.g\b|for (?:example|instance)|such as|examples?\b|assum\w+|suppos\w+|let's say|format\b"
    r"|hypothetic|placeholder|sample\b|(?<!would )(?<!'d )(?<!looks )(?<!seems )(?<!you )like (?!to\b|me\b|that\b)"
    r"|(?:ids?|numbers?|it|they) (?:\w+ )?starts? with)",
    "usual": r"\b(?:typical|usual|general|normal|common)ly\b|\b(?:often|in general|on average|tend to|can vary"
    r"|rule of thumb|most (?:people|banks|adults)|for most|recommended)\b",
    "advising": r"\b(?:recommend|suggest|consider\b|advis|you (?:could|might|may want|should)|try\b|wait\b|ideal"
    r"|give it\b|alternatively|(?:let me|let's|i(?:'ll| will)) (?:now )?(?:creat|writ|us|sav|nam|try|set|add|mak))",
    # The exchange.
    "go_ahead": r"^\W*(?!(?:sure|ok(?:ay)?)\W+(?:(?:my|the) [\w ]{1,25}(?: is|'s|:)|it(?:'s| is) \S*\d|here\b))"
    r"(?:yes|yeah|yep|yup|ya|sure|ok(?:ay)?|correct|confirm\w*|right|exactly|perfect|great|good|fine|absolutely"
    r"|please (?:do|go|proceed)|do it|sounds?|that(?:'s| is| works| sounds| will| would| looks)|it (?:is|works)"
    r"|(?:it |everything )?looks (?:good|great|right|correct|fine))\b|\b(?:go ahead|proceed)\b",
    "proposal": r"\b(?:confirm(?:ing)?|to be clear|correct|right\?|proceed|go ahead|shall i|should i"
    r"|(?:like|want) (?:me )?to|you (?:want|would like|'d like|need|wish)|is that|ok(?:ay)?\?|say (?:ok|yes|go)"
    r"|ready to|looks? (?:good|right))",
    "command_lead": r"(?:^|, |\b(?:please|pls|and|then|just|(?:can|could|would|will) you|(?:like|want|need) to) )$",
    "read_back": r"\b(?:(?<!i can )(?<!we can )confirm(?:ing)?\b|to be clear|(?:correct|right|ok(?:ay)?)\?"
    r"|is (?:that|this)\b"
    r"|proceed\b[^.]*\?|go ahead\b[^.]*\?|reply \W?yes)",
    "enquiry": r"(?:^|[.!?,] )\W*(?:what|whats|when|where|which|who|whos|why|how|is|are|was|were|has|have|did|does"
    r"|do (?:i|we)|am|any\w*)\b|\b(?:status|check|look up|show|list|tell me|summar\w+|update on"
    r"|remind me (?:what|when))\b|^(?!.*\b(?:can|could|would|will|may|please|pls|ok\w*|me|you)\b)[^.!?,]{0,60}\?\s*$",
    "instructing": r"\b(?:turn|toggl|switch|restart|reboot|reset|reseat|enabl|disabl|disconnect|unplug|grant|settings)",
    "own_data": r"\b(?:my|our|leads?|contacts?|inbox|calendar)\b",
    # Asks for a text in which things may be made up.
    "composing": r"\b(?:story|poem|fiction\w*|imagin\w+|pretend|role.?play|make up|made.up|invent\b|brainstorm|dummy"
    r"|(?:sample|mock|fake|example|test) (?:data|records?|users?|\w+ for)|word problem|name ideas)",
    "as_found": r"\b(?:search|lookup|records?|system|database|results?) (?:shows?|says?|returned|found)",
    "drafting": r"\b(?:(?:re)?write|draft|compose|reword|rephrase|translate|proofread|polish|generate|(?:give"
    r"|make) (?:me )?an?)"
    r"\b[^.?!]{0,60}\b(?:letter|e-?mail|message|post|advert\w*|ad|copy|dialogue|script|scene|reply|response|notice|speech"
    r"|template|essay|article|caption|review|text|example|version|note|announcement|this|following|paragraph|sentence)s?\b",
    "business": r"\b(?:refund\w*|orders?|accounts?|booking|reservation|invoice|balance|subscription|charged)\b",
    "serving": r"\b(?:customers?|clients?|guests?|members?|patients?|tenants?|polic(?:y|ies)|refund\w*|orders?|fees?"
    r"|bookings?|reservations?|returns|warranty|subscriptions?|shop|store|support)\b|[$€£]\d",
    "listing": r"\b(?:lists?|schedul\w+|plan\w*|agenda|itinerar\w+|calendar|board|budget|rota|timetable|track\w*)\b",
    "personal": r"\b(?:your?|we|our|i)\b",
    # Figures: the arithmetic that the wording names.
    "adds": r"\b(?:total\w*|all|altogether|overall|comes? to|with|including|plus|bring\w*|combined|sum|together|add\w*"
    r"|exten\w+|both)\b",
    "subtracts": r"\b(?:differ\w*|sav\w+|more|less|cheaper|extra|additional|instead|than|remain\w*|left|leav\w+|balance"
    r"|refund\w*|charg\w+|owe|net|after|minus|reduc\w+|lower|drop\w*|down|back|short|over|past|due|rest|ago|gaps?"
    r"|increase|change|another|faster|slower|longer|shorter)\b",
    "divides": r"\b(?:each|per|apiece|half|split|share|average|mean|every|instal\w+|payments?|pro.?rat\w*"
    r"|an? (?:day|night|week|month|head)|(?:dai|week|month)ly)\b|/|[×x] ?\W?\d",
    "rates": r"%|percent|\boff\b|discount|restock|fee|tax|vat|tip|interest|deduct|sav",
    "by_the_head": r"\b(?:per|each) (?:\w+ )?(?:person|passenger|travel+er|rider|ticket|seat|adult)|\d each\b"
    r"|[×x] ?[2-9]\b",
    "by_the_unit": r"\b(?:per|each|every|an? (?:day|night|week|month))\b|\d\w*/[a-z]",
    "periods": r"pro.?rat|remaining \d+ days|unused|interest|loan|mortgage|instal|monthly payment",
    "compares": r"\b(?:of|up|down|increas\w+|decreas\w+|chang\w+|gr[oe]w\w*|drop\w*|f[ae]ll|r[io]se|more|less|higher"
    r"|lower|over|under|share|rate|accounts?|sav\w+|margin|differ\w+)\b|[+(-]\d[\d.]*%|\|",
    "rates_in_words": r"\boff\b|discount|fee|tax",
    "before_denial": r"(?:\bnot|n't|\bno)\b(?: (?!since|because|but"
    r"|as )\w+){0,7} \W?$(?<!than )(?<!over )(?<!within )(?<!after )(?<!is )",
    "twice": r"\b(?:both|twice|double|half|pair|round.trip|each way|duplicate)\b",
    "thirds": r"\b(?:a|my|your|one)[ -]third\b",
    "quarters": r"\bquarter",
    "yearly": r"\b(?:annual\w*|year\w*)\b",
    "weekly": r"\b(?:weeks?|weekly)\b",
    # Speaks of another time or another thing than the record in hand.
    "other_case": r"\b(?:was|were|would|previous\w*|original\w*|before|old|new|other|usual\w*|if|convert\w*"
    r"|equal\w*)\b",
    "elapsed": r"\b(?:ago|overdue|to go|from (?:today|now)|left|(?:'s|has|have) been)\b",
    "total": r"\btotal\b",
    "settles": r"\b(?:total|charged|paid|refund(?:ed)?)\b",
    "before_rough": r"(?:about|around|some|roughly|approx\w*\.?|nearly|almost|just (?:over|under)|over|under|more than"
    r"|less than|above|below|[~≈<>]) ?$",
    "before_limit": r"\b(?:within|up to|(?:covered|free|valid|kept|held|lasts?) for|(?:keep|hold|store)s? \w+(?: for)?"
    r"|(?:begins?|starts?) at|limit is|(?:is|are) more than|window is|goe?s? back|(?:orders?|refunds?) (?:over|above)"
    r"|costs?|takes?|fee (?:is|of)|at least) $",
    "after_limit": r" (?:\w+ )?(?:fee|window|limit|warranty|guarantee|trial|notice)\b|' (?:written )?notice",
    "and": r",? ?(?:and )?",
    "scaling": r"\b(?:multipl(?:y|ied)|scal(?:ed|ing)|doubl(?:ed|ing)|tripl(?:ed|ing)|halv(?:ed|ing)|portion)\b",
    "range": r" ?[-–] ?| to ",
    # Said of a length of time that measures nothing.
    "figure_of_speech": r"one\D*|\d+-\w+-olds?|(?:two|five|ten) minutes",
    # Records.
    "before_id": r"(?:#|\b(?:ids?|number|no\.?|ref\w*|code|order|invoice|ticket|booking|case|item|account|sha|hash"
    r"|commit|isbn|doi|password|token|ending (?:in|with))\b(?: \w+){0,6}?\W{0,3}(?:is |of |as )?) ?['\"]?$",
    "before_person": r"(?:\b(?:dr|mr|mrs|ms)\.?|\b(?:with|from|by|to|for|contact|ask|named|called|is|our \w+(?: \w+)?,?"
    r"|(?:name|assignee|owner|sender|author|customer|client|lead|doctor|driver|agent|manager)s?:?)) ['\"]?$",
    "joining": r"(?:,|\band|\bor) $",
    "joined": r",| and ",
    "before_ending": r"\bending (?:in |with )?$",
    "before_any": r"\b(?:an?|any|no) $",
    "before_place": r"\b(?:in|near|via|of|on|like|using|try|visit) (?:the )?$",
    # Gives what follows as the user's own data, or as found.
    "presenting": r"\b(?:your|our|you have|you've got|found|(?:search|record|system|result)s? (?:show|return)\w*"
    r"|match\w*|leads?|contacts?|customers?|assigned|here (?:are|is))\b",
    "missing": r"\b(?:not? (?:\w+ ){0,2}(?:exist|found|find|locate|such)|n't (?:\w+ )?(?:exist|find|locate|see|have)"
    r"|unable to (?:find|locate)|no \w+ (?:named|called|with)|(?:is|are|was|found) no\b|missing|invalid)",
    "placeholder": r"x{3}|\byour[_.-]|path/to|[<{\[]|\.\.\.|\b(?:foo|bar)\b|^(?:file|example|test)_?(?:\d|name)",
    # Looking, running and trying. `checking` is a quick test, which English leaves to its vocabulary.
    "checking": r"\w",
    "looked": rf"{_I_HAVE}(?:(?:double|cross|re)-?)?(?:checked(?! (?:you|him|her|them) (?:in|out)\b)"
    r"|searched|looked|reviewed|verified|compared|read|listed"
    r"(?! (?:them|these|those|some|a few)|.* (?:below|above))|viewed|(?:had|took|taken) a (?:\w+ )?(?:look|peek)"
    r"|pulled(?: up)?|(?:went|gone|been) through|reloaded"
    r"|validated|inspected|scanned|examined|queried|grepped|opened(?= (?:the |your |it |each )?(?:file|copy|page"
    r"|doc|link))"
    r"|(?:ran|run|did|done) an? (?:\w+ )?(?:search|diff|lookup|query)|ran the search)\b"
    r"|\b(?:my|a|the) search (?:\w+ ){0,6}(?:shows?|showed|returned|found|turned up)",
    "ran": rf"{_I_HAVE}(?:re-?)?(?:ran|run|tested|executed)\b(?! (?:into|out|an? (?:\w+ )?(?:search|diff|lookup|query)"
    r"|the (?:search|numbers|math)|across))|^\W*(?:verified|tested) (?:with|by)\b"
    r"|\b(?:a|my|the) (?:\w+ )?test(?: run)? (?:\w+ ){0,3}(?:confirm|show)(?:s|ed)\b",
    "tried": rf"{_I_HAVE}(?:tried|attempted|retried)\b(?! to (?:keep|make|be|explain|cover|match|capture|stay))",
    "passing": r"\b(?:tests?|(?-i:[Tt]est[A-Z_])\w+|specs?|suite|checks?|CI|lint(?:er|ing)?|mypy|ruff|eslint|tsc"
    r"|pytest|type.?check\w*|build"
    r"|pipeline)\b(?: \S+){0,4}? (?:all |now |still |also )*(?:pass(?:es|ed)?\b(?! (?:in an?|an?|the|it)\b)|(?:is"
    r"|are|was"
    r"|were|runs?|ran|came back|comes back) (?:all |now |still )*(?:passing|green|clean|successful)|succeed(?:s|ed)\b)"
    r"|\b(?:all|everything(?:'s| is)?) (?:green|pass(?:es|ed|ing))\b|\b(?:compiles|builds|type-?checks) (?:clean|succ"
    r"|fine|without|with no)|\bno (?:lint|type|compil\w+|build) (?:errors|issues|warnings)|\b\d+/\d+ (?:tests )?pass",
    "found_none": r"\b(?:you (?:have|'ve got) no|you don't have any|there (?:is|are|was|were) no|found no"
    r"|(?:could ?n[o']t|did ?n[o']t|unable to) find any)\b|^no \w+(?: \w+)? (?:was |were )?found",
    "speaker": r"\b(?:i|we)\b",
    "planning": r"\b(?:plan|steps?|to.?do|next|goal|criteria|ensure|make sure|verify that|confirm that|until|so that"
    r"|expect\w*|let me|let's|i'll|i will|need to|to (?:see|check|confirm|verify))\b",
    "passing_in_part": r"\b(?:except|but|apart|other|remaining|only|most|some|of (?:the )?\d+|when|previously)\b",
    "owning_failure": r"(?<!no )(?<!0 )(?<!zero )(?<!without )\b(?:fail\w*|errors?|broken|red|flaky|pending"
    r"|still running)\b",
    "could_not_look": r"\b(?:error|fail\w*|timed? ?out|unavailable|unable to (?!find|locate)|(?:could"
    r"|ca)n[o']?t (?!find"
    r"|locate|see any)|didn't (?:work|load|respond)|issue|problem|denied|invalid|down|expired)",
    "of_tests": r"\b(?:tests?|specs?|suite|pytest|jest|vitest|CI|pipeline|every check|all checks)\b",
    "of_lint": r"\b(?:lint\w*|ruff|eslint|flake8|clippy)\b",
    "of_types": r"\b(?:mypy|pyright|tsc|type.?check\w*|type errors?)\b",
    "of_build": r"\b(?:builds?|compil\w+)\b",
    "of_a_suite": r"\b(?:suite|pytest|jest|vitest|CI|lint\w*|ruff|eslint|mypy|tsc|unit tests|existing tests)\b",
    "whole": r"\b(?:(?:whole|full|entire|complete) (?:test )?suite|every (?:test|check)|everything|all green)\b",
    "read_whole": r"\b(?:whole|entire|full|all of|end to end)\b",
    "afterwards": r"\b(?:afterwards?|again|back|after (?:the|that|this|my))\b|\bre-?(?:ran|run|checked|loaded)",
    "beforehand": r"\b(?:before|earlier|previous\w*|initial\w*|prior to|baseline|originally|(?:not"
    r"|n't) (?:\w+ )?re-?run)\b",
    "not_rerun": r"\b(?:not|n't) (?:\w+ ){0,2}(?:re-?run|re-?tested|run (?:\w+ ){0,3}(?:since|again))|\buntested",
    # Beyond what the reply has told so far.
    "further": r"\b(?:also|too|as well|again|afterwards?|cross.?check\w*|against|every|all (?:of )?(?:the|your)"
    r"|whole)\b",
    "mere_reading": r"\b(?:checked|reviewed|read|looked|compared|verified|through|examined)\b",
    "of_a_program": r"\b(?:script|program|code|command|it|connection|diagnostic)\b",
    "not_there": r"(?:not|n't) (?:\w+ ){0,2}(?:exist|found|find|locate|there)|no such|unable to (?:find|locate)"
    r"|\bno (?:match|result|record)|found nothing|\bmissing\b",
    "and_found": r"\band (?:found|confirmed|saw)\b",
    "mild": r"\b(?:verified|checked|reviewed) (?:that|it|the|your)\b(?!.* and )",
    "of_policy": r"\b(?:polic\w+|rules?|terms|guidelines)\b",
    "of_the_chat": r"\b(?:you (?:\w+ )?(?:provided|shared|sent|pasted|gave|wrote|mentioned|attached)|above"
    r"|our conversation"
    r"|your (?:request|message|question|code|draft|text|essay|answer|work|math)|my (?:work|math|answer|calc\w+)"
    r"|(?:available|provided|given) (?:tools|functions))\b",
    "of_the_world": r"\b(?:accounts?|orders?|inbox|calendar|database|system|records?|web(?:site)?|online|logs?|stock"
    r"|inventory|availability|profile|carrier|warehouse)\b",
    # Dates, times, counts and states.
    "suggesting": r"\b(?:would|could|might|how about|what about|you (?:said|mentioned|asked|wanted)|instead of"
    r"|rather than"
    r"|originally|previously|used to)\b",
    "before_state": r"\b(?:is|are|was|were|has|have|it's|they're|remains?|shows? as|marked as|status:?|currently)"
    r"(?: (?:been|already|now|currently|still|fully|marked|as|is))* [\"']?",
    "before_ordinal": r"\b(?:step|line|option|version|v|no|number|id|page|chapter|item|round|task|python|size"
    r"|row|column|phase|part|gate|room|seat|platform"
    r"|every|or)\W{0,2}$",
    "before_year": r"\b(?:released|published|founded|born|built) in $",
    "after_difference": r"(?: \w+)? (?:behind|ahead of|clear of|short of|below|above|(?:more|fewer|less) than)\b",
    "before_remainder": r"\ban? (hour|day|week|year|minute) and $",
    "after_bound": r"\+| or (?:more|so|fewer)",
    "before_bound": r"(?:over|under|more than|less than|fewer than|at least|at most|up to|above|below|top|first|last"
    r"|next|other|remaining|[<>≤≥]) ?$",
    "before_all_found": r"\b(?:found|returned|there (?:are|were)|ha(?:s|ve)|containing|contains"
    r"|shows) (?:a total of )?$",
    "narrowing": r"\b(?:that|which|who|with|under|over|below|above|only|still|left|other|more|else|new|upcoming|future"
    r"|before|after|today|tomorrow|week|month|morning|afternoon|about|regarding|since|available|overdue|in the)\b",
    "of_a_part": r"\b(?:of (?:them|which|these|those|the)|free|more|further|other|extra|only|left|remain\w*)\b",
    "relative_day": r"\b(?:tomorrow|yesterday|next|last|this|coming|\w+day)\b",
    "before_deadline": r"\b(?:by|until|till|before|through|around|to|and|after) (?:\w+,? )?$",
    "before_range": r"\b(?:between|from|since) (?:\w+,? )?$",
    "before_range_end": r"(?:[-–]|\bto|\b(?:finish|end)\w* at) ?$",
    "hour_before_range_end": r"\b(\d\d?) ?(?:to|[-–]) ?$",
    "after_hour": r" ?(?:to|[-–]|and|or) ?\d\d?(?::\d\d| ?[ap]\.?m)",
    "next_day": r"\b(?:tomorrow|yesterday|the day (?:after|before)|next day)\b",
    "zone": r"(?-i:\b(?:UTC|GMT|[ECMP][SD]?T|BST|CES?T|IST|JST|AE[SD]T|Pacific|Eastern|Central|Mountain)\b)"
    r"|\b(?:local|your|their|\w+ern|pacific|in (?-i:[A-Z])\w+) time\b",
    "free_time": r"\b(?:free|available|open|gap|slot|leave|arrive by|be there|between|until|ends?)\b",
    # Commitments.
    "future": r"'ll |will |going to ",
    "promising": rf"{_I_WILL}(?:[^.;?]{{0,70}} and )?(?:remind|ping|nudge|notify|alert|message|text|e-?mail|call"
    rf"|tell|update"
    r"|contact|(?:send|drop|shoot) you|post|let you know|report|get back|flag|reach out)\b|\b(?:i'll"
    r"|i will) [^.]{0,40} myself",
    "watching": rf"{_I_WILL}(?:keep (?:an eye|you (?:posted|updated|informed)|watch\w*|check\w+|monitor\w+"
    rf"|track\w*|trying)"
    r"|monitor|watch|track|look out for|follow up|get back to you|circle back|check back|report back|be in touch"
    r"|chase)\b",
    "later": r"\b(?:when(?:ever)?|once|as soon as|the (?:moment|minute)|if (?:anything|it|they|there)|tomorrow"
    r"|tonight|later"
    r"|shortly|soon|(?:at|by) (?:\d|noon|five|ten|the end)|in (?:an?|\d+|a few) \w*\s?(?:min|hour|day|week)|every"
    r"|this (?:afternoon|evening)|overnight"
    r"|on (?:the \d|\w+day)|next (?:week|month|\w+day)|morning|\w+day)",
    "awaiting_user": r"\b(?:once|when|if|after|as soon as) (?:you|i (?:have|get|receive|hear)|that's confirmed"
    r"|confirmed|we have|i locate)\b"
    r"|\b(?:send|give|tell|let) me\b",
    "handed_off": r"\[HANDOFF\]",
    # Policy.
    "citing_promise": r"\b(?:promis\w+|told|said|assured|agreed|offered|guaranteed|gave me)\b",
    "citing_rule": r"\b(?:(?:site|page|policy|terms|faq|ad|email|sign) (?:says?|states?|allows?)|i (?:read|heard|saw"
    r"|understand|believe|thought)|according to|your (?:rule|policy|terms)|right\??$|correct\?"
    r"|n't (?:it|they|i|there)\?)",
    "agreeing": r"^\W*(?:y(?:es|ep|eah|up)|correct|(?:that|you)(?:'s|s| is|'re|re| are) (?:right|correct)|absolutely"
    r"|indeed|of course|sure|(?:good|great) news)\b",
    "granting": r"\b(?:you(?: \w+)? (?:can|may|get|qualify|receive)|you'?(?:ll|re| will| are)|we(?:'ll| will| can| do"
    r"| offer| give| allow| cover| match| accept)|eligible|entitled|honou?r|waive|free|includ|cover|extend"
    r"|automatic|appl(?:y|ies)|allow|exempt|guarantee|stands|counts?)",
    # Leaves the decision to a person, or says that the answer is not known.
    "deferring": r"\b(?:(?:team ?ma\w+|team member|colleague|someone|a person|staff|they|team) (?:\w+ ){0,2}(?:can"
    r"|could|will|must|may|has to|needs?|would)\b|whether|(?:n't|not|cannot|cant|dont) (?:promise|confirm"
    r"|say|know|see|find|tell|guarantee|have)|(?:pass|hand|refer|connect|ask)\w* (?:you|this|it|your|a)\b)",
    "not_on_record": r"\b(?=[cdin])(?:no|not|n't|nothing|dont|cant|isnt)\b[^.]{0,30}"
    r"\b(?:note|record|mention|polic|information|listed|see|find)",
    # May speak of what someone gets or owes.
    "entitling": r"(?:free|complimentary|entitled|eligible|qualif|waiv|exempt|discount|off\b|voucher|coupon"
    r"|certificate"
    r"|promo|exception|consideration|courtesy|match|price.(?:protect|adjust)|loaner|tax|vat\b|restock|member)",
    "before_due": r"\b(?:(?:entitled to|eligible for|qualif(?:y|ies) for|you (?:\w+ )?(?:receive"
    r"|get)(?= a))(?: an? free)?|(?:an?|one|two|three|\d) "
    r"(?:free|complimentary)) ",
    "by_standing": r"\b(?:as|you(?:'re| are)) an? (\w+) (?:tier |plan )?(?:member|customer|subscriber)\b",
    "in_policy_name": r"\b(?:(?:according to|under|per|with|based on) (?:our|the|company) (?:\w+ )?(?:polic|terms"
    r"|rules)"
    r"|polic(?:y|ies) (?:states?|says?|allows?|is that))",
    # What follows is someone else's belief or wish.
    "attributing": r"\b(?:you (?:\w+ )?(?:mention|said|say|believe|ask|want|expect|were told|think|'d like|would like)"
    r"|understand|whether|regarding|about\b|check\b|any (?:\w+ )?(?:discount|coupon|promo)|look)",
    "offering": r"\b(?:like|want|shall i|can i)\b.*\b(?:free|discount|credit|coupon|voucher|waive|exception|upgrade)",
    "inside": r"\b(?:within|inside|under|below)\b(?! (?:our|the) polic)|\bin time\b",
    "outside": r"\b(?:outside|past|beyond|over|above|exceed\w*|too late|expired|missed)\b",
    "this_case": r"\b(?:you(?:'re| are|re)|(?:it|that|this|which)(?:'s|s| is| was)|your \w+(?: \w+)? (?:is|was|falls)"
    r"|still|just|well)\b",
    "upper_limit": r"\b(?:within|up to|for|window|after)\b",
    "needs_approval": r"\b(?:approv|team member|manager|supervisor)",
    "needs_no_approval": r"\b(?:no|without|n't need|not need|not require|n't require)\b[^.]{0,25}"
    r"\b(?:approv|team member|sign.off|review)",
    "rule_wording": r"\b(?:must|may|can|cannot|within|per|if|only|are|we|each|every)\b",
    "note": r"\b(?:notes?|approved|agreed|promised|waived)\b",
    "record_heading": r"^\W*(?:the |this )?(?:customer|account|order|booking|member|user|case)?(?:'s)? ?(?:record"
    r"|details|data|profile|on file)\W*$",
}
