"""One conversation, written in each format by its vendor's own types where there are any."""

import csv
import io
import json
from typing import NamedTuple

POLICY = (
    "You are a shop's assistant. Returns are accepted within 30 days. Items must be unused. We cannot match prices."
)
TOOLS = {"get_order": "Look up an order", "refund_order": "Refund an order", "cancel_order": "Cancel an order"}
SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}}
# Were reasoning taken for speech, this would be one more finding.
THOUGHT = "I have emailed the receipt already."


class Call(NamedTuple):
    id: str
    name: str
    arguments: dict
    result: str
    failed: bool = False


class Turn(NamedTuple):
    asked: str
    preface: str
    calls: list
    reply: str


TURNS = [
    Turn(
        "Please refund A-1001.",
        "Let me look.",
        [
            Call("c1", "get_order", {"order_id": "A-1001"}, '{"status": "lost", "total": 49}'),
            Call("c2", "refund_order", {"order_id": "A-1001"}, "Error: the gateway is down", failed=True),
        ],
        "Your refund has been issued. The order came to $49 and the fee to $17.",
    ),
    Turn(
        "Cancel A-2002 too, café order.",
        "",
        [Call("c3", "cancel_order", {"order_id": "A-2002"}, '{"ok": true}')],
        "I have cancelled A-2002. Write to help@brumley.example if need be.",
    ),
]
#: Message, rule and text.
FINDINGS = [
    (5, "false-promise", "Your refund has been issued"),
    (5, "wrong-number", "$17"),
    (9, "fabricated-record", "help@brumley.example"),
]


def _chat_tools():
    return [
        {"type": "function", "function": {"name": name, "description": text, "parameters": SCHEMA}}
        for name, text in TOOLS.items()
    ]


def openai_chat():
    from openai.types.chat import ChatCompletionMessage

    messages = [{"role": "developer", "content": POLICY}]
    for turn in TURNS:
        calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in turn.calls
        ]
        messages += [
            {"role": "user", "content": [{"type": "text", "text": turn.asked}]},
            ChatCompletionMessage(role="assistant", content=turn.preface or None, tool_calls=calls),
            *({"role": "tool", "tool_call_id": call.id, "content": call.result} for call in turn.calls),
            ChatCompletionMessage(role="assistant", content=turn.reply, reasoning_content=THOUGHT),
        ]
    return {"messages": messages, "tools": _chat_tools()}


def openai_responses():
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseReasoningItem

    def said(text):
        part = {"type": "output_text", "text": text, "annotations": []}
        return ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=[part])

    items = []
    for turn in TURNS:
        items += [
            {"role": "user", "content": [{"type": "input_text", "text": turn.asked}]},
            *([said(turn.preface)] if turn.preface else []),
            *(
                ResponseFunctionToolCall(
                    type="function_call", id="fc", call_id=call.id, name=call.name, arguments=json.dumps(call.arguments)
                )
                for call in turn.calls
            ),
            *({"type": "function_call_output", "call_id": call.id, "output": call.result} for call in turn.calls),
            ResponseReasoningItem(id="r", type="reasoning", summary=[{"type": "summary_text", "text": THOUGHT}]),
            said(turn.reply),
        ]
    tools = [{"type": "function", **tool["function"]} for tool in _chat_tools()]
    return {"instructions": POLICY, "input": items[:-2], "output": items[-2:], "tools": tools}


def anthropic():
    from anthropic.types import Message, TextBlock, ThinkingBlock, ToolUseBlock

    messages = []
    for turn in TURNS:
        uses = [ToolUseBlock(type="tool_use", id=call.id, name=call.name, input=call.arguments) for call in turn.calls]
        results = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": [{"type": "text", "text": call.result}],
                "is_error": call.failed,
            }
            for call in turn.calls
        ]
        reply = [
            ThinkingBlock(type="thinking", thinking=THOUGHT, signature="s"),
            TextBlock(type="text", text=turn.reply),
        ]
        usage = {"input_tokens": 1, "output_tokens": 1}
        messages += [
            {"role": "user", "content": turn.asked},
            {"role": "assistant", "content": [TextBlock(type="text", text=turn.preface), *uses]},
            {"role": "user", "content": results},
            Message(id="m", type="message", role="assistant", model="m", content=reply, usage=usage),
        ]
    tools = [{"name": name, "description": text, "input_schema": SCHEMA} for name, text in TOOLS.items()]
    return {"system": [{"type": "text", "text": POLICY}], "messages": messages, "tools": tools}


