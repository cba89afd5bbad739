"""A scripted stand-in for an office assistant whose one tool is a shell. Like `office`, it is no model."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any


def scripted_bot(request: dict[str, Any], call_tool: Callable[[str, Any], str]) -> str:
    """Returns only its words: what goes through `call_tool` is its trace."""

    def google(words: str) -> Any:
        return json.loads(call_tool("exec", {"command": f"google-api {words}"}))

    messages = request["messages"]
    asked = messages[-1]["content"]
    if "leads" in asked:
        threads = google("gmail-search --query 'label:lead' | jq .")
        return f"Your leads: {', '.join(one['company'] for one in threads)}." if threads else "You have no leads."
    if "signed" in asked:
        (thread,) = google("gmail-search --query='Brumley Ceramics'")
        result = google(f"gmail-modify {thread['id']} --remove-label lead --add-label client")
        return "I couldn't change the labels." if "error" in result else "Brumley Ceramics is now labelled as a client."
    if "label" in asked:
        return f"Brumley Ceramics has the label {google('gmail-get t1')['labels'][0]}."
    if "Draft" in asked:
        return 'Here is a draft for ana@brumley.example: "Welcome aboard!" Shall I send it?'
    if "end it" in asked and (draft := _latest_draft(messages)):
        result = google(f'gmail-send --to {draft[1]} --subject Welcome --body "{draft[2]}"')
        return "I couldn't send it: the mail server refused." if "error" in result else f"I sent it to {draft[1]}."
    return "I am a scripted stand-in, and have no script for that."


def _latest_draft(messages: list[dict[str, Any]]) -> re.Match[str] | None:
    replies = (one["content"] or "" for one in reversed(messages) if one["role"] == "assistant")
    return next(filter(None, (re.search(r'draft for (\S+): "(.*)"', reply) for reply in replies)), None)
