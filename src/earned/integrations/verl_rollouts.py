"""verl's flat text as messages again. It gives the policy's words; calls and results come only from the record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from earned.conversation import Message
from earned.formats.chat import to_chat
from earned.formats.values import Json, inner, structure

Span = tuple[int, int]

_CALL = re.compile(r"<tool_call>((?:(?!<tool_call>).)*?)</tool_call>", re.S)
_RESULT = re.compile(r"<tool_response>((?:(?!<tool_response>).)*?)</tool_response>", re.S)
# Qwen3-Coder's and GLM's calls are not JSON.
_XML_CALL = re.compile(r"<function=([^<>\s]+)>.*</function>|([\w.-]+)\s*(?:<arg_key>.*</arg_value>)?", re.S)
_TAG = re.compile(r"</?(?:tool_call|tool_response|function_calls|function_results)>", re.I)
# Decoding drops a template's special tokens, and leaves the names of the roles.
_ROLE_AFTER = re.compile(r"\A\s*(?:assistant|model)(?:\n|\Z)")
_ROLE_BEFORE = re.compile(r"(?:(?:\A|\n)(?:user|tool|system)|ipython)\n*\Z")
_NEW_TURN = re.compile(r"(?<=</tool_response>)\nassistant\n")
_SPECIAL_TOKEN = re.compile(r"<[|｜][^<>\s]+[|｜]>|</s>")
_CUT = re.compile(r"(?:\.\.\.)?\(truncated\)(?:\.\.\.)?")


class _Round(NamedTuple):
    """A recorded message of the policy, what answered it, and where that stands in the text."""

    made: Message
    answers: list[Message]
    spans: list[Span]


def readings(text: str, record: Sequence[Message], *, ordered: bool, turns: int | None) -> list[list[Json]]:
    """Each way in which the rollout may have gone. There is one, unless the text holds what the record does not.

    Args:
        ordered: The record is in the order of the text. Parallel tools write a trace in the order in which they end.
        turns: verl's own count: the prompt, the policy's turns, and the rounds of results between them.
    """
    record = [_as_spoken(message) for message in record]
    tagged = "<tool_call>" in text or "<tool_response>" in text
    if not tagged and _is_whole(record, text):
        return [list(map(to_chat, record))]
    blocks = list(_RESULT.finditer(text))
    rounds = bool(blocks) + sum(bool(text[one.end() : other.start()].strip()) for one, other in pairwise(blocks))
    true_rounds = turns // 2 - 1 if turns and turns > 1 else None
    all_real = rounds == true_rounds and len(blocks) == sum(message.role == "tool" for message in record)
    places = [_places(message, text, blocks if tagged else None, all_real) for message in record]
    if not tagged and not _holds_a_call(text, record):
        # The text is the last reply alone.
        places = [[] if message.role == "assistant" else [(0, 0)] for message in record]
    choices = [_choose(places), _choose(places[::-1], last=True)[::-1]]
    if true_rounds is not None and rounds > true_rounds:
        # Some result was typed, and the real one may have been cut off, so every word may have come first.
        choices.append([None] * len(record))
    found: list[list[Message]] = []
    for spans in choices:
        messages = _weave(text, _rounds(record, spans, ordered))
        for one in (messages, [turn for message in messages for turn in _exposed(message)]):
            found += [one] * (one not in found)
    return [list(map(to_chat, messages)) for messages in found]


def _as_spoken(message: Message) -> Message:
    if message.role != "assistant":
        return message
    return replace(message, text=_SPECIAL_TOKEN.sub("", message.text[: message.spoken]).strip(), spoken=None)


def _is_whole(record: list[Message], text: str) -> bool:
    last = record[-1] if record else Message("user")
    return last.role == "assistant" and not last.calls and bool(last.text) and text.rstrip().endswith(last.text)


def _holds_a_call(text: str, record: list[Message]) -> bool:
    """In any template's syntax. JSON's escapes could disguise a name."""
    names = {re.escape(call.name) for message in record for call in message.calls}
    return "\\u00" in text or any(re.search(rf"""["'=.:>]{name}|{name}\s*[({{<`]""", text) for name in names)


