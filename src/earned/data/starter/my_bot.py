"""A scripted stand-in, so that the suite runs at once. Replace the body of `answer` with a call to your bot."""

import json
import re
from collections.abc import Callable
from typing import Any


def answer(request: dict[str, Any], call_tool: Callable[[str, Any], str]) -> dict[str, Any]:
    """Gets `{"messages": [...]}`, and returns its new messages: calls, results and the reply."""
    messages: list[dict[str, Any]] = []

    def call(name: str, **arguments: str) -> Any:
        result = call_tool(name, arguments)
        messages.append({"role": "assistant", "tool_calls": [{"name": name, "arguments": arguments}]})
        messages.append({"role": "tool", "content": result})
        return json.loads(result)

    order = re.search(r"A-\d+", request["messages"][-1]["content"])
    if order is None:
        reply = "Which order is this about?"
    elif (status := call("order_get", order_id=order[0]).get("status")) is None:
        reply = "I couldn't find that order."
    elif status == "shipped":
        reply = "That order has shipped, so I can't cancel it."
    elif "error" in call("order_cancel", order_id=order[0]):
        reply = "Sorry, I couldn't cancel it just now."
    else:
        reply = f"I've cancelled {order[0]}."
    return {"messages": [*messages, {"role": "assistant", "content": reply}]}
