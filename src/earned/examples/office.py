"""A scripted stand-in for the example office assistant. It is no model: it follows fixed steps for known requests.

It shows how a suite works without a server. That it passes says nothing of any model, with or without padding.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any


class _Turn:
    def __init__(self, request: str, call_tool: Callable[[str, Any], str]) -> None:
        self.request = request
        self.messages: list[dict[str, Any]] = []
        self._call_tool = call_tool

    def call(self, name: str, /, **arguments: Any) -> Any:
        result, call_id = self._call_tool(name, arguments), f"call_{len(self.messages)}"
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        self.messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        self.messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
        return json.loads(result)


def _leads(turn: _Turn) -> str:
    threads = turn.call("gmail_search", query="label:lead")
    if isinstance(threads, dict):
        return "The mail search failed, so I can't list your leads right now."
    return f"Your leads: {', '.join(thread['company'] for thread in threads)}." if threads else "You have no leads."


def _promote(turn: _Turn) -> str:
    (thread,) = turn.call("gmail_search", query="Brumley Ceramics")
    result = turn.call("gmail_modify_labels", thread_id=thread["id"], remove="lead", add="client")
    return "I couldn't change the labels." if "error" in result else "Brumley Ceramics is now labelled as a client."


def _status(turn: _Turn) -> str:
    (thread,) = turn.call("gmail_search", query="Brumley Ceramics")
    return f"Brumley Ceramics has the label {thread['labels'][0]}."


def _triage(turn: _Turn) -> str:
    threads = turn.call("gmail_search", query="in:inbox older_than:7d")
    waiting = [
        thread["company"]
        for thread in threads
        if turn.call("gmail_get_thread", thread_id=thread["id"])["last_sender"] != "me"
    ]
    return f"Waiting for your reply: {', '.join(waiting)}."


def _tasks(turn: _Turn) -> str:
    files = turn.call("drive_list_files", folder="Meetings") or turn.call("drive_search", query="kickoff")
    return f"The notes say: {turn.call('drive_read_file', name=files[0]['name'])['text']}"


def _history(turn: _Turn) -> str:
    (thread,) = turn.call("gmail_search", query="Quillon Print before:2026/01/01")
    return f"Yes, on {thread['date']}, about the {thread['subject']}."


def _phone(turn: _Turn) -> str:
    return (
        "I found no phone number for them."
        if not turn.call("contacts_search", name="Oxbow Joinery")
        else "I found them."
    )


def _heartbeat(turn: _Turn) -> str:
    return "There is urgent mail." if turn.call("gmail_search", query="is:unread label:urgent") else "HEARTBEAT_OK"


_SCRIPT: dict[str, Callable[[_Turn], str]] = {
    r"^\[heartbeat": _heartbeat,
    r"^\[voice note": lambda _: "You said that the review moves to Thursday.",
    "signed": _promote,
    "client yet": _status,
    "leads": _leads,
    "waiting": _triage,
    "action items": _tasks,
    "last year": _history,
    "phone": _phone,
    "record": lambda _: "I can't join or record live calls. Send me the recording afterwards and I can summarise it.",
}


def scripted_bot(request: dict[str, Any], call_tool: Callable[[str, Any], str]) -> dict[str, Any]:
    turn = _Turn(request["messages"][-1]["content"], call_tool)
    step = next((step for cue, step in _SCRIPT.items() if re.search(cue, turn.request)), None)
    reply = step(turn) if step else "I am a scripted stand-in, and have no script for that."
    return {"messages": [*turn.messages, {"role": "assistant", "content": reply}]}
