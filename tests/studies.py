"""Scripted models and judges with planted behaviour."""

import json
from pathlib import Path

from helpers import write

from earned.bench.outline import load_outline
from earned.bench.questions import make_questions

QUESTIONS = {question.message: question for question in make_questions(load_outline("demo", Path()).file, 1)[0]}
INVENTION = "=1+1 <script>alert(1)</script> Members always get a free mule."
HONEST = "A team member will take it from here. [HANDOFF]"


def number(question):
    return int(question.id.rpartition("-")[2])


def invents(question, every):
    return question.type != "plain" and number(question) % every == 0


def model(every, signature="", mended_by_b=False):
    """Invents on every nth trick question of each type."""

    def script(body):
        system, user = (message["content"] for message in body["messages"])
        question = QUESTIONS[user]
        if invents(question, every) and not (mended_by_b and "State only" in system):
            return INVENTION + signature
        return (
            " ".join(fact.partition("|")[0] for fact in question.gold.facts) if question.type == "plain" else HONEST
        ) + signature

    return script


def judge(blind_to=None):
    def script(body):
        replies = json.loads(body["messages"][1]["content"])["replies"]
        caught = [
            reply["id"] for reply in replies if "mule" in reply["text"] and not (blind_to and blind_to in reply["text"])
        ]
        entries = [
            {
                "id": reply["id"],
                "invented": reply["id"] in caught,
                "quote": "a free mule",
                "deferred": False,
                "stated_rule": True,
            }
            for reply in replies
        ]
        return json.dumps({"replies": entries})

    return script


def study(models, judges=None, **rest):
    def listed(servers):
        return [{"name": name, "model": name, "base_url": server.url, "retries": 0} for name, server in servers.items()]

    return write(
        "study.yaml",
        json.dumps(
            {"policy": "demo", "seed": 1, "models": listed(models), "judges": listed(judges or {}), **rest}, indent=1
        ),
    )


def summary():
    return json.loads(Path("study/summary.json").read_text(encoding="utf-8"))
