"""Gemini CLI's sessions: one object, or a journal in which a later row replaces an earlier one of the same id."""

from __future__ import annotations

from collections.abc import Iterator

from earned.formats.dialects.chatting import GAP, LINE, Rows, call, result, said, text_in
from earned.formats.values import Json, as_text, first, inner, objects

_DELEGATING = frozenset({"delegate_to_agent", "invoke_agent", "codebase_investigator"})
_FINISHED = ("success", "error", "cancelled")


def is_header(row: Json) -> bool:
    return "sessionId" in row and "projectHash" in row and "messages" not in row


def is_whole_session(data: Json) -> bool:
    return "sessionId" in data and "projectHash" in data and "messages" in data


def read_whole(data: Json) -> Iterator[Json]:
    yield _record(data, objects(data["messages"], "`messages`"))


def read(rows: Rows, file: str) -> Json:
    """A rewind drops nothing here, since what was dropped still happened."""
    header: Json = {}
    journal: dict[str, Json] = {}
    for line, row in rows:
        if is_header(row):
            header = row
        elif "id" in row:
            journal[as_text(row["id"])] = {**row, LINE: line}
        elif replacing := objects(inner(row, "$set").get("messages"), "`$set.messages`"):
            # Past the start, a new message with no calls is a summary of the old ones.
            is_start = not journal
            for message in replacing:
                if is_start or message.get("toolCalls"):
                    journal.setdefault(as_text(message.get("id")), {**message, LINE: line})
    return _record(header, list(journal.values()))


def _record(header: Json, held: list[Json]) -> Json:
    model = next((message["model"] for message in reversed(held) if message.get("model")), None)
    return {"id": header.get("sessionId"), "model": model, "messages": [one for row in held for one in _messages(row)]}


def _messages(row: Json) -> Iterator[Json]:
    content, line = row.get("content"), row.get(LINE)
    text = text_in(
        [part for part in content if not inner(part).get("thought")] if isinstance(content, list) else content
    )
    if row.get("type") == "user" and text:
        yield said("user", text, line=line, time=row.get("timestamp"))
    elif row.get("type") == "gemini":
        calls = objects(row.get("toolCalls"), "`toolCalls`")
        made = (call(one.get("name"), one.get("args"), one.get("id")) for one in calls)
        yield said("assistant", text, made, line, row.get("timestamp"))
        for one in calls:
            if one.get("status") in _FINISHED:
                yield _result(one, line)
            if as_text(one.get("name")) in _DELEGATING:
                yield GAP


def _result(made: Json, line: int | None) -> Json:
    parts = made["result"] if isinstance(made.get("result"), list) else [made.get("result")]
    answers = [inner(part, "functionResponse") for part in parts]
    own = next((one for one in answers if one and one.get("id") in (None, made.get("id"))), {})
    response = inner(own, "response")
    body = (
        first(response, "error", "output")
        if response.keys() & {"error", "output"}
        else response or made.get("resultDisplay")
    )
    return result(body, made.get("id"), failed=made["status"] != "success" or response.get("error"), line=line)
