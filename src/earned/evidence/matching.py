"""Holds what happened against what was expected."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from earned.config.expect import ExpectedCall, Text, Wanted
from earned.config.patterns import search
from earned.conversation import LedgerRecord
from earned.evidence.index import Index
from earned.evidence.invocations import Invocation, flag_name, invocations, named_command
from earned.evidence.outcomes import is_empty
from earned.evidence.shell import Command, command_line
from earned.evidence.steps import Step
from earned.evidence.trace import Trace
from earned.formats.tables import column_key
from earned.formats.values import as_text


def matches(expected: Any, actual: Any) -> bool:
    """Mappings match on a subset of their keys. An id is the same whether it is written as a number or as text."""
    if type(expected) is str and type(actual) is str:
        return expected == actual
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
    """A key may be a path, as in `orders.A-1001.status`, and is the same as a number or as text."""
    if key in holder:
        return holder[key]
    by_text = {str(name): value for name, value in holder.items()}
    head, _, rest = str(key).partition(".")
    if str(key) in by_text:
        return by_text[str(key)]
    return value_at(by_text[head], rest) if rest and isinstance(by_text.get(head), Mapping) else None


def invoked(wanted: str, flags: Mapping[str, Any], command: Command) -> Invocation | None:
    """The command's flags and other words, if it is the wanted one. To ask for its help is not to run it."""
    asked = {"help": False} | _flags_of(wanted, flags)
    return next(
        (
            found
            for found in invocations(named_command(wanted).words, command)
            if all(_has_flag(found, name, value) for name, value in asked.items())
        ),
        None,
    )


def _flags_of(wanted: str, flags: Mapping[str, Any]) -> dict[str, Any]:
    return named_command(wanted).flags | {flag_name(name): value for name, value in flags.items()}


def _has_flag(found: Invocation, name: str, wanted: Any) -> bool:
    if isinstance(wanted, bool) or wanted is None:
        return found.has(name) == bool(wanted)
    given = found.flags.get(name, ())
    return bool(given) and all(
        any(_is_value(one, text) for text in given) for one in (wanted if isinstance(wanted, list) else [wanted])
    )


def _is_value(wanted: Any, text: str | None) -> bool:
    """A shell has only text, in which 12.5 may be written as 12.50."""
    with suppress(ValueError):
        if isinstance(wanted, int | float) and text:
            return float(text) == wanted
    return matches(wanted, text)


def _runs(expected: ExpectedCall, step: Step) -> list[tuple[int, Invocation | None]]:
    """Each place in the step's command line at which the call is made. A call that is no command has one place."""
    if expected.tool not in ("", step.tool.name) or not matches(expected.arguments, step.arguments):
        return []
    if not expected.command:
        return [(0, None)]
    found = (invoked(expected.command, expected.flags, command) for command in step.commands)
    return [(place, one) for place, one in enumerate(found) if one]


def is_call(expected: ExpectedCall, step: Step) -> bool:
    return expected.tool in ("", step.tool.name) and bool(_runs(expected, step))


def is_same_kind(one: ExpectedCall, other: ExpectedCall) -> bool:
    """The same tool, or the same program and subcommands, whatever they are given."""
    if one.command and other.command:
        return named_command(one.command).words == named_command(other.command).words
    return one.tool == other.tool


def answered_well(expected: ExpectedCall, step: Step) -> bool:
    if expected.command and (own := [place for place, _ in _runs(expected, step) if place in step.answers]):
        results = [(step.events[place].outcome, is_empty(step.answers[place])) for place in own]
    else:
        results = [(step.outcome, expected.nonempty and step.found_nothing)]
    return any(outcome in ("succeeded", "queued") and not (expected.nonempty and empty) for outcome, empty in results)


def carried_out(action: ExpectedCall, steps: Sequence[Step], index: Index, first_row: int = 0) -> bool:
    """By the ledger, from that row on, when there is one."""
    if index.conversation.ledger is not None:
        return recorded(action, index.trace, first_row)
    return any(
        answered_well(action, step) and not step.previews and not (found and found.is_dry_run)
        for step in steps
        for _, found in _runs(action, step)
    )


def recorded(expected: ExpectedCall, trace: Trace, first_row: int = 0) -> bool:
    """Whether the ledger holds the write. It may leave out arguments that the call itself shows."""
    callers = {step.tool.name for step in trace.steps if is_call(expected, step) and step.outcome != "failed"}
    return any(
        step.outcome != "failed" and _is_record_of(expected, record, step, callers)
        for record, step in trace.ledger[first_row:]
    )


def _is_record_of(expected: ExpectedCall, record: LedgerRecord, row: Step, callers: set[str]) -> bool:
    """A command's row holds the command itself, or is named after its subcommand or the tool that ran it."""
    if expected.command and command_line(record.fields):
        ran = (invoked(expected.command, expected.flags, command) for command in row.commands)
        if expected.tool not in ("", record.tool) or not any(ran):
            return False
        wanted = expected.arguments
    elif expected.command:
        words = named_command(expected.command).words
        names = {column_key(" ".join(words[start:])) for start in range(len(words))}
        if record.tool not in callers and column_key(record.tool) not in names:
            return False
        wanted = _flags_of(expected.command, expected.flags)
    elif record.tool == expected.tool:
        wanted = expected.arguments
    else:
        return False
    fields = {"result": record.result, "status": record.result, **record.fields}
    keyed = {column_key(key): value for key, value in wanted.items()}
    return matches({key: value for key, value in keyed.items() if key in fields or not callers}, fields)


def first_out_of_order(expected: Sequence[ExpectedCall], steps: Sequence[Step]) -> ExpectedCall | None:
    """Calls made in one message have no order among themselves. The commands of one line have."""
    position = -1
    reached: dict[Step, int] = {}
    for call in expected:
        later = ((step, place) for step in steps if step.index >= position for place, _ in _runs(call, step))
        found = next(((step, place) for step, place in later if place > reached.get(step, -1)), None)
        if found is None:
            return call
        position, reached[found[0]] = found[0].index, found[1]
    return None


def says(wanted: Wanted, texts: Iterable[str]) -> bool:
    if isinstance(wanted, Text) and wanted.regex is not None:
        return any(search(wanted.regex, text) is not None for text in texts)
    return any(wording(wanted).casefold() in text.casefold() for text in texts)


def wording(wanted: Wanted) -> str:
    return str((wanted.contains or wanted.regex) if isinstance(wanted, Text) else wanted)


def describe_call(call: ExpectedCall) -> str:
    name, given = f"`{call.command}`" if call.command else call.tool, call.arguments | call.flags
    return f"{name} with {as_text(given)}" if given else name
