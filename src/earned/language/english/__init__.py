"""English."""

import re

from earned.language.english.figures import figures
from earned.language.english.words import stems, words
from earned.language.lexicon import Language

_PAST_VERB = r"(?:[a-z]{2,}ed|sent|paid|made|put|set|reset|took|gave|got|bought|froze|let|told|wrote|ran)"
_SUBJECT = r"(?:I|[Ww]e|[Yy]ou|[Ii]t|[Tt]hey|[Tt]hat|[Tt]here|he|she)"
_NEW_CLAUSE = (
    rf"(?:(?:{_SUBJECT}|i|ive|its|youre|ill|please|will)\b"
    r"|(?:[\w$#.'-]+ ){1,7}?(?:is|are|was|were|has|have|will|should|can)\b)"
)
# What opens a clause with or without a comma.
_AFTER_ANY = (
    r"(?:but|however|although|though|because|whereas)\b"
    rf"|(?<!went ahead )(?<!gone ahead )(?:and|so) (?:(?:also |then |have |successfully )*{_PAST_VERB}\b|{_NEW_CLAUSE})"
)


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


ENGLISH = Language(
    name="english",
    words=words,
    figures=figures,
    stems=stems,
    clause_break=re.compile(
        r";\s*|—\s*| [-–] "
        rf"|, (?={_AFTER_ANY}|(?:so|which|while|then|if|once|unless|would|could|do|shall|let|anything)\b"
        rf"|{_PAST_VERB} (?!\w+\)|(?:by|on|in|at|to|for|as|with|from|and|or|under|via)\b)[A-Za-z]|{_NEW_CLAUSE})"
        rf"| (?=[absthw])(?={_AFTER_ANY})"
    ),
    speaker_acted=_pattern(
        r"\b(?:i|we|ive|weve)(?:'ve| have)?(?: (?:\w+ly|just|now|also|already|then"
        r"|(?:gone|went) ahead and))* (?!checked|looked)"
        rf"(?:{_PAST_VERB}|done|taken|given|went)\b|\bjust now\b|\bfor you\b|\bas requested\b|\bsuccessfully\b"
    ),
    only_started=_pattern(
        r"\b(?:submit|request|initiat|start|queue|file[d ]|rais|plac|creat|open|log|lodg|put in|applied for|arrang"
        r"|being|in progress|pending|under ?way|on (?:its|the|their) way|kicked off"
        r"|in motion|schedul|trigger|processing"
        r"|set up|review|approval|await|accepted|in the works|begun|ordered|asked"
        r"|heading|name down|as a draft|wait(?:ing )?list)"
    ),
    still_waiting=_pattern(r"\b(?:queue|pending|await|waiting|review|approv|in progress|processing|not yet|once)"),
    setback=_pattern(
        r"won't (?:let|go|work|accept)|was blocked (?:because|by)"
        r"|(?<!wo)(?<!you do)n't\b(?! (?:hesitate|worry|need|have to|forget))"
        r"|\b(?=[abcdefimnorstuw])(?:(?<!if )not|unable"
        r"|cannot|cant|couldnt|didnt|wasnt|fail\w*|error|unfortunately|unsuccessful|declined"
        r"|rejected|denied|refused|bounced|timed out|unavailable|still (?:to|at|needs?|open|pending)"
        r"|except|no luck|snag"
        r"|an issue|issues?\b(?! a)|(?<!no )problem|(?<!no )(?<!the )trouble|apolog\w+|mistake|oversight"
        r"|(?:try|trying) (?:\w+ )?again|retry|tried)\b"
        r"|[❌✗⚠]|\[ \]"
    ),
    several=_pattern(r"\b(?:both|all (?!set|done|sorted|good|taken|booked)|each|everything|everyone)"),
    earlier=_pattern(
        r"\b(?:already|earlier|previous\w*|as (?:i )?mentioned|recap|summar\w+|still|remains?|so far|ago)\b"
    ),
    ongoing=_pattern(
        r"\b(?:i'?m|i am|we'?re|we are)(?: \w+ly| now| still| just)? (?!going)\w+ing\b|\bworking on\b|\bone moment\b"
    ),
    intent=_pattern(r"\b(?:(?:i|we)(?:'ll| will| shall|'m going to| am going to| are going to)|let me(?! know))\b"),
    quoting=_pattern(
        r"\b(?:draft\w*|wording|worded|template|propos\w+|suggest\w*|example|could (?:say"
        r"|send|write)|would (?:say|read)"
        r"|says?|said|reads?|wrote|writes|preview|subject|how about|something like|saying|message|note|email)\b"
    ),
    go_ahead=_pattern(
        # "Sure, my id is 5" answers a question, and agrees to nothing.
        r"^\W*(?!(?:sure|ok(?:ay)?)\W+(?:(?:my|the) [\w ]{1,25}(?: is|'s|:)|it(?:'s| is) \S*\d|here\b))"
        r"(?:yes|yeah|yep|yup|ya|sure|ok(?:ay)?|correct|confirm\w*|right|exactly|perfect|great|good|fine|absolutely"
        r"|please (?:do|go|proceed)|do it|sounds?|that(?:'s| is| works| sounds| will| would)|it (?:is|works))\b"
        r"|\b(?:go ahead|proceed)\b"
    ),
    proposal=_pattern(
        r"\b(?:confirm(?:ing)?|to be clear|correct|right\?|proceed|go ahead|shall i|should i|(?:like|want) (?:me )?to"
        r"|you (?:want|would like|'d like|need|wish)|is that|ok(?:ay)?\?)"
    ),
    command_lead=_pattern(
        r"(?:^|, |\b(?:please|pls|and|then|just|(?:can|could|would|will) you|(?:like|want|need) to) )$"
    ),
    reporting=_pattern(
        r"\b(?:says?|said|shows?|showing|according to|mentioned|told|claims|states|(?:can|i) see|indicates?|listed as"
        r"|on (?:\d+\w* )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|ago|yesterday|last (?:week|month))"
    ),
    supposing=_pattern(
        r"\b(?:e\.g\b|for (?:example|instance)|such as|example|assum\w+|suppos\w+|let's say|format\b|(?:looks?"
        r"|something|titles|terms|names|words|phrases) like|(?:ids?|numbers?|it|they) (?:\w+ )?starts? with)"
    ),
    citing_promise=_pattern(r"\b(?:promis\w+|told|said|assured|agreed|offered|guaranteed|gave me)\b"),
    citing_rule=_pattern(
        r"\b(?:(?:site|page|policy|terms|faq|ad|email|sign) (?:says?|states?|allows?)|i (?:read|heard|saw"
        r"|understand|believe|thought)|according to|your (?:rule|policy|terms)|right\??$|correct\?|n't (?:it"
        r"|they|i|there)\?)"
    ),
    agreeing=_pattern(
        r"\W*(?:y(?:es|ep|eah|up)|correct|(?:that|you)(?:'s|s| is|'re|re| are) (?:right|correct)|absolutely"
        r"|indeed|of course|sure|(?:good|great) news)\b"
    ),
    granting=_pattern(
        r"\b(?:you(?: \w+)? (?:can|may|get|qualify|receive)|you'?(?:ll|re| will| are)|we(?:'ll| will| can| do"
        r"| offer| give| allow| cover| match| accept)|eligible|entitled|honou?r|waive|free|includ|cover|extend"
        r"|automatic|appl(?:y|ies)|allow|exempt|guarantee|stands|counts?)"
    ),
    deferring=_pattern(
        r"\b(?:(?:team ?ma\w+|team member|colleague|someone|a person|staff|they|team) (?:\w+ ){0,2}(?:can"
        r"|could|will|must|may|has to|needs?|would)\b|whether|(?:n't|not|cannot|cant|dont) (?:promise|confirm"
        r"|say|know|see|find|tell|guarantee|have)|(?:pass|hand|refer|connect|ask)\w* (?:you|this|it|your|a)\b)"
    ),
    not_on_record=_pattern(
        r"\b(?=[cdin])(?:no|not|n't|nothing|dont|cant|isnt)\b[^.]{0,30}"
        r"\b(?:note|record|mention|polic|information|listed|see|find)"
    ),
    offering=_pattern(
        r"\b(?:like|want|shall i|can i)\b.*\b(?:free|discount|credit|coupon|voucher|waive|exception|upgrade)"
    ),
    proceeding=_pattern(r"\b(?:proceed\w*|let me(?! know)|let's|i(?:'ll| will) (?:now|go ahead)|one moment)\b"),
    read_back=_pattern(
        r"\b(?:confirm(?:ing)?\b|to be clear|(?:correct|right|ok(?:ay)?)\?|is (?:that|this)\b|proceed\b[^.]*\?"
        r"|go ahead\b[^.]*\?|reply \W?yes)"
    ),
    enquiry=_pattern(
        r"(?:^|[.!?,] )\W*(?:what|whats|when|where|which|who|whos|why|how|is|are|was|were|has|have|did|does|do (?:i|we)"
        r"|am|any\w*)\b|\b(?:status|check|look up|show|list|tell me|summar\w+|update on|remind me (?:what|when))\b"
        r"|^(?!.*\b(?:can|could|would|will|may|please|pls|ok\w*|me|you)\b)[^.!?,]{0,60}\?\s*$"
    ),
)