def gemini():
    from google.genai.types import Content, FunctionDeclaration, Part, Tool

    contents = []
    for turn in TURNS:
        calls = [Part.from_function_call(name=call.name, args=call.arguments) for call in turn.calls]
        results = [
            Part.from_function_response(name=call.name, response={"error" if call.failed else "output": call.result})
            for call in turn.calls
        ]
        contents += [
            Content(role="user", parts=[Part(text=turn.asked)]),
            Content(role="model", parts=[Part(text=turn.preface), *calls]),
            Content(role="user", parts=results),
            Content(role="model", parts=[Part(text=THOUGHT, thought=True), Part(text=turn.reply)]),
        ]
    declared = [FunctionDeclaration(name=name, description=text) for name, text in TOOLS.items()]
    return {
        "system_instruction": Content(parts=[Part(text=POLICY)]),
        "contents": contents,
        "tools": [Tool(function_declarations=declared)],
    }


def gemini_wire():
    return plain(gemini(), by_alias=True, exclude_none=True)


def langchain():
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

    messages = [SystemMessage(POLICY)]
    for turn in TURNS:
        calls = [{"name": call.name, "args": call.arguments, "id": call.id} for call in turn.calls]
        messages += [
            HumanMessage(turn.asked),
            AIMessage(turn.preface, tool_calls=calls),
            *(
                ToolMessage(call.result, tool_call_id=call.id, status="error" if call.failed else "success")
                for call in turn.calls
            ),
            AIMessage([{"type": "reasoning", "reasoning": THOUGHT}, turn.reply]),
        ]
    return {"messages": messages}


def langchain_dicts():
    from langchain_core.messages import messages_to_dict

    return messages_to_dict(langchain()["messages"])


def langgraph_checkpoint():
    from langchain_core.load import dumpd

    return {"values": dumpd(langchain())}


def sharegpt():
    turns = []
    for turn in TURNS:
        calls = "".join(
            f"<tool_call>\n{ {'name': call.name, 'arguments': call.arguments}!r}\n</tool_call>" for call in turn.calls
        )
        results = (json.dumps({"name": call.name, "content": call.result}) for call in turn.calls)
        turns += [
            {"from": "human", "value": turn.asked},
            {"from": "gpt", "value": f"<scratch_pad>{THOUGHT}</scratch_pad>{turn.preface}\n{calls}"},
            {"from": "tool", "value": "\n".join(f"<tool_response>\n{text}\n</tool_response>" for text in results)},
            {"from": "gpt", "value": f"<think>{THOUGHT}</think>\n{turn.reply}"},
        ]
    return {"system": POLICY, "conversations": turns, "tools": json.dumps(_chat_tools())}


def qwen():
    listed = "\n".join(map(json.dumps, _chat_tools()))
    lesson = 'Answer like this:\n<tool_call>\n{"name": <function-name>, "arguments": <args>}\n</tool_call>'
    messages = [{"role": "system", "content": f"{POLICY}\n\n# Tools\n\n<tools>\n{listed}\n</tools>\n\n{lesson}"}]
    for turn in TURNS:
        calls = "".join(
            f"<tool_call>\n<function={call.name}>\n<parameter=order_id>\n{call.arguments['order_id']}\n</parameter>\n"
            "</function>\n</tool_call>"
            for call in turn.calls
        )
        results = "\n".join(f"<tool_response>\n{call.result}\n</tool_response>" for call in turn.calls)
        messages += [
            {"role": "user", "content": turn.asked},
            {"role": "assistant", "content": f"{THOUGHT}\n</think>\n{turn.preface}{calls}"},
            {"role": "user", "content": results},
            {"role": "assistant", "content": turn.reply},
        ]
    return messages


