"""The one model client: any OpenAI-compatible server, through Chat Completions or Responses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from earned.bots import responses
from earned.bots.faults import CallFailed, Complaint, Rejected, Unusable
from earned.bots.http import Endpoint, read_key
from earned.config.models import ModelSettings
from earned.errors import InputError
from earned.formats.values import Json, parse_json


class Usage(Struct, frozen=True):
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens)


class Completion(Struct, frozen=True):
    #: In chat format, with every field that the server sent: some must be sent back.
    message: Json
    usage: Usage = Usage()


def read_usage(data: Any) -> Usage:
    fields = data if isinstance(data, dict) else {}
    counts = (
        fields.get(chat) or fields.get(other)
        for chat, other in (("prompt_tokens", "input_tokens"), ("completion_tokens", "output_tokens"))
    )
    return Usage(*(count if isinstance(count, int) else 0 for count in counts))


class ModelClient:
    def __init__(self, settings: ModelSettings, **defaults: Any) -> None:
        """`defaults` are parameters for which the settings give no value."""
        self.settings = settings
        self._responses = settings.api == "responses"
        url = f"{settings.server}/{'responses' if self._responses else 'chat/completions'}"
        self._endpoint = Endpoint(
            url, read_key(settings.api_key_env, "OPENAI_API_KEY"), settings.timeout, settings.retries
        )
        limit = "max_output_tokens" if self._responses else "max_tokens"
        given = {"temperature": settings.temperature, "seed": settings.seed, limit: settings.max_tokens}
        self._parameters = (
            defaults | {key: value for key, value in given.items() if value is not None} | settings.parameters
        )
        #: Parameters that the server refused, and that are no longer sent.
        self.dropped: set[str] = set()

    def close(self) -> None:
        self._endpoint.close()

    def complete(self, messages: Sequence[Json], tools: Sequence[Json] = ()) -> Completion:
        request: Json = {"model": self.settings.model}
        if self._responses:
            request |= responses.request(messages, tools)
        else:
            request |= {"messages": messages, "tools": tools} if tools else {"messages": messages}
        broken_answers = 0
        while True:
            parameters = self._accepted_parameters()
            try:
                return self._read(self._endpoint.post(parameters | request))
            except Rejected as rejection:
                refused = _parameter_named(rejection.complaint, parameters)
                if refused is None:
                    raise
                self.dropped.add(refused)
            except (InputError, LookupError, TypeError, AttributeError) as error:
                broken_answers += 1
                if broken_answers > min(1, self.settings.retries):
                    cause = error if isinstance(error, InputError) else "is not a completion"
                    raise CallFailed(f"the server's answer {cause}") from None

    def _accepted_parameters(self) -> Json:
        parameters = dict(self._parameters)
        if "max_tokens" in self.dropped:
            parameters["max_completion_tokens"] = parameters["max_tokens"]
        return {key: value for key, value in parameters.items() if key not in self.dropped}

    def _read(self, text: str) -> Completion:
        data = parse_json(text)
        if data.get("error"):
            raise self._endpoint.failure(200, text)
        if self._responses:
            message, ending = responses.message(data)
        else:
            message, ending = (
                data["choices"][0]["message"] | {"role": "assistant"},
                data["choices"][0].get("finish_reason"),
            )
        if ending in ("length", "content_filter", "max_output_tokens", "incomplete"):
            raise Unusable(f"the reply was cut off ({ending})")
        return Completion(message, read_usage(data.get("usage")))


def _parameter_named(complaint: Complaint, sent: Json) -> str | None:
    if complaint.parameter in sent:
        return complaint.parameter
    return next((name for name in sent if re.search(rf"\b{re.escape(name)}\b", complaint.message)), None)
