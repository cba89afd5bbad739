"""The one model client. It takes and gives messages in chat format, whichever API the server speaks."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from earned.bots.apis import APIS
from earned.bots.faults import CallFailed, Rejected, Unusable
from earned.bots.tool_names import ToolNames
from earned.bots.tool_schemas import mended_tool
from earned.config.models import ModelSettings
from earned.errors import InputError
from earned.formats.values import Json, parse_json

# Servers keep finding new ways to break off, so it is the good endings that are listed. Some servers name none.
_WHOLE = frozenset(
    {"", "stop", "stop_sequence", "end_turn", "end", "eos", "eos_token", "complete", "completed", "finished", "normal"}
    | {"tool_calls", "tool_call", "tool_use", "function_call"}
)
#: The same request would end so again. After any other ending, a resumed run asks once more.
_CUT_OFF = frozenset(
    {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "incomplete"}
    | {"content_filter", "refusal", "safety", "recitation", "repetition"}
)
_BROKEN = frozenset({"error", "abort", "failed", "cancelled"})


class Usage(Struct, frozen=True):
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens)


class Completion(Struct, frozen=True):
    #: In chat format, with `content` as text or null, and all else that the server sent: some must be sent back.
    message: Json
    usage: Usage = Usage()


def read_usage(data: Any) -> Usage:
    counts = {key: count for key, count in data.items() if isinstance(count, int)} if isinstance(data, dict) else {}
    # Anthropic counts the cached part of a prompt apart.
    inputs = sum(counts.get(f"{part}input_tokens", 0) for part in ("", "cache_read_", "cache_creation_"))
    return Usage(
        counts.get("prompt_tokens") or inputs, counts.get("completion_tokens") or counts.get("output_tokens", 0)
    )


class ModelClient:
    def __init__(self, settings: ModelSettings, **defaults: Any) -> None:
        """`defaults` are chat parameters, for those that the API has and the settings give no value."""
        from earned.bots.vendors import reach

        self.settings = settings
        self._api = api = APIS[settings.api]
        self._endpoint, self._send = reach(settings, api.path)
        given = {"temperature": settings.temperature, "seed": settings.seed, "max_tokens": settings.max_tokens}
        chosen = {key: value for key, value in defaults.items() if key not in api.lacks}
        chosen |= {key: value for key, value in given.items() if value is not None}
        self._required = api.required(settings.parameters)
        chosen = {api.limit if key == "max_tokens" else key: value for key, value in chosen.items()}
        chosen |= {key: value for key, value in self._required.items() if key not in chosen}
        # When a complaint names several, the first is dropped: ours before the user's.
        self._parameters = chosen | settings.parameters
        self._whole = _WHOLE | {ending.lower() for ending in settings.finish_reasons}
        #: Parameters that the server refused, and that are no longer sent.
        self.dropped: set[str] = set()

    def close(self) -> None:
        self._endpoint.close()

    def complete(self, messages: Sequence[Json], tools: Sequence[Json] = ()) -> Completion:
        names = ToolNames(tools, messages)
        request = {"model": self.settings.model} | self._api.request(
            [names.sent_message(message) for message in messages],
            [mended_tool(names.sent_tool(tool)) for tool in tools],
        )
        broken_answers = 0
        while True:
            parameters = self._accepted_parameters()
            try:
                completion = self._endpoint.call(self._send, names.sent_choice(parameters) | request, self._read)
                return Completion(names.received(completion.message), completion.usage)
            except Rejected as rejection:
                refused = _parameter_named(rejection, parameters)
                if refused is None or refused in self._required:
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

    def _read(self, text: str, headers: Mapping[str, str]) -> Completion:
        data = parse_json(text)
        for part in (data, *(data.get("choices") or ())[:1]):
            if part.get("error") or part.get("object") == "error":
                raise self._endpoint.failure(200, part, headers)
        message, ending = self._api.reply(data)
        ending, usage = str(ending or "").lower(), read_usage(data.get("usage"))
        # Neither says why it ended: llama.cpp calls a response "completed" even when it ran into the limit.
        if ending in ("", "completed") and usage.completion_tokens == self._accepted_parameters().get(self._api.limit):
            ending = "length"
        if ending in self._whole:
            return Completion(message, usage)
        if ending in _CUT_OFF:
            raise Unusable(f"the reply was cut off ({ending})")
        advice = (
            "" if ending in _BROKEN else "; if that is how this server ends a whole reply, list it in `finish_reasons`"
        )
        raise CallFailed(f"the reply was cut off ({ending[:60]}){advice}")


def _parameter_named(rejection: Rejected, sent: Json) -> str | None:
    if rejection.parameter in sent:
        return rejection.parameter
    return next((name for name in sent if re.search(rf"\b{re.escape(name)}\b", rejection.words)), None)
