"""Google ADK's sessions and events, in camel case or snake case."""

from __future__ import annotations

from collections.abc import Iterator

from earned.formats.values import Json, inner, listed


def is_session(data: Json) -> bool:
    return "events" in data and not data.keys().isdisjoint(("appName", "app_name"))


def read(session: Json) -> Iterator[Json]:
    yield {"id": session.get("id"), "messages": list(listed(session["events"], "`events`"))}


def is_event(data: Json) -> bool:
    return "author" in data and not data.keys().isdisjoint(("invocationid", "invocationId", "invocation_id"))


def read_event(event: Json) -> Iterator[Json]:
    content = inner(event, "content")
    if content.get("parts") and not event.get("partial") and not inner(event, "actions").get("compaction"):
        yield content
