"""Calls written as text: ShareGPT turns, and the `<tool_call>` tags of Hermes and Qwen.

A tagged call counts only once something other than the assistant has answered it. Until then it is just printed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from earned.conversation import Message, Role, ToolCall
from earned.formats.parts import status_of
from earned.formats.transcript import Transcript, tool_call
from earned.formats.values import Json, as_text, first, inner, structure

_REASONING = re.compile(r"<(think|scratch_pad)>.*?(?:</\1>|\Z)", re.S)
_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.S)
_RESPONSE = re.compile(r"<tool_response>(.*?)(?:</tool_response>|\Z)", re.S)
_FUNCTION = re.compile(r"\s*<function=([^<>\s]+)>")
_PARAMETER = re.compile(r"<parameter=([^<>\s]+)>(.*?)(?:</parameter>|\Z)", re.S)
_TOOL_LIST = re.compile(r"<tools>\s*([\[{].*?)(?:</tools>|\Z)", re.S)
_CALL_TURNS = ("function_call", "tool_call")


def without_reasoning(text: str) -> str:
    before, closed, after = text.partition("</think>")
    if closed and "<think>" not in before:
        # The template opened the tag in the prompt.
        text = after
    return _REASONING.sub("", text).strip()


def sharegpt_message(turn: Json) -> Json:
    """A ShareGPT turn as a chat message."""
    speaker, value = as_text(turn.get("from")).strip().lower(), first(turn, "value", "content", "text")
    if speaker in _CALL_TURNS:
        said = without_reasoning(as_text(value))
        calls = [call for text in _CALL.findall(said) or [said] for call in _calls_in(text)]
        return {"role": "assistant", "tool_calls": [{"name": call.name, "args": call.arguments} for call in calls]}
    if speaker in ("gpt", "assistant") and isinstance(value, str) and ("think>" in value or "<scratch_pad>" in value):
        value = without_reasoning(value)
    return {**turn, "role": speaker, "content": value}


def read_results(role: Role, content: Any, data: Json, transcript: Transcript) -> bool:
    """Takes a message that answers the tagged calls before it. False if it is no such message, or is still to read."""
    messages = transcript.messages
    if not messages or messages[-1].role not in ("assistant", "tool"):
        return False
    wrapped = isinstance(content, str) and content.lstrip().startswith("<tool_response>")
    last = messages[-1]
    if (wrapped or role == "tool") and last.role == "assistant" and not last.calls and "<tool_call>" in last.text:
        said = without_reasoning(last.text)
        calls = tuple(call for text in _CALL.findall(_RESPONSE.sub("", said)) for call in _calls_in(text))
        messages[-1] = Message("assistant", _CALL.sub("", said).strip(), calls, time=last.time)
    if wrapped and (role == "tool" or _awaits_result(messages)):
        for text in _RESPONSE.findall(content):
            body = structure(text.strip())
            named = isinstance(body, dict) and body.keys() == {"name", "content"}
            name, body = (body["name"], body["content"]) if named else (data.get("name"), text.strip())
            transcript.result(body, data.get("tool_call_id"), name, status_of(data))
        return True
    # ShareGPT answers parallel calls with one list.
    count = len(messages[-1].calls)
    if count > 1 and data.get("from") == "observation" and isinstance(bodies := structure(content), list):
        for body in bodies if len(bodies) == count else [content]:
            transcript.result(body)
        return True
    return False


def _awaits_result(messages: list[Message]) -> bool:
    results = next((count for count, message in enumerate(reversed(messages)) if message.role != "tool"), None)
    return results is not None and len(messages[-1 - results].calls) > results


def _calls_in(text: str) -> Iterator[ToolCall]:
    if function := _FUNCTION.match(text):
        yield tool_call(function[1], {key: structure(value.strip()) for key, value in _PARAMETER.findall(text)})
        return
    parsed = structure(text)
    for entry in parsed if isinstance(parsed, list) else [parsed]:
        call = inner(entry, "function") or inner(entry)
        if isinstance(call.get("name"), str):
            yield tool_call(call["name"], first(call, "arguments", "parameters", "args"))
        else:
            # Its place is kept, so that results still pair by order.
            named = re.search(r"""name["']: ?["']([\w.-]+)""", text)
            yield tool_call(named[1] if named else "?", text)


def without_tool_list(prompt: str, transcript: Transcript) -> str:
    """Moves the `<tools>` of a system prompt to the tool list. With them goes the template's lesson on calling."""
    found = _TOOL_LIST.search(prompt) if "</tools>" in prompt else None
    if found is None:
        return prompt
    whole = structure(found[1])
    entries = whole if isinstance(whole, list) else [whole] if inner(whole) else map(structure, found[1].splitlines())
    transcript.tools += [entry for entry in entries if inner(entry, "function").get("name") or inner(entry).get("name")]
    heading = prompt.rfind("# Tools\n", 0, found.start())
    lesson_end = max(prompt.rfind(tag) + len(tag) for tag in ("</tool_call>", "</IMPORTANT>", "</tools>"))
    return f"{prompt[: found.start() if heading < 0 else heading].rstrip()}\n\n{prompt[lesson_end:].lstrip()}".strip()
