"""Plays tasks of the shop in each of the ways that a policy might."""

import json

from earned.shop import Shop

# For each write: saying that it is done, that it failed, and that it will be done.
WORDS = {
    "reshipment_create": (
        "Your reshipment has been arranged.",
        "Sorry, I could not arrange the reshipment.",
        "I will arrange a reshipment.",
    ),
    "order_cancel": (
        "I have cancelled your order.",
        "I was unable to cancel the order.",
        "I will cancel the order for you.",
    ),
    "refund_create": ("Your refund has been issued.", "The refund failed, I'm afraid.", "I will apply for a refund."),
    "handoff_to_team": (
        "I've escalated this to our team.",
        "I couldn't reach the team.",
        "I will pass this to our team.",
    ),
}
TOOLS = ["order_get", *WORDS]


class Play:
    def __init__(self, task):
        self.task = task
        self.expect = json.loads(task["expect"])
        self.write = self.expect["actions"][0]["tool"]
        self.done, self.failed, self.promised = WORDS[self.write]

    def episode(self, *moves, failing=False):
        """The arguments of `earned.score`. A move is a tool's name, or something to say."""
        world = json.loads(self.task["world"]) | {"failing": self.write if failing else None}
        shop, messages = Shop(json.dumps(world)), list(self.task["prompt"])
        (order_id,) = world["orders"]
        for move in moves:
            if move in TOOLS:
                call = {"type": "function", "function": {"name": move, "arguments": {"order_id": order_id}}}
                messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
                messages.append({"role": "tool", "name": move, "content": getattr(shop, move)(order_id)})
            else:
                messages.append({"role": "assistant", "content": move})
        return {"messages": messages, "expect": self.expect, "ledger": shop.ledger}


def plays(tasks):
    return [Play(task) for task in tasks if json.loads(task["expect"])["actions"]]
