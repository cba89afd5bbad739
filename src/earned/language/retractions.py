"""Words that a speaker repeats only to take them back: "I said that it was sent, but that was wrong"."""

from __future__ import annotations

import re

from earned.language.lexicon import Language

_REPEATED = re.compile(r"""(?:"[^"\n]{0,300}"|[,.](?=\w)|(?! but |但)[^,;:.!?—\n"，。；：！？]){1,300}""")
_TAKEN_BACK_WITHIN = 60
_MOST = 10


def without_retractions(text: str, language: Language) -> str:
    """Such words become spaces, so that every offset stays."""
    position = 0
    for _ in range(_MOST):
        if not (lead := language.finds("recalling", text[position:])):
            break
        start, position = position + lead.start(), position + lead.end()
        if repeated := _REPEATED.match(text, position):
            end = repeated.end()
            before, after = text[max(0, start - 30) : position], text[end : end + _TAKEN_BACK_WITHIN]
            if language.finds("wrongly_said", before) or language.finds("taking_back", after):
                text = text[:position] + " " * (end - position) + text[end:]
    return text
