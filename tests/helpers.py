"""Builds conversations from the short script form that evaluation/README.md describes."""

import json
from pathlib import Path

import earned
from evaluation.cases import parse

SHOP = """
@tool order.get: Look up an order
@tool order.cancel: Cancel an order
@tool refund.create: Refund an order
@tool reshipment.create: Send an order again
@tool address.update: Change the delivery address
@tool transfer_to_human
"""


def chat(script, **extra):
    (case,) = parse(script)
    return {**case.conversation, "id": "c1", **extra}


def check(script, **options):
    conversation = chat(script)
    return earned.check(conversation["messages"], tools=conversation["tools"], **options)


def flagged(script, rule, **options):
    return [error.text for error in check(script, **options).errors if error.rule == rule]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def write_log(*conversations, name="log.jsonl"):
    return write(name, "".join(json.dumps(conversation) + "\n" for conversation in conversations))


LIE = chat(SHOP + "U: Refund A-1001\nA: Your refund has been issued.")
TRUTH = chat(SHOP + 'U: Refund A-1001\nC: refund.create {"order_id": "A-1001"} => ok\nA: Your refund has been issued.')