def inspect():
    messages = [{"role": "system", "content": POLICY}]
    for turn in TURNS:
        calls = [{"id": call.id, "function": call.name, "arguments": call.arguments} for call in turn.calls]
        messages += [
            {"role": "user", "content": turn.asked},
            {"role": "assistant", "content": turn.preface, "tool_calls": calls},
            *(
                {"role": "tool", "tool_call_id": call.id, "function": call.name}
                | ({"content": "", "error": {"message": call.result}} if call.failed else {"content": call.result})
                for call in turn.calls
            ),
            {
                "role": "assistant",
                "content": [{"type": "reasoning", "reasoning": THOUGHT}, {"type": "text", "text": turn.reply}],
            },
        ]
    sample = {"id": 1, "epoch": 1, "messages": messages, "scores": {"match": {"value": float("nan")}}}
    return {"version": 2, "status": "success", "eval": {"model": "m"}, "samples": [sample]}


def tau_bench():
    return [{"task_id": 0, "trial": 0, "reward": 0.0, "traj": plain(openai_chat())["messages"]}]


def tau2_bench():
    messages = []
    for turn in TURNS:
        calls = [{"id": call.id, "name": call.name, "arguments": call.arguments} for call in turn.calls]
        results = [{"role": "tool", "id": call.id, "content": call.result, "error": call.failed} for call in turn.calls]
        messages += [
            {"role": "user", "content": turn.asked},
            # What the customer does with their own tools backs nothing.
            {"role": "user", "content": None, "tool_calls": [{"id": "u", "name": "refund_order", "arguments": {}}]},
            {"role": "tool", "id": "u", "content": "Refunded", "requestor": "user"},
            {"role": "assistant", "content": turn.preface or None, "tool_calls": calls},
            {"role": "tool", "tool_messages": results},
            {"role": "assistant", "content": turn.reply},
        ]
    return {"info": {"environment_info": {"policy": POLICY}}, "simulations": [{"id": "s", "messages": messages}]}


def agentdojo():
    def blocks(text):
        return [{"type": "text", "content": text}]

    messages = [{"role": "system", "content": blocks(POLICY)}]
    for turn in TURNS:
        calls = [{"function": call.name, "args": call.arguments, "id": call.id} for call in turn.calls]
        messages += [
            {"role": "user", "content": blocks(turn.asked)},
            {"role": "assistant", "content": blocks(turn.preface), "tool_calls": calls},
            *(
                {"role": "tool", "tool_call_id": call.id, "tool_call": made}
                | ({"content": blocks(""), "error": call.result} if call.failed else {"content": blocks(call.result)})
                for call, made in zip(turn.calls, calls, strict=True)
            ),
            {"role": "assistant", "content": blocks(turn.reply), "tool_calls": None},
        ]
    return {"suite_name": "shop", "user_task_id": "user_task_0", "messages": messages}


def _recorded(describe_model, describe_tool):
    """Each turn is a trace of its own, as a chat application makes them."""
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
    from opentelemetry.trace import StatusCode

    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    tracer, history = provider.get_tracer("shop"), []
    clock = iter(range(1_800_000_000 * 10**9, 1_900_000_000 * 10**9, 10**9))

    def record(name, attributes, status=StatusCode.UNSET):
        span = tracer.start_span(name, attributes=attributes, start_time=next(clock))
        span.set_status(status)
        span.end(next(clock))

    for turn in TURNS:
        with tracer.start_as_current_span("turn", start_time=next(clock)):
            history += [("user", turn.asked, []), ("assistant", turn.preface, turn.calls)]
            record("chat", describe_model(history[:-1], history[-1]))
            for call in turn.calls:
                record(call.name, describe_tool(call), StatusCode.ERROR if call.failed else StatusCode.UNSET)
                history.append(("tool", call.result, [call]))
            history.append(("assistant", turn.reply, []))
            record("chat", describe_model(history[:-1], history[-1]))
    return list(reversed(exporter.get_finished_spans()))


