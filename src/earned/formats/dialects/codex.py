"""Codex's rollouts. An output has no flag of its own: the events around it tell how the call went."""

from __future__ import annotations

import re
from typing import Any

from earned.formats.dialects.chatting import GAP, LINE, Rows, call, context, result, said, text_in
from earned.formats.values import Json, as_text, first, inner, structure

_NOT_THE_USER = ("<environment_context>", "# AGENTS.md instructions", "<user_instructions>", "<subagent_", "<turn_")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.M)
_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.M)
_HEADER = re.compile(r"\A(?:(?:Chunk ID|Wall time|Original token count|Command):? .*\n)*(?:Output:\n)?")


def is_header(row: Json) -> bool:
    return row.get("type") == "session_meta" and "payload" in row


def read(rows: Rows, file: str) -> Json:
    rollout = _Rollout()
    for line, row in rows:
        rollout.take(as_text(row.get("type")), inner(row, "payload"), line, row.get("timestamp"))
    return rollout.record


class _Rollout:
    def __init__(self) -> None:
        self._messages: list[Json] = []
        self.record: Json = {"messages": self._messages}
        self._calls: dict[str, Json] = {}
        self._results: dict[str, Json] = {}
        self._failed: set[str] = set()
        #: The call that began each process that is still running.
        self._processes: dict[str, Json] = {}
        #: Calls that are scripts, whose actions are logged one by one.
        self._scripts: set[str] = set()
        self._logs_actions = False

    def take(self, kind: str, payload: Json, line: int, time: Any) -> None:
        if kind == "session_meta":
            self.record.setdefault("id", payload.get("id"))
            self.record["system"] = inner(payload, "base_instructions").get("text") or payload.get("instructions")
            self._logs_actions = payload.get("history_mode") == "paginated"
        elif kind == "turn_context":
            self.record["model"] = payload.get("model")
        elif kind == "event_msg":
            self._take_event(payload, line)
        elif kind == "response_item":
            self._take_item(payload, line, time)
        elif kind == "compacted":
            summary = as_text(payload.get("message")) + as_text(payload.get("replacement_history"))
            last = self._messages[-1] if self._messages else {}
            words = text_in(last.get("content")) if last.get("role") == "assistant" else ""
            if words and as_text([words[:200]])[2:-2] in as_text([summary, as_text([summary])]) + summary:
                self._messages.pop()

    def _take_item(self, item: Json, line: int, time: Any) -> None:
        kind, call_id = as_text(item.get("type")), as_text(item.get("call_id"))
        if kind == "message":
            text = text_in(item.get("content"))
            if item.get("role") == "user" and text.lstrip().startswith(_NOT_THE_USER):
                self._messages.append(context(text, line))
            elif not text.lstrip().startswith("<hook_prompt"):
                self._messages.append(said(as_text(item.get("role")), item.get("content"), line=line, time=time))
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            self._take_call(item, call_id, line)
        elif kind.endswith("_call_output"):
            self._take_output(_HEADER.sub("", text_in(item.get("output"))), call_id, line)
        elif kind.endswith("_call"):
            self._messages.append({**item, LINE: line})

    def _take_call(self, item: Json, call_id: str, line: int) -> None:
        name = as_text(item.get("name")) or "shell"
        given = structure(first(item, "arguments", "input", "action"))
        if name == "exec" and isinstance(given, str) and self._logs_actions:
            self._scripts.add(call_id)
            return
        if name == "apply_patch" and isinstance(given, str):
            given = {"path": _PATCHED.findall(given), "patch": given}
        # To poll a process is to go on with the command that began it.
        began = self._processes.get(as_text(inner(given).get("session_id"))) if name == "write_stdin" else None
        spaced = "__".join(filter(None, [as_text(item.get("namespace")).rstrip("_"), name]))
        self._call({**began, "id": call_id} if began else call(spaced, given, call_id), line)

    def _call(self, made: Json, line: int) -> None:
        self._calls[made["id"]] = made
        if self._messages and self._messages[-1].get("role") == "assistant":
            self._messages[-1]["tool_calls"].append(made)
        else:
            self._messages.append(said("assistant", None, [made], line))

    def _take_output(self, text: str, call_id: str, line: int) -> None:
        if call_id in self._scripts:
            self._messages.append(context(text, line))
            return
        made, body = self._calls.get(call_id, {}), inner(structure(text))
        failed = call_id in self._failed or inner(body, "metadata").get("exit_code")
        answer = self._results[call_id] = result(text, call_id, failed=failed, line=line)
        if running := _RUNNING.search(text[:300]):
            answer["status"], self._processes[running[1]] = "running", made
        self._messages.append(answer)
        if made.get("name") == "spawn_agent":
            self._messages.append(GAP)

    def _take_event(self, event: Json, line: int) -> None:
        item = inner(event, "item") if event.get("type") == "item_completed" else {}
        outcome = inner(event, "result")
        call_id = as_text(event.get("call_id") or item.get("id"))
        failed = (
            item.get("status") in ("failed", "declined")
            or "Err" in outcome
            or inner(outcome, "Ok").get("isError")
            or inner(item, "result").get("isError")
            or event.get("success") is False
            or first(event, "exit_code")
            or item.get("exit_code")
        )
        if call_id not in self._calls and (action := _action(item)):
            self._call(call(*action[:2], call_id), line)
            self._messages.append(result(action[2], call_id, failed=failed, line=line))
        elif failed:
            self._failed.add(call_id)
            if call_id in self._results:
                self._results[call_id]["status"] = "failed"


def _action(item: Json) -> tuple[str, Any, Any] | None:
    """The name, the arguments and the output of what a script did."""
    match item.get("type"):
        case "McpToolCall":
            output = inner(item, "result").get("content") or item.get("error")
            return f"mcp__{item.get('server')}__{item.get('tool')}", item.get("arguments"), output
        case "CommandExecution":
            return "shell", {"command": item.get("command")}, first(item, "aggregated_output", "stdout")
        case "FileChange":
            return "apply_patch", {"path": list(inner(item, "changes")), "patch": as_text(item.get("changes"))}, ""
    return None
