"""A table with a row for each message, as help desks export it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import IO

from msgspec.structs import replace

from earned.conversation import Conversation
from earned.errors import InputError
from earned.formats.amounts import plain_id
from earned.formats.chat import read_message
from earned.formats.tables import read_table
from earned.formats.times import Order, dated, last_within, order_of, time_if_any
from earned.formats.transcript import Transcript, known_role
from earned.formats.values import Json
from earned.formats.workbooks import read_sheet

_THREADS = "conversation ticket chat thread session case dialogue dialog conv convo".split()
_NUMBERED = [f"{name}{end}" for end in ("_id", "id", "", "_number", "_no") for name in _THREADS]
_COLUMNS = {
    "conversation": [*_NUMBERED, "会话", "会话id"],
    "role": "role author_role sender_role author_type sender_type speaker_type actor_type user_type speaker sender "
    "from sent_by author actor participant who direction message_type type source 角色 发送方".split(),
    "text": "content text message body message_text message_body message_content body_text plain_body comment "
    "comment_body utterance msg 内容 消息".split(),
    "time": "timestamp time created_at sent_at datetime date_time created sent date 时间".split(),
    "calls": "tool_calls function_calls function_call tool_call calls".split(),
    "tool": "tool_name tool function_name function".split(),
    "arguments": "arguments tool_arguments tool_args tool_input function_arguments args parameters".split(),
    "result": "tool_result tool_output tool_response function_result result output".split(),
    "call_id": ["tool_call_id", "call_id"],
    "model": ["model"],
}
_NOTES = frozenset({"note", "internal", "internal note", "private", "private note", "internal_note", "private_note"})
_YES = frozenset({"true", "yes", "1", "y"})
_NO = frozenset({"false", "no", "0", "n"})
_EXPECTED = "a column for who spoke (such as `role` or `sender`) and one for the text (such as `message` or `body`)"

_Row = tuple[int, dict[str, str]]


def is_header(names: list[str]) -> bool:
    return all(not set(names).isdisjoint(_COLUMNS[part]) for part in ("role", "text"))


def read_export(lines: Iterable[str]) -> Iterator[Conversation | InputError]:
    return _conversations(read_table(lines, is_header, _EXPECTED))


def read_workbook(file: IO[bytes]) -> Iterator[Conversation | InputError]:
    rows = read_sheet(file, is_header, _EXPECTED, choose="save each as a file of its own")
    return _conversations((line, {name: str(cell) for name, cell in row.items()}) for line, row in rows)


def _conversations(table: Iterable[_Row]) -> Iterator[Conversation | InputError]:
    """Rows may come in any order, so the table is read whole."""
    rows: list[_Row] = []
    try:
        rows.extend(table)
    except InputError as error:
        # What follows a broken row cannot be trusted, and may belong to any conversation before it.
        yield error
        partial = True
    else:
        partial = False
    if not rows:
        return
    columns = _columns([row for _, row in rows])
    if columns["time"]:
        for _, row in rows:
            row[columns["time"]] = dated(row[columns["time"]], row.get("date"))
    order = order_of(row.get(columns["time"], "") for _, row in rows)
    _name_the_customer([row for _, row in rows], columns["role"])
    threads: dict[str, list[_Row]] = defaultdict(list)
    name = ""
    for line, row in rows:
        # Merged cells leave the id on the first row alone.
        try:
            name = plain_id(row.get(columns["conversation"], "")) or name
        except InputError as error:
            yield InputError(error.cause, line=line)
            return
        threads[name].append((line, row))
    for name, thread in threads.items():
        try:
            conversation = _conversation(_in_time(thread, columns["time"], order), columns, order)
            gap = 0 if partial else None
            yield replace(conversation, id=name or None, line=thread[0][0], gap=gap)
        except InputError as error:
            yield error


def _columns(rows: list[dict[str, str]]) -> dict[str, str]:
    held = {part: [name for name in names if name in rows[0]] for part, names in _COLUMNS.items()}
    # `author` may hold people's names, beside an `author_type` that holds roles.
    held["role"].sort(key=lambda name: -sum(known_role(row[name].strip()) is not None for row in rows[:200]))
    if not held["conversation"] and "id" in rows[0] and max(Counter(row["id"] for row in rows).values()) > 1:
        held["conversation"] = ["id"]
    if not held["tool"] and "name" in rows[0] and any(known_role(row[held["role"][0]]) == "tool" for row in rows):
        held["result_of"] = ["name"]
    return defaultdict(str, {part: names[0] for part, names in held.items() if names})


def _name_the_customer(rows: list[dict[str, str]], column: str) -> None:
    """Beside an agent, and no customer, the one other sender is what this business calls its customers."""
    roles = {
        name: known_role(name.strip()) for name in {row[column] for row in rows} if name.strip().lower() not in _NOTES
    }
    unknown = [name for name, role in roles.items() if role is None]
    if len(unknown) == 1 and unknown[0].strip() and "assistant" in roles.values() and "user" not in roles.values():
        for row in rows:
            row[column] = "user" if row[column] == unknown[0] else row[column]


def _in_time(rows: list[_Row], column: str, order: Order | None) -> list[_Row]:
    """Rows keep their order unless their times say otherwise, however an ambiguous date is read."""
    readings = []
    either: tuple[Order, ...] = (order,) if order else ("day", "month")
    for reading in either:
        times = [moment for _, row in rows if (moment := time_if_any(row.get(column), reading))]
        if len(times) < len(rows) or all(a <= b for a, b in pairwise(times)):
            return rows
        newest_first = all(a >= b for a, b in pairwise(times))
        places = range(len(rows))
        readings.append(list(reversed(places)) if newest_first else sorted(places, key=times.__getitem__))
    if readings[0] != readings[-1]:
        raise InputError("its dates could be day/month or month/day; write them like 2026-03-31 14:05", line=rows[0][0])
    return [rows[place] for place in readings[0]]


def _conversation(rows: list[_Row], columns: dict[str, str], order: Order | None) -> Conversation:
    transcript = Transcript()
    for line, row in rows:
        try:
            if _is_note(row, columns):
                transcript.skip("internal note")
                continue
            written = row.get(columns["time"], "")
            # The time only rules out later ledger records, so the latest that it can mean is the safe one.
            time = (moment := time_if_any(written, order)) and last_within(moment, written)
            for message in _messages({part: row.get(columns[part], "") for part in (*_COLUMNS, "result_of")}, columns):
                read_message({**message, "time": time}, transcript)
        except InputError as error:
            raise InputError(f"this row {error.cause}", line=line) from None
    return Conversation(
        tuple(transcript.messages),
        has_trace=bool(columns["calls"] or columns["tool"] or columns["result_of"]),
        skipped=tuple(transcript.skipped),
        model=next(filter(None, (row.get(columns["model"]) for _, row in rows)), None),
    )


def _is_note(row: dict[str, str], columns: dict[str, str]) -> bool:
    """What agents write to each other is not said to the customer."""

    def holds(values: frozenset[str], *names: str) -> bool:
        return any(row.get(name, "").strip().lower() in values for name in names)

    return (
        holds(_NOTES, columns["role"], "type", "message_type", "part_type", "visibility")
        or holds(_YES, "private", "is_private", "internal", "is_internal")
        or holds(_NO, "public", "is_public")
    )


def _messages(cells: dict[str, str], columns: dict[str, str]) -> Iterator[Json]:
    role, tool, call_id = cells["role"].strip(), cells["tool"].strip(), cells["call_id"].strip()
    call = {"role": "assistant", "tool_calls": [{"name": tool, "arguments": cells["arguments"] or None, "id": call_id}]}
    result = {"role": "tool", "tool_call_id": call_id, "name": tool or cells["result_of"].strip()}
    if known_role(role) == "tool":
        if tool and cells["arguments"] and not call_id:
            yield call
        yield {**result, "content": cells["result"] or cells["text"]}
    elif tool and cells["result"]:
        # One row holds the call, its result and what the agent then said.
        yield from (call, {**result, "content": cells["result"]})
        if cells["text"].strip():
            yield {"role": role, "content": cells["text"]}
    else:
        yield {
            "role": role,
            "content": cells["text"],
            "tool_calls": call["tool_calls"] if tool else cells["calls"].strip(),
        }
