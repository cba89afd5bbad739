"""Agents' and frameworks' own logs. A dialect is one file here, and one line in a table below.

Each turns its log into plain chat messages (see `chatting`), or into spans, which the common readers then take.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from earned.formats.dialects import (
    agents_sdk,
    atif,
    bedrock,
    claude_code,
    codex,
    gemini_cli,
    google_adk,
    langfuse,
    langsmith,
    pi,
    pydantic_ai,
    vercel,
)
from earned.formats.dialects.chatting import Rows
from earned.formats.values import Json


class Session(NamedTuple):
    """A file of rows that make one conversation. `read` is also given the file's name."""

    opens_with: Callable[[Json], bool]
    read: Callable[[Rows, str], Json]


class Shape(NamedTuple):
    """An object that is told by its keys."""

    fits: Callable[[Json], bool]
    read: Callable[[Json], Iterable[Json]]


SESSIONS = {
    "claude-code": Session(claude_code.is_row, claude_code.read),
    "codex": Session(codex.is_header, codex.read),
    "gemini-cli": Session(gemini_cli.is_header, gemini_cli.read),
    "pi": Session(pi.is_header, pi.read),
}
#: Each gives a whole conversation.
DOCUMENTS = {
    "atif": Shape(atif.is_trajectory, atif.read),
    "gemini-cli": Shape(gemini_cli.is_whole_session, gemini_cli.read_whole),
    "google-adk": Shape(google_adk.is_session, google_adk.read),
    "bedrock": Shape(bedrock.is_envelope, bedrock.read_envelope),
}
#: Each gives the chat messages that one message of its own stands for.
MESSAGES = {
    "pydantic-ai": Shape(pydantic_ai.is_message, pydantic_ai.read),
    "bedrock": Shape(bedrock.is_message, bedrock.read),
    "vercel": Shape(vercel.is_message, vercel.read),
    "google-adk": Shape(google_adk.is_event, google_adk.read_event),
}
#: Each gives spans with the attributes of OpenTelemetry GenAI.
TRACES = {
    "langfuse": Shape(langfuse.fits, langfuse.spans),
    "langsmith": Shape(langsmith.is_run, langsmith.spans),
    "openai-agents": Shape(agents_sdk.fits, agents_sdk.spans),
}


def shape_of(data: Json, table: dict[str, Shape]) -> Shape | None:
    return next((shape for shape in table.values() if shape.fits(data)), None)


def translated(data: Json, table: dict[str, Shape]) -> Iterator[Json]:
    shape = shape_of(data, table)
    yield from shape.read(data) if shape else [data]