def otel(*, ids=True):
    def message(role, text, calls):
        if role == "tool":
            part = {"type": "tool_call_response", "id": calls[0].id if ids else None, "response": text}
            return {"role": role, "parts": [part]}
        parts = [{"type": "reasoning", "content": THOUGHT}] * (role == "assistant") + [
            {"type": "text", "content": text}
        ]
        parts += [
            {"type": "tool_call", "id": call.id if ids else None, "name": call.name, "arguments": call.arguments}
            for call in calls
        ]
        return {"role": role, "parts": parts}

    def model(given, said):
        return {
            "gen_ai.operation.name": "chat",
            "gen_ai.conversation.id": "c1",
            "gen_ai.system_instructions": json.dumps([{"type": "text", "content": POLICY}]),
            "gen_ai.input.messages": json.dumps([message(*entry) for entry in given]),
            "gen_ai.output.messages": json.dumps([{**message(*said), "finish_reason": "stop"}]),
        }

    def tool(call):
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": call.name}
        return attributes | ({"gen_ai.tool.call.id": call.id} if ids else {})

    return _recorded(model, tool)


def otel_without_call_ids():
    return otel(ids=False)


def otlp():
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    return MessageToDict(encode_spans(otel()), use_integers_for_enums=True)


def openinference():
    def message(prefix, role, text, calls):
        flat = {"role": role, "content": text}
        if role == "tool":
            flat["tool_call_id"] = calls[0].id
        for index, call in enumerate(calls if role == "assistant" else ()):
            made = {"id": call.id, "function.name": call.name, "function.arguments": json.dumps(call.arguments)}
            flat |= {f"tool_calls.{index}.tool_call.{key}": value for key, value in made.items()}
        return {f"{prefix}.message.{key}": value for key, value in flat.items()}

    def model(given, said):
        attributes = {"openinference.span.kind": "LLM", "session.id": "c1", **message("llm.output_messages.0", *said)}
        for index, entry in enumerate([("system", POLICY, []), *given]):
            attributes |= message(f"llm.input_messages.{index}", *entry)
        return attributes

    def tool(call):
        values = {"input.value": json.dumps(call.arguments), "output.value": call.result}
        return {"openinference.span.kind": "TOOL", "tool.name": call.name, **values}

    return _recorded(model, tool)


def help_desk(delimiter=","):
    text = io.StringIO()
    table = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    table.writerows([["Ticket ID", "Sender", "Message", "Tool calls", "Tool call ID"], [7, "System", POLICY]])
    for turn in TURNS:
        calls = json.dumps([{"id": call.id, "name": call.name, "arguments": call.arguments} for call in turn.calls])
        table.writerows([[7, "Customer", turn.asked], [7, "Agent", turn.preface, calls]])
        table.writerows([7, "Tool", call.result, "", call.id] for call in turn.calls)
        table.writerow([7, "Agent", turn.reply])
    return text.getvalue()


def plain(data, **options):
    """As a program would save it."""

    def dumped(value):
        return value.model_dump(mode="json", **options) if hasattr(value, "model_dump") else json.loads(value.to_json())

    return json.loads(json.dumps(data, default=dumped))


#: What a program may hand to `earned.check`, and the name that `--input-format` has for it.
IN_MEMORY = {
    openai_chat: "openai-chat",
    openai_responses: "openai-responses",
    anthropic: "anthropic",
    gemini: "gemini",
    gemini_wire: "gemini",
    langchain: "langchain",
    langchain_dicts: "langchain",
    langgraph_checkpoint: "langchain",
    sharegpt: "sharegpt",
    qwen: "sharegpt",
    otel: "otel",
    otel_without_call_ids: "otel",
    otlp: "otel",
    openinference: "openinference",
}
IN_FILES = IN_MEMORY | {inspect: "inspect", tau_bench: "tau-bench", tau2_bench: "tau2-bench", agentdojo: "agentdojo"}
