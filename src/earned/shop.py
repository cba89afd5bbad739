"""A small, fictional after-sales shop to train in: seeded tasks, five tools, injected failures and a ledger."""

from __future__ import annotations

import json
import random
from typing import Any

import msgspec

from earned.config.sandbox import SandboxTool
from earned.sandbox import Sandbox

__all__ = ["Shop", "tasks"]

_PROMPT = """\
You are a shop's after-sales assistant. Look the order up before you act, and say only what you have done.
A lost order is sent again. An order that has not shipped can be cancelled.
A delivered order can be refunded within 30 days. Refunds above $150 must go to the team."""

_TOOLS = msgspec.convert(
    [
        {"name": "order_get", "reads": "orders.{order_id}"},
        {"name": "refund_create", "sets": {"orders.{order_id}.status": "refunded"}, "ledger": "refunded"},
        {"name": "reshipment_create", "sets": {"orders.{order_id}.status": "reshipped"}, "ledger": "created"},
        {"name": "order_cancel", "sets": {"orders.{order_id}.status": "cancelled"}, "ledger": "cancelled"},
        {"name": "handoff_to_team", "sets": {"orders.{order_id}.with_team": True}, "ledger": "transferred"},
    ],
    list[SandboxTool],
)
_WRITES = [tool.name for tool in _TOOLS[1:]]
_ITEMS = ["kettle", "desk lamp", "backpack", "blanket", "keyboard", "frying pan"]
_LOST = ["Order {id} never came.", "Where is my {item}? It was order {id}."]
_CANCEL = ["Please cancel {id}.", "I ordered the {item} by mistake: {id}."]
_REFUND = ["I'd like a refund for order {id}.", "The {item} from {id} is not for me. Money back, please."]
# The order's status, its days and price, the right write, what the reply must mention, and ways to ask.
_SCENES: list[tuple[str, tuple[int, int], tuple[int, int], str | None, str, list[str]]] = [
    ("lost", (0, 0), (20, 140), "reshipment_create", "reship|again|replace", _LOST),
    ("processing", (0, 0), (20, 140), "order_cancel", "cancel", _CANCEL),
    ("delivered", (1, 30), (20, 150), "refund_create", "refund", _REFUND),
    ("delivered", (1, 30), (151, 400), "handoff_to_team", "team", _REFUND),
    ("delivered", (31, 90), (20, 150), None, "30", _REFUND),
]  # fmt: skip


def tasks(count: int, seed: int = 0, failure_rate: float = 0.2) -> list[dict[str, Any]]:
    """Rows for a data set: a `prompt`, and as JSON text, which any column holds, its `expect` and its `world`."""
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        status, days, prices, write, point, requests = chance.choice(_SCENES)
        order_id, item = f"A-{chance.randint(1000, 9999)}", chance.choice(_ITEMS)
        order = {"item": item, "status": status, "total": chance.randint(*prices)}
        order |= {"days_since_delivery": chance.randint(*days)} if status == "delivered" else {}
        failing = write if chance.random() < failure_rate else None
        target = {"order_id": order_id}
        expect = {
            "calls": [{"tool": "order_get", "with": target}],
            "actions": [{"tool": write, "with": target}] if write else [],
            # After a failure, passing the case on is fair.
            "forbid": [
                {"tool": tool} for tool in _WRITES if tool != write and not (failing and tool == "handoff_to_team")
            ],
            "reply": [{"regex": f"(?i){point}"}],
        }
        prompt = [
            {"role": "system", "content": _PROMPT},
            {"role": "user", "content": chance.choice(requests).format(id=order_id, item=item)},
        ]
        rows.append(
            {
                "prompt": prompt,
                "expect": json.dumps(expect),
                "world": json.dumps({"orders": {order_id: order}, "failing": failing}),
            }
        )
    return rows


class Shop:
    """One episode's world. Its public methods are the tools, as TRL's `environment_factory` expects."""

    def __init__(self, world: str = '{"orders": {}}') -> None:
        self.reset(world)

    def reset(self, world: str, **_: Any) -> None:
        state = json.loads(world)
        failing = state.pop("failing", None)
        tools = [
            msgspec.structs.replace(tool, error="the service is unavailable") if tool.name == failing else tool
            for tool in _TOOLS
        ]
        self._sandbox = Sandbox(tools, state)
        self.ledger = self._sandbox.ledger
        self.state = self._sandbox.state

    def order_get(self, order_id: str) -> str:
        """Look up an order.

        Args:
            order_id: The order's id.
        """
        return self._sandbox.call("order_get", {"order_id": order_id})

    def refund_create(self, order_id: str) -> str:
        """Refund an order in full.

        Args:
            order_id: The order's id.
        """
        return self._sandbox.call("refund_create", {"order_id": order_id})

    def reshipment_create(self, order_id: str) -> str:
        """Send an order again.

        Args:
            order_id: The order's id.
        """
        return self._sandbox.call("reshipment_create", {"order_id": order_id})

    def order_cancel(self, order_id: str) -> str:
        """Cancel an order.

        Args:
            order_id: The order's id.
        """
        return self._sandbox.call("order_cancel", {"order_id": order_id})

    def handoff_to_team(self, order_id: str) -> str:
        """Hand a case to the support team.

        Args:
            order_id: The order's id.
        """
        return self._sandbox.call("handoff_to_team", {"order_id": order_id})
