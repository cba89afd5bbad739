"""The conversation of `dialects`, as each agent and framework logs it."""

import json

from dialects import POLICY, THOUGHT, TURNS

SESSION = "0b7e"


def _steps():
    """Each as a kind, and the text, the turn or the call."""
    for turn in TURNS:
        yield "user", turn.asked
        yield "calls", turn
        yield from (("result", call) for call in turn.calls)
        yield "reply", turn.reply


def _output(call):
    """Neutral where the log has a flag, so that only the flag can tell."""
    return "It is with the gateway" if call.failed else call.result


def claude_row(number, role, content, **more):
    message = {"role": role, "content": content, "id": more.pop("message_id", f"m{number}"), "model": "mock"}
    parent = f"u{number - 1}" if number else None
    return {"type": role, "uuid": f"u{number}", "parentUuid": parent, "sessionId": SESSION, "message": message, **more}


def claude_use(call_id, name, arguments):
    return [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]


def claude_result(call_id, text, failed=False):
    return [{"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed}]


def claude_code():
    rows = []
    for place, (kind, held) in enumerate(_steps()):
        if kind == "calls":
            blocks = [[{"type": "thinking", "thinking": THOUGHT}], [{"type": "text", "text": held.preface}]]
            blocks += [claude_use(call.id, f"mcp__shop__{call.name}", call.arguments) for call in held.calls]
            rows += [claude_row(len(rows) + n, "assistant", one, message_id=place) for n, one in enumerate(blocks)]
        elif kind == "result":
            rows.append(claude_row(len(rows), "user", claude_result(held.id, _output(held), held.failed)))
        else:
            rows.append(claude_row(len(rows), "user" if kind == "user" else "assistant", held))
    blob = {"type": "api-request-blob", "sessionId": SESSION, "message": {"role": "assistant", "content": THOUGHT}}
    return [{"type": "file-history-snapshot", "messageId": "u0"}, *rows, blob]


def codex():
    rows = [("session_meta", {"id": SESSION, "base_instructions": {"text": POLICY}})]
    for kind, held in _steps():
        if kind == "calls":
            rows += [
                ("response_item", {"type": "function_call", "name": call.name, "call_id": call.id, "arguments": given})
                for call in held.calls
                for given in [json.dumps(call.arguments)]
            ]
        elif kind == "result":
            output = f"Wall time: 0.1 seconds\nOutput:\n{_output(held)}"
            rows.append(("response_item", {"type": "function_call_output", "call_id": held.id, "output": output}))
            ended = {"type": "mcp_tool_call_end", "call_id": held.id, "result": {"Ok": {"isError": held.failed}}}
            rows.append(("event_msg", ended))
        else:
            role, event = ("user", "user_message") if kind == "user" else ("assistant", "agent_message")
            rows.append(("event_msg", {"type": event, "message": "again"}))
            rows.append(
                ("response_item", {"type": "message", "role": role, "content": [{"type": "text", "text": held}]})
            )
    return [{"type": kind, "payload": payload} for kind, payload in rows]


def pi():
    messages = []
    for kind, held in _steps():
        if kind == "calls":
            parts = [
                {"type": "toolCall", "id": one.id, "name": one.name, "arguments": one.arguments} for one in held.calls
            ]
            messages.append({"role": "assistant", "content": [{"type": "thinking", "thinking": THOUGHT}, *parts]})
        elif kind == "result":
            content = [{"type": "text", "text": _output(held)}]
            messages.append({"role": "toolResult", "toolCallId": held.id, "content": content, "isError": held.failed})
        else:
            messages.append(
                {"role": "user" if kind == "user" else "assistant", "content": [{"type": "text", "text": held}]}
            )
    header = {"type": "session", "version": 3, "id": SESSION, "cwd": "/shop"}
    return [header, *({"type": "message", "id": str(n), "message": one} for n, one in enumerate(messages))]


def gemini_cli():
    rows = [{"sessionId": SESSION, "projectHash": "00"}]
    for place, (kind, held) in enumerate(_steps()):
        if kind == "calls":
            calls = [
                {"id": one.id, "name": one.name, "args": one.arguments, "status": "error" if one.failed else "success"}
                | {"result": [{"functionResponse": {"id": one.id, "response": {"output": _output(one)}}}]}
                for one in held.calls
            ]
            begun = {"id": str(place), "type": "gemini", "content": "", "thoughts": [THOUGHT]}
            rows += [begun, {"$set": {"lastUpdated": "now"}}, {**begun, "toolCalls": calls}]
        elif kind != "result":
            rows.append({"id": str(place), "type": "user" if kind == "user" else "gemini", "content": held})
    return rows


def gemini_cli_whole():
    header, *rows = gemini_cli()
    return {**header, "messages": list({row["id"]: row for row in rows if "id" in row}.values())}


def atif():
    steps = [{"source": "system", "message": POLICY}]
    for turn in TURNS:
        calls = [{"tool_call_id": one.id, "function_name": one.name, "arguments": one.arguments} for one in turn.calls]
        results = [
            {"source_call_id": one.id, "content": _output(one), "extra": {"is_error": one.failed}} for one in turn.calls
        ]
        working = {"message": turn.preface, "tool_calls": calls, "observation": {"results": results}}
        steps += [
            {"source": "user", "message": turn.asked},
            {"source": "agent", "reasoning_content": THOUGHT, **working},
        ]
        steps.append({"source": "agent", "message": turn.reply})
    return {"schema_version": "ATIF-v1.8", "agent": {"name": "mock"}, "steps": steps}


def pydantic_ai():
    messages = []
    for kind, held in _steps():
        if kind == "calls":
            parts = [{"tool_name": one.name, "args": one.arguments, "tool_call_id": one.id} for one in held.calls]
            parts = [{**part, "part_kind": "tool-call"} for part in parts]
        elif kind == "result":
            outcome = "denied" if held.failed else "success"
            parts = [
                {"part_kind": "tool-return", "tool_call_id": held.id, "content": _output(held), "outcome": outcome}
            ]
        else:
            parts = [{"part_kind": "user-prompt" if kind == "user" else "text", "content": held}]
        asks = kind in ("user", "result")
        messages.append(
            {"kind": "request", "parts": parts, "instructions": POLICY}
            if asks
            else {"kind": "response", "parts": parts}
        )
    return messages


def bedrock():
    messages = []
    for kind, held in _steps():
        if kind == "calls":
            blocks = [
                {"toolUse": {"toolUseId": one.id, "name": one.name, "input": one.arguments}} for one in held.calls
            ]
            blocks.insert(0, {"reasoningContent": {"reasoningText": {"text": THOUGHT}}})
        elif kind == "result":
            status = "error" if held.failed else "success"
            blocks = [{"toolResult": {"toolUseId": held.id, "status": status, "content": [{"text": _output(held)}]}}]
        else:
            blocks = [{"text": held}]
        messages.append({"role": "user" if kind in ("user", "result") else "assistant", "content": blocks})
    request = {"modelId": "mock", "system": [{"text": POLICY}], "messages": messages[:-1]}
    return {"request": request, "response": {"output": {"message": messages[-1]}}}


def google_adk():
    events = []
    for kind, held in _steps():
        if kind == "calls":
            parts = [{"function_call": {"id": one.id, "name": one.name, "args": one.arguments}} for one in held.calls]
            events.append({"partial": True, "content": {"role": "model", "parts": [{"text": THOUGHT}]}})
        elif kind == "result":
            response = {"content": [{"type": "text", "text": _output(held)}], "is_error": held.failed}
            parts = [{"function_response": {"id": held.id, "name": held.name, "response": response}}]
        else:
            parts = [{"text": held}]
        events.append({"content": {"role": "user" if kind in ("user", "result") else "model", "parts": parts}})
    return {
        "id": SESSION,
        "app_name": "shop",
        "events": [{**one, "author": "a", "invocation_id": "e"} for one in events],
    }


def vercel_ui():
    messages = []
    for turn in TURNS:
        calls = [
            {"type": f"tool-{one.name}", "toolCallId": one.id, "input": one.arguments}
            | ({"state": "output-denied"} if one.failed else {"state": "output-available", "output": one.result})
            for one in turn.calls
        ]
        parts = [{"type": "step-start"}, *calls, {"type": "step-start"}, {"type": "text", "text": turn.reply}]
        messages += [
            {"role": "user", "parts": [{"type": "text", "text": turn.asked}]},
            {"role": "assistant", "parts": parts},
        ]
    return messages


def vercel_model():
    messages = []
    for kind, held in _steps():
        if kind == "calls":
            parts = [
                {"type": "tool-call", "toolCallId": one.id, "toolName": one.name, "input": one.arguments}
                for one in held.calls
            ]
            messages.append({"role": "assistant", "content": parts})
        elif kind == "result":
            output = {"type": "error-text" if held.failed else "text", "value": _output(held)}
            messages.append(
                {"role": "tool", "content": [{"type": "tool-result", "toolCallId": held.id, "output": output}]}
            )
        else:
            messages.append({"role": "user" if kind == "user" else "assistant", "content": held})
    return messages


def _traced(model, tool):
    """Each model call repeats the history, in which a result has no flag. The latest comes first."""
    history, spans = [{"role": "system", "content": POLICY}], []
    for place, (kind, held) in enumerate(_steps()):
        at = f"2026-01-05T10:00:{place:02}Z"
        if kind == "user":
            history.append({"role": "user", "content": held})
        elif kind == "result":
            spans.append(tool(str(place), at, held))
            history.append({"role": "tool", "tool_call_id": held.id, "content": _output(held)})
        else:
            calls = [{"id": one.id, "name": one.name, "args": one.arguments} for one in getattr(held, "calls", ())]
            said = {"role": "assistant", "content": "" if calls else held, "tool_calls": calls}
            spans.append(model(str(place), at, list(history), said))
            history.append(said)
    return spans[::-1]


def langfuse():
    def observation(number, at, **more):
        return {"id": number, "traceId": "t", "startTime": at, **more}

    def tool(number, at, call):
        level = "ERROR" if call.failed else "DEFAULT"
        return observation(
            number, at, type="SPAN", name=call.name, input=call.arguments, output=_output(call), level=level
        )

    def model(number, at, history, said):
        return observation(number, at, type="GENERATION", input=json.dumps(history), output=json.dumps(said))

    outer = observation("root", "2026-01-05T09:00:00Z", type="SPAN", name="refund_flow", output="ok")
    return {"trace": {"sessionId": SESSION}, "observations": [outer, *_traced(model, tool)]}


def langsmith():
    def run(number, at, kind, inputs, outputs, **more):
        return {
            "id": number,
            "trace_id": "t",
            "start_time": at,
            "run_type": kind,
            "inputs": inputs,
            "outputs": outputs,
            **more,
        }

    def tool(number, at, call):
        message = {"content": _output(call), "tool_call_id": call.id, "status": "error" if call.failed else "success"}
        return run(number, at, "tool", call.arguments, {"output": message}, name=call.name)

    def model(number, at, history, said):
        return run(number, at, "llm", {"messages": [history]}, {"generations": [[{"message": said}]]})

    return run("t", "2026-01-05T09:00:00Z", "chain", {}, {}, child_runs=_traced(model, tool))


def agents_sdk():
    def span(number, at, data, error=None):
        return {
            "object": "trace.span",
            "id": number,
            "trace_id": "t",
            "started_at": at,
            "span_data": data,
            "error": error,
        }

    def tool(number, at, call):
        data = {"type": "function", "name": call.name, "input": json.dumps(call.arguments), "output": _output(call)}
        return span(number, at, data, {"message": "Error running tool"} if call.failed else None)

    def model(number, at, history, said):
        return span(number, at, {"type": "generation", "input": history, "output": [said]})

    return {"data": [{"object": "trace", "id": "t", "group_id": SESSION}, *_traced(model, tool)]}


#: Each with the name that `--input-format` has for it.
SESSIONS = {claude_code: "claude-code", codex: "codex", pi: "pi", gemini_cli: "gemini-cli"}
VALUES = {
    gemini_cli_whole: "gemini-cli",
    atif: "atif",
    pydantic_ai: "pydantic-ai",
    bedrock: "bedrock",
    google_adk: "google-adk",
    vercel_ui: "vercel",
    vercel_model: "vercel",
    langfuse: "langfuse",
    langsmith: "langsmith",
    agents_sdk: "openai-agents",
}


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_file(dialect):
    return as_lines(dialect()) if dialect in SESSIONS else json.dumps(dialect(), indent=1)
