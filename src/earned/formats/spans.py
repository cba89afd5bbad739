"""One span of OpenTelemetry GenAI or OpenInference, from OTLP JSON, an SDK's exporter or a Phoenix table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from earned.caching import lazy
from earned.formats.dialects import TRACES, shape_of
from earned.formats.parts import result_text
from earned.formats.times import time_if_any
from earned.formats.transcript import REDACTED
from earned.formats.values import Json, as_text, first, inner, listed, objects, structure

_BATCHES = {"resourceSpans": ("scopeSpans", "spans"), "resourceLogs": ("scopeLogs", "logRecords")}
_MODEL_CALLS = ("chat", "generate_content", "text_completion", "llm")
_OLD_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


def holds_spans(entry: Any) -> bool:
    data = inner(entry)
    if "messages" in data or "role" in data:
        return False
    if shape_of(data, TRACES):
        return True
    return (
        not data.keys().isdisjoint((*_BATCHES, "resource_spans", "spans", "context.trace_id", "traceId"))
        or ("attributes" in data and not data.keys().isdisjoint(("context", "trace_id", "name")))
        or any(str(key).startswith(("gen_ai.", "openinference.")) for key in data)
    )


def spans_in(entry: Any) -> Iterator[Span]:
    data = inner(entry)
    if shape := shape_of(data, TRACES):
        yield from map(Span, shape.read(data))
        return
    batches = [(_either(data, key), *levels) for key, levels in _BATCHES.items() if _either(data, key) is not None]
    for resources, scope_key, span_key in batches:
        for resource in objects(resources, "a batch of spans"):
            for scope in objects(_either(resource, scope_key), f"`{scope_key}`"):
                yield from map(Span, objects(_either(scope, span_key), f"`{span_key}`"))
    if not batches:
        yield from map(Span, objects(data["spans"], "`spans`") if "spans" in data else [data])


def _either(data: Json, camel: str) -> Any:
    return first(data, camel, "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in camel))


def _value(wrapped: Any) -> Any:
    """OTLP's typed values as plain ones."""
    if isinstance(wrapped, list):
        return {as_text(inner(pair).get("key")): _value(inner(pair, "value")) for pair in wrapped}
    data = inner(wrapped)
    if (array := _either(data, "arrayValue")) is not None:
        return [_value(inner(item)) for item in listed(inner(array).get("values"), "`values`")]
    if (pairs := _either(data, "kvlistValue")) is not None:
        return _value(list(listed(inner(pairs).get("values"), "`values`")))
    if (whole := _either(data, "intValue")) is not None:
        return int(whole) if str(whole).removeprefix("-").isdecimal() and len(str(whole)) < 30 else whole
    return next(iter(data.values()), None)


def _attributes(holder: Json) -> Json:
    held = structure(holder.get("attributes"))
    return _value(held) if isinstance(held, list) else inner(held)


def _tree(value: Any) -> Any:
    """Dotted keys as nested objects, and objects keyed by number as lists."""
    if isinstance(value, list):
        return list(map(_tree, value))
    if not isinstance(value, dict):
        return value
    grouped: Json = {}
    for key, held in value.items():
        head, dot, rest = str(key).partition(".")
        if dot or isinstance(held, dict):
            grouped[head] = inner(grouped.get(head)) | ({rest: held} if dot else held)
        else:
            grouped.setdefault(head, held)
    if grouped and all(key.isdecimal() and len(key) < 9 for key in grouped):
        return [_tree(grouped[key]) for key in sorted(grouped, key=int)]
    return {key: _tree(held) for key, held in grouped.items()}