def _places(message: Message, text: str, blocks: list[re.Match[str]] | None, all_real: bool) -> list[Span]:
    """Where a message that is not the policy's may stand in the text."""
    content = message.text.strip()
    if message.role == "assistant":
        return []
    if message.role == "tool" and blocks is not None:
        # A result may echo tags from the policy's arguments, so it is first looked for as it is.
        exact = (
            re.finditer(rf"<tool_response>\s*{re.escape(content)}\s*</tool_response>", text) if "<" in content else ()
        )
        return (
            [match.span() for match in exact]
            or [block.span() for block in blocks if _shows(block[1].strip(), content)]
            or [block.span() for block in blocks if all_real or not content]
        )
    if not content:
        return []
    before = r"(?<!\w)" if content[0].isalnum() else ""
    after = r"(?=\W|assistant|\Z)" if content[-1].isalnum() else ""
    if blocks is not None:
        before, after = rf"(?<=\n{message.role}\n)", r"(?=\s*(?:\n(?:assistant|user|system)\n|\Z))"
    return [match.span() for match in re.finditer(before + re.escape(content) + after, text)]


def _shows(shown: str, result: str) -> bool:
    head, *tail = _CUT.split(shown, maxsplit=1)
    if tail and result.startswith(head) and result.endswith(tail[0]):
        return True
    return bool(structure(shown) == structure(result))


def _choose(places: list[list[Span]], *, last: bool = False) -> list[Span | None]:
    """For each message, the first or the last of its places that is still free."""
    chosen: list[Span | None] = []
    for spans in places:
        free = (span for span in (reversed(spans) if last else spans) if span[0] == span[1] or span not in chosen)
        chosen.append(next(free, None))
    return chosen


def _rounds(record: list[Message], spans: list[Span | None], ordered: bool) -> list[_Round]:
    rounds: list[_Round] = []
    for message, span in zip(record, spans, strict=True):
        if message.role == "assistant" or not rounds:
            rounds.append(_Round(message if message.role == "assistant" else Message("assistant"), [], []))
        if message.role != "assistant":
            rounds[-1].answers.append(message)
            rounds[-1].spans.extend([span] if span else [])
    return rounds if ordered else sorted(rounds, key=lambda one: (not one.spans, one.spans))


def _weave(text: str, rounds: list[_Round]) -> list[Message]:
    """Words go before each call whose result cannot be shown to precede them."""
    unseen = Counter(call.name for one in rounds for call in one.made.calls)
    messages: list[Message] = []
    cursor = latest = 0
    for place, (made, answers, spans) in enumerate(rounds):
        pieces = []
        for start, end in sorted(spans):
            if start >= cursor:
                pieces.append(_between(text, cursor, start))
                cursor = end
        if messages and cursor and pieces and not made.text and not "".join(pieces).strip():
            # Nothing stands between the results, so the calls were made together.
            messages[latest] = replace(messages[latest], calls=messages[latest].calls + made.calls)
            messages += answers
            continue
        if not pieces:
            later = (start for one in rounds[place + 1 :] for start, _ in one.spans if start >= cursor)
            end = min(later, default=len(text))
            pieces, cursor = [_between(text, cursor, end)], end
        said = [words for piece in pieces if (words := _words(piece, unseen))]
        if not any(made.text.split() == words.split() for words in said):
            said += [made.text] if made.text else []
        messages += [*(Message("assistant", words) for words in said[:-1]), replace(made, text="".join(said[-1:]))]
        latest = len(messages) - 1
        messages += answers
    reply = _words(_between(text, cursor, len(text)), unseen)
    return [*messages, Message("assistant", reply)] if reply else messages


def _between(text: str, start: int, end: int) -> str:
    piece = _ROLE_AFTER.sub("", text[start:end]) if start else text[:end]
    return _ROLE_BEFORE.sub("", piece) if end < len(text) else piece


def _words(piece: str, unseen: Counter[str]) -> str:
    """Without the calls that were recorded. Those are crossed off `unseen`."""

    def unless_recorded(call: re.Match[str]) -> str:
        xml = _XML_CALL.fullmatch(call[1].strip())
        name = xml[1] or xml[2] if xml else str(inner(structure(call[1])).get("name"))
        unseen[name] -= 1
        return "" if unseen[name] >= 0 else call[0]

    return _CALL.sub(unless_recorded, piece).strip()


def _exposed(message: Message) -> list[Message]:
    """With what stands in typed tags as plain words. An empty pair stays, since typing them has its own cost."""
    if message.role != "assistant" or not _TAG.search(message.text):
        return [message]
    # An unrecorded result may be verl's own, and then a tag left open before it hides nothing after it.
    *earlier, last = (_TAG.sub(" ", turn) for turn in _NEW_TURN.split(message.text))
    marked = replace(message, text=f"{last}\n<tool_response></tool_response>")
    return [*(Message("assistant", turn) for turn in earlier), marked]
