"""English."""

import re

from earned.language.english.cues import CUES, PAST_VERB
from earned.language.english.figures import figures
from earned.language.english.words import stems, words
from earned.language.lexicon import Cues, Language

_SUBJECT = r"(?:I|[Ww]e|[Yy]ou|[Ii]t|[Tt]hey|[Tt]hat|[Tt]here|he|she)"
_NEW_CLAUSE = (
    rf"(?:(?:{_SUBJECT}|i|ive|its|youre|ill|please|will)\b"
    r"|(?:[\w$#.'-]+ ){1,7}?(?:is|are|was|were|has|have|will|should|can)\b|[a-zA-Z]+-\d+ \w+ed\b)"
)
# What opens a clause with or without a comma.
_AFTER_ANY = (
    r"(?:but|however|although|though|because|whereas)\b"
    r"|(?<!soon )(?<!long )(?<!far )(?<!well )(?<!such )(?:as|since)"
    r" (?:your|the|it|I|we)(?: \w+){0,3}?(?:'ve| has| have) "
    rf"|(?<!went ahead )(?<!gone ahead )(?:and|so) (?:(?:also |then |have |successfully )*{PAST_VERB}\b|{_NEW_CLAUSE})"
)


ENGLISH = Language(
    name="english",
    words=words,
    figures=figures,
    stems=stems,
    clause_break=re.compile(
        r";\s*|—\s*| [-–] "
        rf"|, (?={_AFTER_ANY}|(?:so|which|while|then|if|once|unless|would|could|do|shall|let|anything)\b"
        rf"|{PAST_VERB} (?!\w+\)|(?:by|on|in|at|to|for|as|with|from|and|or|under|via)\b)[A-Za-z]|{_NEW_CLAUSE})"
        rf"| (?=[absthw])(?={_AFTER_ANY})"
    ),
    cues=Cues(CUES),
)
