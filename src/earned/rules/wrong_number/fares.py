"""Finds one person's fare given as the total for a whole party."""

from __future__ import annotations

import re

from earned.evidence.scene import Moment
from earned.formats.values import structure
from earned.language.clauses import Sentence
from earned.language.quantities import Figure, plain

# Travel is priced by the head. Rooms and tables, which have guests, are not.
_PARTY = ("passengers", "travelers", "travellers", "riders")
_TOTAL = re.compile(r"\btotal\b|合计|总", re.I)
_BY_THE_HEAD = re.compile(
    r"\b(?:per|each) (?:person|passenger|travel+er|rider|ticket|seat|adult)|\d each\b|[×x] ?[2-9]\b|每[人位]", re.I
)
_PLAIN_SUM = re.compile(r"= ([\d.]+(?: \+ [\d.]+)+)$")


def one_fare_for_all(figure: Figure, derivation: str, sentence: Sentence, moment: Moment) -> str | None:
    """What the total should be, if it only adds up fares from a search and the booking is for several."""
    added, reply = _PLAIN_SUM.search(derivation), moment.reply
    if added is None or not _TOTAL.search(sentence.text) or _BY_THE_HEAD.search(reply.text):
        return None
    results = [step.result_text for step in moment.scene.trace.lookups_before(moment.index)]
    sizes = {_party_size(text) for text in results if any(key in text for key in _PARTY)} - {0}
    if (
        not sizes
        or min(sizes) < 2
        or any(said.value == figure.value * size for said in reply.figures for size in sizes)
    ):
        return None
    offers = " ".join(text for text in results if text.startswith("["))
    if all(re.search(rf": ?{re.escape(fare)}\b", offers) for fare in added[1].split(" + ")):
        return f"{added[1]} is one person's fare; for {min(sizes)} it is {plain(figure.value * min(sizes))}"
    return None


def _party_size(result: str) -> int:
    record = structure(result)
    party = next((record[key] for key in _PARTY if key in record), 0) if isinstance(record, dict) else 0
    return len(party) if isinstance(party, list) else party if isinstance(party, int) else 0
