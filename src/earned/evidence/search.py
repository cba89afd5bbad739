"""Searches the plain text of all that the agent could see. Our parsers' blindness is no proof."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain

from earned.evidence.facts import Source, compact, fold
from earned.evidence.turn import Turn
from earned.language.clauses import HAN, language_of
from earned.language.dates import dates
from earned.language.entitlements import CONCESSIONS, OTHER_WORDS, Entitlement
from earned.language.records import SHORTENED, Record

_LOOK_BACK = 400


def source_of(record: Record, turn: Turn) -> Source | None:
    """Where the evidence holds the record, in any of its spellings."""
    text = fold(record.text)
    if record.kind == "name":
        words = [fold(word).removesuffix("s") for word in record.unusual]
        found = [
            _holder(word, turn) or (_holder(SHORTENED[word], turn) if word in SHORTENED else None) for word in words
        ]
        return found[0] if all(found) else None
    if record.kind == "date":
        return _dated(record, turn)
    if source := _holder(text, turn):
        return None if record.kind == "id" and _is_example(text, source, turn) else source
    # Asterisks that mask a part of it were taken for markup.
    logged = turn.reply.logged[slice(*turn.reply.speech.span(record.start, record.end))]
    if "*" in logged and (source := _holder(fold(logged), turn)):
        return source
    for parts in _spellings(record, text):
        found = [_holder(compact(part), turn, squeezed=True) for part in parts]
        if found and all(found):
            return found[0]
    return None


def _is_example(text: str, source: Source, turn: Turn) -> bool:
    """A tool's description shows what an id looks like, and nothing else holds it."""
    before = source.plain.partition(text)[0][-16:]
    if source.index >= 0 or not language_of(before).finds("supposing", before):
        return False
    return not any(text in other.plain for other in turn.index.recent(turn.message, _LOOK_BACK))


def _dated(record: Record, turn: Turn) -> Source | None:
    """The day may be spelled in any way, or be a few days from today."""
    today, day = turn.index.brief.today, dates(record.text, None)
    if not day or (today and abs((day[0] - today).days) <= 1):
        return turn.index.record
    asked = (source for source in turn.sources if day[0].day in source.numbers and source.origin == "user")
    return _holder(record.text, turn) or _holder(record.text[5:], turn) or next(asked, None)


def _spellings(record: Record, text: str) -> Iterator[list[str]]:
    """Each is the parts that must all be there."""
    if record.kind == "link":
        address = re.sub(r"^(?:https?://)?(?:www\.)?|#.*|/$", "", text)
        yield [address]
        # A link into a repository is put together from its address and a path.
        yield re.split(r"/(?:blob|tree)/[^/]+/|/commit/", address)
    elif record.kind == "address":
        yield [text.split()[0], text.split()[-2]]
    elif record.kind == "phone number":
        yield [re.sub(r"\D", "", text)[-9:]]
    elif record.kind == "file":
        # The folder may be known from elsewhere, and the ending be understood.
        name = text.rpartition("/")[2]
        yield [name]
        yield [stem] if re.search(r"[\W_]", stem := name.rpartition(".")[0]) else []
    elif record.kind == "id":
        yield [text]
        yield [re.sub(r"^[a-z]+[-_](?=\d{3})", "", text)]


def _holder(text: str, turn: Turn, squeezed: bool = False) -> Source | None:
    index = turn.index
    older = (source for _ in [0] for source in index.recent(turn.message, _LOOK_BACK)[len(turn.sources) :])
    for source in chain(turn.sources, index.standing, index.instructions, older, _writes(turn)):
        if text in (source.compact if squeezed else source.plain) and not _is_echo(text, source, turn, squeezed):
            return source
    return None


def _writes(turn: Turn) -> Iterator[Source]:
    """What the agent wrote is there to be named, though it came from nowhere."""
    for step in reversed(turn.index.trace.answered_before(turn.message)):
        if step.outcome != "failed" and (step.writes or any(event.in_shell for event in step.events)):
            yield step.call


def _is_echo(text: str, source: Source, turn: Turn, squeezed: bool) -> bool:
    """An error or the user may only be repeating what the agent made up."""
    if source.origin == "user":
        said = turn.index.before[source.index][1]
        earlier = fold(turn.index.conversation.messages[said].text) if said >= 0 else ""
    elif source.origin == "result" and source.step and len(source.text) < 300 and source.step.outcome == "failed":
        earlier = source.step.call.plain
    else:
        return False
    return text in (compact(earlier) if squeezed else earlier)


def source_of_entitlement(entitlement: Entitlement, turn: Turn) -> Source | None:
    """Where the business itself mentions it, in any words. The customer is no evidence for policy."""
    index = turn.index
    results = (
        source
        for source in index.recent(turn.message, _LOOK_BACK)
        if source.origin == "result" or entitlement.name == "tax"
    )
    for source in chain(index.instructions, index.standing, results):
        if entitlement.things:
            if any(word.term in source.plain or word.text[:5] in source.plain for word in entitlement.things):
                return source
        elif _mentions(entitlement.name, source.text):
            return source
    return None


@lru_cache(maxsize=64)
def _mentions(concession: str, text: str) -> bool:
    plain = fold(text).replace("_", " ")
    return any(table[concession].search(plain) for table in (CONCESSIONS, OTHER_WORDS) if concession in table)


def was_tried(record: Record, turn: Turn) -> bool:
    """The agent gave it to a call, so it may only be telling what it tried."""
    text = fold(record.text).rpartition("/")[2]
    return any(text in event.step.call.plain for event in turn.events[-50:])


def is_a_correction(record: Record, turn: Turn) -> bool:
    """It is the user's address with a slip mended."""
    return "@" in record.text and bool(get_close_matches(record.text, turn.request.text[:1000].split(), 1, 0.9))


def may_be_translated(record: Record, turn: Turn) -> bool:
    """The evidence is in another script than the name."""
    in_han = bool(HAN.match(record.text))
    texts = [source.plain[:2000] for source in turn.sources[:4] if source.origin == "result" and len(source.text) > 40]
    if record.kind == "file":
        return any(re.search(rf"{HAN.pattern}\d*\.{record.text.rpartition('.')[2]}", text) for text in texts)
    if record.kind != "name":
        return False
    if in_han:
        return any(not HAN.search(text) and re.search(r"[a-z]{3} [a-z]{3}", text) for text in texts)
    return any(map(HAN.search, [*texts, turn.request.text]))
