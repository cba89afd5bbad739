"""The guard for the LiteLLM proxy. A reply that is held back is refused with the feedback, and the client retries."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from litellm.exceptions import GuardrailRaisedException
from litellm.integrations.custom_guardrail import CustomGuardrail

from earned.formats.values import Json
from earned.guard import Guard

_OF_THE_REQUEST = ("messages", "input", "system", "instructions", "tools", "model", "previous_response_id")


class Guardrail(CustomGuardrail):  # type: ignore[misc]
    """`earned` under `litellm_params` holds the arguments of `Guard`, with `policy` as the path of a file."""

    def __init__(self, earned: Json | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        options = dict(earned or {})
        self._guard = Guard(Path(options.pop("policy")) if "policy" in options else None, **options)
        # A stream is checked whole, and none of it is sent before that.
        self.streaming_end_of_stream_only = True
        self.streaming_buffer_until_moderated = not options.get("shadow")

    async def apply_guardrail(self, inputs: Json, request_data: Json, input_type: str, logging_obj: Any = None) -> Json:
        if input_type != "response":
            return inputs
        record = {key: request_data[key] for key in _OF_THE_REQUEST if request_data.get(key) is not None}
        texts = list(filter(None, inputs.get("texts") or ()))
        # Several texts are several choices, if those were asked for, and else the parts of one reply.
        for text in texts if (request_data.get("n") or 1) > 1 else ["\n".join(texts)] * bool(texts):
            reply = {"role": "assistant", "content": text, "tool_calls": inputs.get("tool_calls")}
            decision = await self._guard.areview({**record, "response": reply})
            if not decision.allowed:
                raise GuardrailRaisedException(
                    self.guardrail_name,
                    decision.feedback,
                    should_wrap_with_default_message=False,
                    blocked_content=not decision.failure,
                )
        return inputs