class Span:
    def __init__(self, data: Json) -> None:
        context = inner(data, "context")
        self.trace = as_text(first(data, "traceId", "trace_id", "context.trace_id") or context.get("trace_id")).lower()
        self.id = as_text(first(data, "spanId", "span_id", "context.span_id") or context.get("span_id")).lower()
        self.start = _moment(_either(data, "startTimeUnixNano") or first(data, "start_time", "timeUnixNano"))
        self.end = _moment(_either(data, "endTimeUnixNano") or data.get("end_time")) or self.start
        self._events = [
            (as_text(event.get("name")), _attributes(event)) for event in objects(data.get("events"), "`events`")
        ]
        flat = {str(key).removeprefix("attributes."): value for key, value in data.items() if "." in str(key)}
        self._flat = flat | _attributes(data)
        #: A log record, which may carry the content of the span that has the same id.
        self.is_event = first(data, "body", "eventName", "timeUnixNano") is not None
        if self.is_event:
            body = _value(inner(data, "body"))
            self._events.append(
                (as_text(data.get("eventName") or self._flat.get("event.name")), self._flat | inner(body))
            )
        self._status = as_text(first(inner(data, "status"), "code", "status_code") or data.get("status_code"))
        self._complaint = first(inner(data, "status"), "message", "description") or data.get("status_message")
        self._kind = data.get("span_kind")
        #: It is a tool's span only if a model has asked for a tool of its name.
        self.only_if_called = bool(data.get("only_if_called"))
        self._name = as_text(data.get("name"))
        self._nested = _tree({key: value for key, value in self._flat.items() if not key.startswith("gen_ai.tool.")})
        self._take_details()

    def absorb(self, event: Span) -> None:
        self._events += event._events
        self._take_details()

    def _take_details(self) -> None:
        for name, attributes in self._events:
            if name == "gen_ai.client.inference.operation.details":
                self._flat = self._flat | attributes

    def get(self, *names: str) -> Any:
        for name in names:
            *path, last = name.split(".")
            if (value := self._flat.get(name, inner(self._nested, *path).get(last))) is not None:
                return value
        return None

    @property
    def kind(self) -> Literal["model", "agent", "tool", "other"]:
        name = as_text(self.get("openinference.span.kind", "gen_ai.operation.name") or self._kind).lower()
        if name in ("tool", "execute_tool") or self.get("gen_ai.tool.name"):
            return "tool"
        if name == "invoke_agent":
            return "agent"
        return (
            "model"
            if name in _MODEL_CALLS or (not name and (self.outputs or self.get("gen_ai.request.model")))
            else "other"
        )

    @property
    def failed(self) -> bool:
        flagged = self._status == "2" or "ERROR" in self._status.upper() or bool(self.get("error.type"))
        return flagged or self._tool_message.get("status") == "error"

    @lazy
    def _tool_message(self) -> Json:
        """LangChain gives a tool's output as a whole message, and says only there that it handled an error."""
        body = inner(structure(self.get("gen_ai.tool.call.result", "output.value")))
        message = inner(body, "data") or inner(body, "kwargs") or body
        return message if "tool_call_id" in message and "content" in message else {}

    @property
    def conversation(self) -> str:
        return as_text(self.get("gen_ai.conversation.id", "session.id"))

    @property
    def model(self) -> str:
        return as_text(self.get("gen_ai.request.model", "gen_ai.response.model", "llm.model_name"))

    @property
    def tools(self) -> list[Any]:
        offered = [
            inner(tool, "tool").get("json_schema")
            for tool in listed(inner(self._nested, "llm").get("tools"), "`llm.tools`")
        ]
        return [*listed(self.get("gen_ai.tool.definitions"), "`gen_ai.tool.definitions`"), *filter(None, offered)]

    @property
    def inputs(self) -> list[Any]:
        instructions = structure(self.get("gen_ai.system_instructions"))
        old = [{"role": _OLD_EVENTS[name], **attributes} for name, attributes in self._events if name in _OLD_EVENTS]
        messages = self._messages("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt") or old
        return [{"role": "system", "content": instructions}] * bool(instructions) + messages

    @property
    def outputs(self) -> list[Any]:
        old = [
            {"role": "assistant", **inner(structure(attributes.get("message")))}
            for name, attributes in self._events
            if name == "gen_ai.choice" and attributes.get("message")
        ]
        messages = self._messages("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion") or old
        # Each that has a finish reason is a choice, and choices are alternatives.
        return messages[:1] if all("finish_reason" in message for message in messages) else messages

    def _messages(self, *names: str) -> list[Json]:
        for name in names:
            if (held := self.get(name)) and held != REDACTED:
                found = objects(held, f"`{name}` (was it cut short?)")
                return [_from_openinference(entry) if name.startswith("llm.") else entry for entry in found]
        return []

    @property
    def call(self) -> tuple[str, Any, Any]:
        """Of a tool span: the name, the arguments and the id."""
        name = as_text(self.get("gen_ai.tool.name", "tool.name")) or self._name.removeprefix("execute_tool ")
        arguments = self.get("gen_ai.tool.call.arguments", "input.value", "tool_arguments")
        return (
            name,
            arguments,
            self.get("gen_ai.tool.call.id", "tool.id", "tool_call.id") or self._tool_message.get("tool_call_id"),
        )

    @property
    def result(self) -> Any:
        """None where it was not captured."""
        if self._tool_message:
            return result_text(self._tool_message["content"])
        body = self.get("gen_ai.tool.call.result", "output.value", "tool_response")
        return (self._complaint or self.get("error.type") or "error") if body is None and self.failed else body


def _moment(value: Any) -> float:
    if type(value) is int or as_text(value)[:30].isdecimal():
        return float(str(value)[:30])
    moment = time_if_any(value)
    return moment.timestamp() * 1e9 if moment else 0


def _from_openinference(entry: Json) -> Json:
    message = inner(_tree(entry), "message")
    parts = [inner(part, "message_content") for part in listed(message.get("contents"), "`message.contents`")]
    legacy = {"name": message.get("function_call_name"), "arguments": message.get("function_call_arguments_json")}
    return {
        **message,
        # A part of the type `tool_use` repeats one of the calls.
        "content": [part for part in parts if part and part.get("type") != "tool_use"] or message.get("content"),
        "tool_calls": [inner(call, "tool_call") for call in listed(message.get("tool_calls"), "`message.tool_calls`")],
        "function_call": legacy if legacy["name"] else None,
    }
