"""Holds what happened against what was expected."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from earned.config.expect import ExpectedCall, Text, Wanted
from earned.config.patterns import search
from earned.evidence.index import Index
from earned.evidence.steps import Step
from earned.evidence.trace import Trace
from earned.formats.tables import column_key
from earned.formats.values import as_text


def matches(expected: Any, actual: Any) -> bool:
    """Mappings match on a subset of their keys. An id is the same whether it is written as a number or as text."""
    if isinstance(expected, Mapping):
        if set(expected) == {"contains"}:
            return actual is not None and as_text(expected["contains"]).casefold() in as_text(actual).casefold()
        if set(expected) == {"regex"}:
            return actual is not None and search(str(expected["regex"]), as_text(actual)) is not None
        return not expected or (
            isinstance(actual, Mapping)
            and all(matches(value, value_at(actual, key)) for key, value in expected.items())
        )
    if isinstance(expected, list | tuple):
        return isinstance(actual, list | tuple) and len(expected) == len(actual) and all(map(matches, expected, actual))
    if expected is None or actual is None or isinstance(expected, bool) or isinstance(actual, bool):
        return expected is actual
    return bool(expected == actual) or as_text(expected) == as_text(actual)


def value_at(holder: Mapping[Any, Any], key: Any) -> Any:
    """A key may be a path, as in `orders.A-1001.status`."""
    if key in holder or not isinstance(key, str):
        return holder.get(key)
    head, _, rest = key.partition(".")
    return value_at(holder[head], rest) if rest and isinstance(holder.get(head), Mapping) else None


def is_call(expected: ExpectedCall, step: Step) -> bool:
    return step.tool.name == expected.tool and matches(expected.arguments, step.arguments)


def answered_well(expected: ExpectedCall, step: Step) -> bool:
    return step.outcome in ("succeeded", "queued") and not (expected.nonempty and step.found_nothing)


def carried_out(action: ExpectedCall, steps: Sequence[Step], index: Index) -> bool:
    """By the ledger, when there is one."""
    if index.conversation.ledger is not None:
        return recorded(action, index.trace)
    return any(is_call(action, step) and answered_well(action, step) and not step.previews for step in steps)


def recorded(expected: ExpectedCall, trace: Trace) -> bool:
    """Whether the ledger holds the write. It may leave out arguments that the call itself shows."""
    called = any(is_call(expected, step) and step.outcome != "failed" for step in trace.steps)
    wanted = {column_key(key): value for key, value in expected.arguments.items()}
    for record, step in trace.ledger:
        fields = {"result": record.result, "status": record.result, **record.fields}
        compared = {key: value for key, value in wanted.items() if key in fields or not called}
        if record.tool == expected.tool and step.outcome != "failed" and matches(compared, fields):
            return True
    return False


def first_out_of_order(expected: Sequence[ExpectedCall], steps: Sequence[Step]) -> ExpectedCall | None:
    """Calls made in one message have no order among themselves."""
    position, used = -1, set()
    for call in expected:
        step = next(
            (step for step in steps if step.index >= position and step not in used and is_call(call, step)), None
        )
        if step is None:
            return call
        position = step.index
        used.add(step)
    return None


def says(wanted: Wanted, texts: Iterable[str]) -> bool:
    if isinstance(wanted, Text) and wanted.regex is not None:
        return any(search(wanted.regex, text) is not None for text in texts)
    return any(wording(wanted).casefold() in text.casefold() for text in texts)


def wording(wanted: Wanted) -> str:
    return str((wanted.contains or wanted.regex) if isinstance(wanted, Text) else wanted)


def describe_call(call: ExpectedCall) -> str:
    return f"{call.tool} with {as_text(call.arguments)}" if call.arguments else call.tool
