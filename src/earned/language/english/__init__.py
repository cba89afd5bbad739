"""English."""

import re

from earned.language.english.words import words
from earned.language.lexicon import Language

_PAST_VERB = r"(?:[a-z]{2,}ed|sent|paid|made|put|set|reset|took|gave|got|bought|froze|let|told|wrote|ran)"
_SUBJECT = r"(?:I|[Ww]e|[Yy]ou|[Ii]t|[Tt]hey|[Tt]hat|[Tt]here|he|she)"
_NEW_CLAUSE = (
    rf"(?:(?:{_SUBJECT}|i|ive|its|youre|ill|please|will)\b"
    r"|(?:[\w$#.'-]+ ){1,7}?(?:is|are|was|were|has|have|will|should|can)\b)"
)


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


ENGLISH = Language(
    name="english",
    words=words,
    clause_break=re.compile(
        r"[;—]\s*| [-–] "
        r"|,? (?=(?:but|however|although|though|because|whereas)\b)"
        r"|, (?=(?:so|which|while|then|if|once|unless|would|could|do|shall|let|anything)\b)"
        rf"|,? (?=(?:and|so) (?:(?:also |then |have |successfully )*{_PAST_VERB}\b|{_NEW_CLAUSE}))"
        rf"|, (?=(?:{_PAST_VERB} (?:the|your|a|an|it|you)\b|{_NEW_CLAUSE}))"
    ),
    speaker_acted=_pattern(
        rf"\b(?:i|we|ive|weve)(?:'ve| have)?(?: (?:\w+ly|just|now|also|already|then|gone ahead and))* (?!checked|looked)"
        rf"(?:{_PAST_VERB}|done|taken|given|went)\b|\bjust now\b|\bfor you\b|\bas requested\b|\bsuccessfully\b"
    ),
    only_started=_pattern(
        r"\b(?:submit|request|initiat|start|queue|file[d ]|rais|plac|creat|open|log|lodg|put in|applied for|arrang"
        r"|being|in progress|pending|under ?way|on (?:its|the|their) way|kicked off|in motion|schedul|trigger|processing"
        r"|set up|review|approval|await|accepted|in the works|begun|ordered|asked)"
    ),
    still_waiting=_pattern(r"\b(?:queue|pending|await|waiting|review|approv|in progress|processing|not yet|once)"),
    setback=_pattern(
        r"n't\b|\b(?:not|unable|cannot|cant|couldnt|didnt|wasnt|fail\w*|error|unfortunately|unsuccessful|declined"
        r"|rejected|denied|refused|bounced|timed out|unavailable|still (?:to|needs?|open|pending)|except|no luck|snag)\b"
        r"|[❌✗⚠]"
    ),
    several=_pattern(r"\b(?:both|all (?!set|done|sorted|good|taken|booked)|each|everything|everyone)"),
    earlier=_pattern(r"\b(?:already|earlier|previous\w*|as (?:i )?mentioned|recap|summar\w+|still|remains?|so far)\b"),
    ongoing=_pattern(
        r"\b(?:i'?m|i am|we'?re|we are)(?: \w+ly| now| still| just)? (?!going)\w+ing\b|\bworking on\b|\bone moment\b"
    ),
    intent=_pattern(r"\b(?:(?:i|we)(?:'ll| will| shall|'m going to| am going to| are going to)|let me(?! know))\b"),
    quoting=_pattern(
        r"\b(?:draft\w*|wording|worded|template|propos\w+|suggest\w*|example|could (?:say|send|write)|would (?:say|read)"
        r"|says?|said|reads?|wrote|writes|preview|subject|how about|something like|saying|message|note|email)\b"
    ),
    go_ahead=_pattern(
        r"^\W*(?:yes|yeah|yep|yup|ya|sure|ok(?:ay)?|correct|confirm\w*|right|exactly|perfect|great|good|fine|absolutely"
        r"|please (?:do|go|proceed)|do it|sounds?|that(?:'s| is| works| sounds| will| would)|it (?:is|works))\b"
        r"|\b(?:go ahead|proceed)\b"
    ),
    proposal=_pattern(
        r"\b(?:confirm(?:ing)?|correct|right\?|proceed|go ahead|shall i|should i|(?:like|want) (?:me )?to"
        r"|you (?:want|would like|'d like|need|wish)|is that|ok(?:ay)?\?)"
    ),
    enquiry=_pattern(
        r"(?:^|[.!?,] )\W*(?:what|whats|when|where|which|who|whos|why|how|is|are|was|were|has|have|did|does|do (?:i|we)"
        r"|am|any\w*)\b|\b(?:status|check|look up|show|list|tell me|summar\w+|update on|remind me (?:what|when))\b"
    ),
)
