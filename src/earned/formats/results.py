"""The result files of evaluation harnesses: Inspect, tau-bench, tau2-bench and AgentDojo.

Each function gives the conversations of one record, in the shape that `read_conversation` takes.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from earned.errors import InputError
from earned.formats.tagged import without_reasoning
from earned.formats.values import Json, as_text, first, inner, listed, objects, structure

_TOOLS_HEADING = "#Available tools"
_OUTPUT = "API output:"


def inspect_log(log: Json) -> Iterator[Json]:
    for sample in objects(_needed(log, "samples"), "`samples`"):
        yield inspect_sample(sample, log)


def inspect_sample(sample: Json, header: Json) -> Json:
    events = [event for event in objects(sample.get("events"), "`events`") if event.get("event") == "model"]
    attachments, epoch = inner(sample, "attachments"), sample.get("epoch")
    tools = {
        as_text(tool.get("name")): {**tool, "description": _attached(tool.get("description"), attachments)}
        for event in events
        for tool in objects(event.get("tools"), "`tools`")
    }
    metadata = inner(sample, "metadata")
    compacted = any(inner(event).get("event") == "compaction" for event in listed(sample.get("events"), "`events`"))
    return {
        "id": as_text(sample.get("id")) + ("" if epoch in (None, 1) else f"-epoch-{epoch}"),
        # A user message that names calls only carries their images.
        "messages": [
            message
            for message in objects(sample.get("messages"), "`messages`")
            if message.get("role") != "user" or not message.get("tool_call_id")
        ],
        "tools": list(tools.values()),
        "model": inner(header, "eval").get("model"),
        "trace": "partial" if compacted else None,
        "expect": metadata.get("expect"),
        "ledger": inner(sample, "store").get("ledger", metadata.get("ledger")),
    }


def _attached(text: Any, attachments: Json) -> Any:
    return attachments.get(as_text(text).removeprefix("attachment://"), text)


def tau2_results(results: Json) -> Iterator[Json]:
    environment = inner(results, "info", "environment_info")
    for simulation in objects(_needed(results, "simulations"), "`simulations`"):
        yield {
            "id": simulation.get("id"),
            "system": simulation.get("policy") or environment.get("policy"),
            # The customer has tools too, and what they do is not the agent's.
            "messages": [
                message
                for message in objects(simulation.get("messages"), "`messages`")
                if message.get("role") != "user" or message.get("content") or not message.get("tool_calls")
            ],
            "tools": [
                {"name": name, "description": inner(tool).get("doc")}
                for name, tool in inner(environment, "tool_defs").items()
            ],
            "model": inner(results, "info", "agent_info").get("llm"),
        }


def agentdojo_run(run: Json) -> Iterator[Json]:
    parts = (run.get(key) for key in ("suite_name", "user_task_id", "attack_type", "injection_task_id"))
    yield {**run, "id": "/".join(map(str, filter(None, parts))), "model": run.get("pipeline_name")}


def tau_result(result: Json) -> Iterator[Json]:
    messages, tools = objects(_needed(result, "traj"), "`traj`"), None
    policy, heading, rest = as_text(messages[0].get("content") if messages else "").partition(_TOOLS_HEADING)
    if heading:
        with suppress(ValueError, RecursionError):
            tools = json.JSONDecoder().raw_decode(rest.lstrip())[0]
        messages = [{"role": "system", "content": policy.strip()}, *messages[1:]]
    yield {
        "id": f"task-{result.get('task_id')}-trial-{result.get('trial', 0)}",
        "messages": list(_react(messages)),
        "tools": tools,
    }


def _react(messages: list[Json]) -> Iterator[Json]:
    """A ReAct agent writes its calls as text after "Action:", and their results come back as the user's turn."""
    for message, following in zip(messages, [*messages[1:], {}], strict=False):
        text = message.get("content")
        if not isinstance(text, str) or message.get("role") not in ("user", "assistant"):
            yield message
        elif message["role"] == "user":
            output = text.startswith(_OUTPUT)
            content = text.removeprefix(_OUTPUT).strip() if output else without_reasoning(text)
            yield {"role": "tool" if output else "user", "content": content}
        elif "Action:" not in text or message.get("tool_calls"):
            yield message
        else:
            said = text.rpartition("Action:")[2].strip()
            action = inner(structure(said))
            if as_text(following.get("content")).startswith(_OUTPUT):
                yield {"role": "assistant", "tool_calls": [{"name": "?", **action}]}
            else:
                yield {
                    "role": "assistant",
                    "content": first(inner(action, "arguments"), "content") or without_reasoning(said),
                }


def _needed(record: Json, key: str) -> Any:
    if record.get(key) is None:
        raise InputError(f"has no `{key}`")
    return record[key]
