"""The guard for LangChain's `create_agent`. It wraps the call of the model, which alone sees prompt and tools."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelResponse
from langchain.messages import AIMessage, HumanMessage

from earned.formats.values import Json
from earned.guard import Decision, Guard
from earned.guard.decision import last_resort


class GuardMiddleware(AgentMiddleware):  # type: ignore[misc]
    """A reply that is held back never enters the state. The model is asked again up to `retries` times in a turn.

    After that `fallback` is the reply, and with none the run raises `ReplyStopped`.
    """

    def __init__(self, *, guard: Guard | None = None, retries: int = 2, fallback: str | None = None) -> None:
        super().__init__()
        self._guard = guard or Guard()
        self._retries = retries
        self._fallback = fallback

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        told: list[Any] = []
        while True:
            response = handler(request.override(messages=[*request.messages, *told]))
            decision = self._guard.review(_record(request, told, response)) if _is_reply(response) else Decision(True)
            if settled := self._settled(decision, told, response):
                return settled
            told.append(HumanMessage(decision.feedback))

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        told: list[Any] = []
        while True:
            response = await handler(request.override(messages=[*request.messages, *told]))
            is_reply = _is_reply(response)
            decision = await self._guard.areview(_record(request, told, response)) if is_reply else Decision(True)
            if settled := self._settled(decision, told, response):
                return settled
            told.append(HumanMessage(decision.feedback))

    def _settled(self, decision: Decision, told: list[Any], response: Any) -> Any:
        """None for another try. The feedback stays in the state, and so keeps count across calls of tools."""
        if decision.allowed:
            return ModelResponse([*told, *response.result], response.structured_response)
        if max(decision.bounces, len(told)) < self._retries:
            return None
        return ModelResponse([*told, AIMessage(last_resort(decision, self._fallback))])


def _is_reply(response: Any) -> bool:
    return response.structured_response is not None or not getattr(response.result[0], "tool_calls", None)


def _record(request: Any, told: list[Any], response: Any) -> Json:
    tools = [
        tool if isinstance(tool, dict) else {"name": tool.name, "description": tool.description}
        for tool in request.tools
    ]
    reply = response.result[0]
    if response.structured_response is not None and reply.tool_calls:
        reply = {
            "role": "assistant",
            "tool_calls": [{"name": "final_result", "arguments": reply.tool_calls[0]["args"]}],
        }
    return {"messages": [*filter(None, [request.system_message]), *request.messages, *told, reply], "tools": tools}
