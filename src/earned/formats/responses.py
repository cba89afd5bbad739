"""Items that stand beside messages: OpenAI Responses, and the steps of Gemini's Interactions."""

from __future__ import annotations

from msgspec.structs import replace

from earned.conversation import Message
from earned.formats.answers import with_answers
from earned.formats.chat import read_message
from earned.formats.parts import result_text, status_of
from earned.formats.transcript import Transcript, tool_call
from earned.formats.values import Json, as_text, first, listed

_SPEAKERS = {"user_input": "user", "model_output": "assistant"}
_SILENT = frozenset({"reasoning", "thought", "mcp_approval_request", "mcp_approval_response"})
_ELSEWHERE = frozenset({"compaction", "item_reference"})
# The provider runs these, and the item is call and result in one.
_HOSTED = frozenset(
    {"mcp_call", "web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call"}
)


def is_item(data: Json) -> bool:
    kind = as_text(data.get("type"))
    named = kind in _SPEAKERS or kind in _SILENT or kind in _ELSEWHERE or kind == "mcp_list_tools"
    return named or kind.endswith(("_call", "_call_output", "function_result"))


def read_item(item: Json, transcript: Transcript) -> None:
    kind = as_text(item.get("type"))
    if kind in _SPEAKERS:
        read_message({**item, "role": _SPEAKERS[kind]}, transcript)
    elif kind.endswith("_call"):
        _read_call(kind, item, transcript)
    elif kind.endswith(("_call_output", "_result")):
        body = result_text(first(item, "output", "result"))
        transcript.result(body, first(item, "call_id", "id"), item.get("name"), status_of(item))
    elif kind in _ELSEWHERE:
        transcript.note_gap()
    elif kind == "mcp_list_tools":
        transcript.tools += listed(item.get("tools"), "`tools`")
    elif kind not in _SILENT:
        transcript.skip(kind)


def _read_call(kind: str, item: Json, transcript: Transcript) -> None:
    name = item.get("name") or kind.removesuffix("_call")
    arguments = first(item, "arguments", "input", "action", "operation", "queries", "code")
    call, messages = tool_call(name, arguments, first(item, "call_id", "id")), transcript.messages
    if messages and messages[-1].role == "assistant":
        messages[-1] = with_answers(replace(messages[-1], calls=(*messages[-1].calls, call)))
    else:
        transcript.add(Message("assistant", calls=(call,)))
    body, status = first(item, "output", "results", "outputs") or item.get("error"), status_of(item)
    if kind in _HOSTED and (body is not None or status or item.get("status") == "completed"):
        hidden = body is None and kind != "mcp_call"
        transcript.result(body, call.id, name, status or ("hidden" if hidden else None))
