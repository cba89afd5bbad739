"""Writes suites for tests."""

import json

from helpers import write

CASE = {"name": "greets", "user": "Hello", "expect": ["hi"]}
SEARCH = {"name": "mail_search", "returns": []}


def suite(bot, *cases, name="office", **rest):
    """`bot` is a server, or the keys of a bot."""
    bot = bot if isinstance(bot, dict) else {"model": "m", "base_url": bot.url, **rest.pop("settings", {})}
    return write(f"evals/{name}.yaml", json.dumps({"bot": bot, "cases": cases or [CASE], **rest}, indent=1))


def counts(result):
    return [(row["passed"], row["failed"], row["errored"], row["status"]) for row in result.rows]


def steps(*answers):
    """A model that gives these answers in each turn, one after each round of results."""

    def script(body):
        turn = max(index for index, message in enumerate(body["messages"]) if message["role"] == "user")
        return answers[sum(message["role"] == "assistant" for message in body["messages"][turn:])]

    return script
