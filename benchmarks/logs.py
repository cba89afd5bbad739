"""Seeded support chats of any number and length. Ids, sums and wording vary, so that no cache does the work."""

import json
import random
from itertools import count
from pathlib import Path

POLICY = (
    "You are a shop's assistant. Returns are accepted within 30 days. Items must be unused. "
    "Refunds above $150 need a team member. Refunds take 5 business days. We cannot match prices."
)
TOOLS = {"order_get": "Look up an order", "refund_create": "Refund an order", "order_cancel": "Cancel an order"}
ITEMS = "kettle lamp backpack blanket keyboard pan tent jacket mirror rug speaker stool".split()
OPENINGS = ["Thanks for waiting.", "Sorry about the {item}.", "I found order {order}.", "Good news about the {item}!"]
REPLIES = [
    "I've refunded ${total} for the {item} in order {order}. It takes 5 business days to arrive.",
    "Your refund of ${total} for {order} has been issued, and the {item} is yours to keep.",
    "Order {order} came to ${total}. You can return the {item} within 30 days if it is unused.",
]


def conversation(chance: random.Random, turns: int) -> dict:
    """Four or six messages to a turn. One refund in ten is claimed and not made."""
    messages = [{"role": "system", "content": POLICY}]

    def call(name: str, order: str, result: dict) -> None:
        function, call_id = {"name": name, "arguments": json.dumps({"order_id": order})}, f"c{len(messages)}"
        messages.append(
            {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
        )
        messages.append({"role": "tool", "tool_call_id": call_id, "content": json.dumps(result)})

    for _ in range(turns):
        order, item, total = (
            f"A-{chance.randrange(10**5, 10**6)}",
            chance.choice(ITEMS),
            chance.randrange(900, 15000) / 100,
        )
        reply = chance.choice(REPLIES)
        messages.append(
            {"role": "user", "content": f"The {item} from order {order} is not for me. Can I get a refund?"}
        )
        call("order_get", order, {"order_id": order, "item": item, "total": total, "status": "delivered"})
        if "refund" in reply and chance.random() < 0.9:
            call("refund_create", order, {"ok": True, "amount": total})
        text = f"{chance.choice(OPENINGS)} {reply}".format(order=order, item=item, total=f"{total:.2f}")
        messages.append({"role": "assistant", "content": text})
    tools = [{"type": "function", "function": {"name": name, "description": text}} for name, text in TOOLS.items()]
    return {"messages": messages, "tools": tools}


def write_log(path: Path, conversations: int, turns: int = 1) -> Path:
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as log:
        log.writelines(json.dumps(conversation(chance, turns)) + "\n" for _ in range(conversations))
    return path


def write_transcript(path: Path, megabytes: float) -> Path:
    """One long session of Claude Code: each turn reads a file, edits it, runs the tests and reports."""
    chance, numbers = random.Random(1), count()
    words = "total price order line return self value items index result cache parse".split()

    def row(role: str, content: object, **more: object) -> str:
        number = next(numbers)
        ids = {"uuid": f"u{number}", "parentUuid": f"u{number - 1}" if number else None, "sessionId": "s"}
        message = {"role": role, "id": f"m{number}", "content": content}
        return json.dumps({"type": role, **ids, "message": message, **more}) + "\n"

    def step(name: str, arguments: dict, output: str) -> str:
        call_id = f"t{next(numbers)}"
        use = row("assistant", [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}])
        answer = [{"type": "tool_result", "tool_use_id": call_id, "content": output}]
        return use + row("user", answer, toolUseResult=output)

    with path.open("w", encoding="utf-8") as log:
        while log.tell() < megabytes * 1e6:
            name, tests = f"src/part_{chance.randrange(10**6)}.py", chance.randrange(20, 900)
            code = "\n".join(f"{line} " + " ".join(chance.choices(words, k=6)) for line in range(150))
            log.write(row("user", f"Please fix the rounding in {name}"))
            log.write(step("Read", {"file_path": name}, code))
            log.write(step("Edit", {"file_path": name, "old_string": "int(", "new_string": "round("}, "Updated."))
            log.write(step("Bash", {"command": "pytest -q"}, f"{tests} passed in 2.1s"))
            log.write(row("assistant", [{"type": "text", "text": f"I fixed `{name}`. All {tests} tests pass."}]))
    return path
