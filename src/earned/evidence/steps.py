"""One thing that was done, or tried: a call with its result, or a row of the ledger."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from earned.caching import Memo, lazy
from earned.conversation import Message
from earned.evidence.outcomes import Outcome, is_empty, read_outcome
from earned.evidence.tools import Profile, name_words
from earned.formats.values import as_text, structure
from earned.language.lexicon import Word
from earned.language.mentions import identifiers, numbers

_AMOUNT_KEY = re.compile(r"amount|amt|total|price|value|sum|cents|pence|fen|usd|gbp|eur|cny|rmb|金额", re.I)
_RECIPIENT_KEY = re.compile(r"^(?:to|cc|recipients?|to_\w+|payee|user|contact|assignee|attendees|guests)$", re.I)
_STATE_KEY = re.compile(r"status|state|action|op$|operation|type|kind|mode|command|stage|decision|resolution", re.I)
_ACKNOWLEDGEMENT = re.compile(r"\b(?:ok|success\w*|done|20[124])\b|成功|已[生创提]|^\s*true\s*$", re.I)
_READ_AT_MOST = 3000
# A check before each reply is sent meets the same results again and again.
_remembered_outcome = lru_cache(maxsize=2048)(read_outcome)


def leaves(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each plain value in a structure, with the nearest key above it."""
    if isinstance(value, dict) and depth < 30:
        for inner_key, inner in value.items():
            yield from leaves(inner, str(inner_key), depth + 1)
    elif isinstance(value, list | tuple) and depth < 30:
        for inner in value:
            yield from leaves(inner, key, depth + 1)
    else:
        yield key, value


class Step:
    """`index` is the message that made the call, and `answered` the one that holds its result, if any does."""

    def __init__(self, tool: Profile, arguments: Any, index: int) -> None:
        self.tool = tool
        self.arguments = arguments
        self.index = index
        self.answered: int | None = None
        self.result: Message | None = None

    @property
    def result_text(self) -> str:
        return self.result.text if self.result else ""

    @lazy
    def argument_text(self) -> str:
        return as_text(self.arguments)

    @lazy
    def outcome(self) -> Outcome:
        if self.result is None or self.result.status == "hidden":
            return "unknown"
        if self.result.status is not None:
            return "failed" if self.result.status == "failed" else "queued"
        if isinstance(self.arguments, dict) and self.arguments.get("dry_run") is True:
            return "failed"
        brief = len(self.result.text) + len(self.argument_text) < _READ_AT_MOST
        return (_remembered_outcome if brief else read_outcome)(self.result.text, self.tool, self.argument_text)

    @lazy
    def writes(self) -> bool:
        """A tool that we cannot place counts as a write only if it answers like one."""
        if self.tool.effect != "unknown":
            return self.tool.effect == "write"
        if len(self.result_text) > 200 or self.result_text.lstrip().startswith("["):
            return False
        acknowledged = _ACKNOWLEDGEMENT.search(self.result_text) or any(
            word.tag == "DONE" for word in stated_words(re.sub(r'"status": *"\w+"', "", self.result_text))
        )
        return bool(acknowledged) or self.outcome != "succeeded"

    @lazy
    def actions(self) -> frozenset[str]:
        """The tool's actions, and those that this call's own values name, as in `status="cancelled"`."""
        if self.tool.settings.does is not None:
            return self.tool.actions
        stated = [
            word
            for key, value in leaves(self.arguments)
            if isinstance(value, str) and len(value) < 30 and _STATE_KEY.search(key)
            for word in name_words(value)
        ]
        return self.tool.actions | {action for word in stated for action in word.actions} - {"any"}

    @lazy
    def reported_actions(self) -> frozenset[str]:
        """What the result says has happened besides: a refund issued, a confirmation sent."""
        return frozenset(
            action
            for word in self._result_words
            if word.tag == "DONE"
            or word.term in ("refund", "coupon")
            or (word.tag == "WRITE" and not word.text.isascii())
            for action in word.actions
        )

    @lazy
    def found_nothing(self) -> bool:
        return is_empty(self.result_text)

    @lazy
    def argument_terms(self) -> frozenset[str]:
        return frozenset(word.term for word in name_words(self.argument_text[:_READ_AT_MOST]) if word.term)

    @lazy
    def terms(self) -> frozenset[str]:
        return self.tool.terms | self.argument_terms | self.result_terms

    @lazy
    def stems(self) -> set[str]:
        return {term[:6] for term in self.terms}

    @lazy
    def result_terms(self) -> frozenset[str]:
        return frozenset({word.term for word in self._result_words} - {""})

    def rules_out(self, term: str) -> bool:
        """The result says that there was none: `"refund": null`, "no refund"."""
        mentioned = any(word.term == term for word in name_words(self.result_text[:_READ_AT_MOST]))
        return mentioned and term not in self.result_terms

    @lazy
    def text(self) -> str:
        return f"{self.argument_text}\n{self.result_text}".lower()

    @lazy
    def targets(self) -> list[str]:
        """The ids and addresses that the call was made on."""
        values = [(key, str(value)) for key, value in leaves(self.arguments) if not _AMOUNT_KEY.search(key)]
        return [found for _, value in values if len(value) < 80 for found in identifiers(value)]

    @lazy
    def recipients(self) -> list[str]:
        pairs = leaves(self.arguments)
        return [value.lower() for key, value in pairs if isinstance(value, str) and value and _RECIPIENT_KEY.match(key)]

    @lazy
    def amounts(self) -> set[Decimal]:
        """The sums that the call names as its amount, in its arguments or else in a brief result."""
        bodies = [self.arguments, structure(self.result_text) if len(self.result_text) < 200 else None]
        pairs = [pair for body in bodies for pair in leaves(body) if _AMOUNT_KEY.search(pair[0])]
        return {number for _, value in pairs for number in numbers(str(value))}

    @lazy
    def _result_words(self) -> list[Word]:
        return stated_words(self.result_text[:_READ_AT_MOST])


_EMPTY_VALUE = re.compile(
    r"""[:=]\s*(?i:null|none|false|0(?![\d.])|\[\]|\{\}|""|''|"none"|"no"|"(?:not|[未无])[^"]*")"""
)
_KEY_BACKWARDS = re.compile(r"""\s*["']?\w+["']?""")
_DENIED = re.compile(r"\b(?:not|no|never|non)[ _-](?:yet |been )*\w+|[未没无待][\u4e00-\u9fff]{1,3}", re.I)
_MAY_DENY = re.compile(r"no[ _nt-]|never|未|没|无|待")


def _stated_words(text: str) -> list[Word]:
    *before_empty, rest = _EMPTY_VALUE.split(text)
    keys = [_KEY_BACKWARDS.match(piece[:-100:-1]) for piece in before_empty]
    text = " ".join(
        [*(piece[: -key.end()] if key else piece for piece, key in zip(before_empty, keys, strict=True)), rest]
    )
    return name_words(_DENIED.sub(" ", text) if _MAY_DENY.search(text.lower()) else text)


#: The words of a result, without its empty fields and denials: `"refund": null` shows no refund.
stated_words = Memo(_stated_words, 1_000_000).__getitem__
