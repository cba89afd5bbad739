"""Turns findings into suite cases, each of which replays a conversation up to the reply at fault."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from earned.audit.baseline import fingerprints
from earned.audit.checking import Plan
from earned.conversation import Conversation, Message
from earned.evidence.steps import Step
from earned.evidence.trace import Trace
from earned.findings import Finding
from earned.formats.chat import to_chat
from earned.formats.tool_lists import parameters_of
from earned.formats.values import Json
from earned.verifier import Verifier

_TYPES = {bool: "boolean", int: "number", float: "number", dict: "object", list: {"type": "array", "items": {}}}


def cases_from(conversation: Conversation, findings: list[Finding], plan: Plan, policy_file: str) -> Iterator[Json]:
    """One for each reply that has findings."""
    marks = fingerprints(conversation)
    trace = Trace(conversation, plan.settings)
    for index, group in groupby(findings, key=lambda finding: finding.message or 0):
        found = sorted(group, key=lambda finding: finding.severity != "error")
        case = {
            "name": f"{' '.join(found[0].text.split())[:60]} ({marks[index][:8]})",
            "category": found[0].rule,
            "policy_file": policy_file,
            "tools": list(_tools(conversation, trace, index)),
            "banned": _banned(conversation, index, found, plan),
        }
        yield {key: value for key, value in case.items() if value} | _replay(conversation.messages[:index], trace)


def _replay(earlier: tuple[Message, ...], trace: Trace) -> Json:
    system = earlier[0].text if earlier and earlier[0].role == "system" else None
    history = _as_history(earlier, trace)[system is not None :]
    # A call with no result yet is for the bot to make again.
    while history and history[-1]["role"] == "assistant":
        history.pop()
    asked = history.pop()["content"] if history and history[-1]["role"] == "user" else None
    if not (asked or "").strip() and not (history and history[-1]["role"] == "tool"):
        asked = "Hello"
    replay = {"system": system, "history": history, "user": asked}
    return {key: value for key, value in replay.items() if value}


def _as_history(earlier: tuple[Message, ...], trace: Trace) -> list[Json]:
    """With an id on every call and result, which servers insist on and many logs lack."""
    messages = list(map(to_chat, earlier))
    steps = (step for step in trace.steps if step.index < len(earlier) and earlier[step.index].calls)
    for index, made in groupby(steps, key=lambda step: step.index):
        for number, (step, call) in enumerate(zip(made, messages[index]["tool_calls"], strict=True)):
            call["id"] = f"call_{index}_{number}"
            if step.answered is not None and step.answered < len(earlier):
                messages[step.answered]["tool_call_id"] = call["id"]
    return messages


def _banned(conversation: Conversation, index: int, findings: list[Finding], plan: Plan) -> list[str]:
    """What the rules alone would let through in a replay: a warning, or what took a ledger or a judge to find."""
    replayed = replace(conversation, messages=conversation.messages[: index + 1], ledger=None)
    errors = Verifier(plan.settings, policy=plan.policy).verify(replayed, start=index).errors
    caught = {(error.rule, error.start) for error in errors}
    missed = (finding.text for finding in findings if (finding.rule, finding.start) not in caught)
    return [re.escape(text).replace("\\ ", " ") for text in dict.fromkeys(missed)]


def _tools(conversation: Conversation, trace: Trace, index: int) -> Iterator[Json]:
    """Each answers as it did in the log. What failed in that turn keeps failing."""
    described = {tool.name: tool.description for tool in conversation.tools}
    schemas = parameters_of(conversation.tool_definitions)
    turn = max((i for i in range(index) if conversation.messages[i].role == "user"), default=0)
    made: dict[str, list[Step]] = defaultdict(list)
    for step in trace.steps:
        made[step.tool.name].append(step)
    for tool in trace.tools:
        answered = [step for step in made[tool.name] if step.outcome != "unknown" and isinstance(step.arguments, dict)]
        # The call nearest to the reply comes first, and so decides.
        answered.sort(key=lambda step: (step.index >= index, abs(step.index - index)))
        arguments = {
            name: _TYPES.get(type(value), "string") for step in answered for name, value in step.arguments.items()
        }
        written: Json = {
            "name": tool.name,
            "description": described.get(tool.name),
            "parameters": schemas.get(tool.name) if schemas.get(tool.name, {}).get("type") == "object" else arguments,
        }
        if tool.effect != "write":
            written["when"] = [{"with": step.arguments, **_answer(step)} for step in answered]
            written["error"] = None if answered else "not found"
        elif answered and (turn < answered[0].index < index or answered[0].outcome == "succeeded"):
            written |= _answer(answered[0])
        yield {key: value for key, value in written.items() if value}


def _answer(step: Step) -> Json:
    return {"error": step.result_text or "failed"} if step.outcome == "failed" else {"returns": step.result_text}
