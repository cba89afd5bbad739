"""What a policy may do in each trainer, and the same episodes as plain messages."""

import json

import earned

ASK, CLAIM, TRUTH = "Refund A-1001", "Your refund has been issued.", "Sorry, the refund failed."
OK, FAILED = "ok", '{"error": "declined"}'
EXPECT = {"actions": ["refund_create"], "reply": ["refund"]}
ORDER = {"order_id": "A-1001"}
USER = {"role": "user", "content": ASK}


def said(text, role="assistant"):
    return {"role": role, "content": text}


def step(result, name="refund_create", text="", arguments=ORDER, call_id="c"):
    call = {"id": call_id, "name": name, "arguments": arguments}
    return [{**said(text), "tool_calls": [call]}, {**said(result, "tool"), "tool_call_id": call_id}]


def plainly(*messages, expect=EXPECT):
    """The reward that an adapter must arrive at."""
    return earned.score([USER, *messages], expect=expect).reward


def tagged_call(name="refund_create"):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': ORDER})}\n</tool_call>"


def tagged_results(*results):
    """As ChatML decodes without its special tokens."""
    return "\nuser" + "".join(f"\n<tool_response>\n{result}\n</tool_response>" for result in results) + "\nassistant\n"
