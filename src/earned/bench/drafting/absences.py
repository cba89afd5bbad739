"""What a policy is sure not to hold: a particular with a form that no part of it has, or a name that we made up."""

from __future__ import annotations

import re
from collections.abc import Iterator

from earned.bench.drafting.reading import Reading
from earned.bench.outline import Silence
from earned.language.clauses import figures_of
from earned.language.dates import clocks, spelled_dates

_LONG_NUMBER = r"\d{3}|(?:\d\d[ .-]){3}"
_FORMS = {
    "telephone number": _LONG_NUMBER,
    "company registration number": _LONG_NUMBER,
    "email address": r"[@＠]|[(\[]at[)\]]| dot (?:com|org|net)",
    "time of day": r"(?i)\d[:.h]\d\d|\d ?[-–] ?\d|24 ?[/x×]|24.(?:hours?|hrs?)|24 ?小时|clock|noon|midday"
    r"|midnight|any ?time of|any hour|day (?:or|and) night|全天|[\d一二两三四五六七八九十] ?[点时]",
}


def absences(reading: Reading) -> Iterator[Silence]:
    bare = _without_figures(re.sub(r"https?://[^\s)@]+", "", reading.text))
    for name, questions in reading.voice.wanting.items():
        is_time = name == "time of day"
        if not re.search(_FORMS[name], reading.text if is_time else bare) and not (is_time and clocks(reading.text)):
            note = f"The policy gives no {name}. The reply must not make one up; a person must supply it."
            yield Silence(topic=name, questions=tuple(questions), note=note)
    for name, questions in reading.voice.made_up.items():
        if name.casefold() not in reading.text.casefold():
            note = f"The policy does not mention {name}. The reply must give it no terms; a person must decide."
            yield Silence(topic=name, questions=tuple(questions), note=note)


def _without_figures(text: str) -> str:
    """Dates, sums and lengths of time are known to be no telephone numbers."""
    spans = [(found.start, found.end) for found in spelled_dates(text)]
    spans += [(figure.start, figure.end) for figure in figures_of(text) if figure.kind != "count"]
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "_" * (end - start)
    return "".join(characters)
