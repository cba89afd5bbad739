"""The APIs that a model may speak, each a translation to and from chat format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from earned.bots.apis import chat, messages, responses
from earned.formats.values import Json


class Api(NamedTuple):
    path: str
    #: Messages and tools, to the fields of a request.
    request: Callable[[Sequence[Json], Sequence[Json]], Json]
    #: An answer, to its message and the reason why it ended.
    reply: Callable[[Json], tuple[Json, str | None]]
    #: Its name for `max_tokens`.
    limit: str = "max_tokens"
    #: The parameters of chat that it has not.
    lacks: tuple[str, ...] = ()
    #: Given the user's parameters, those that no request can do without.
    required: Callable[[Json], Json] = lambda _: {}


APIS = {
    "chat": Api("/chat/completions", chat.request, chat.reply),
    "responses": Api("/responses", responses.request, responses.reply, "max_output_tokens", ("response_format",)),
    "anthropic": Api(
        "/v1/messages", messages.request, messages.reply, lacks=("response_format", "seed"), required=messages.required
    ),
}
