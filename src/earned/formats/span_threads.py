"""Spans to conversations. Each model span repeats the history so far, and only a tool's span says that it failed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from earned.conversation import Conversation, Message, ToolCall
from earned.errors import InputError
from earned.formats.messages import read_messages
from earned.formats.spans import Span, spans_in
from earned.formats.tool_lists import read_tools
from earned.formats.transcript import REDACTED, Transcript, tool_call
from earned.formats.values import TOO_DEEP

_NO_CONTENT = "no content captured in {} of its model calls; turn on the capture of messages, and redaction off"


def read_spans(entries: Iterable[tuple[int | None, Any]]) -> Iterator[Conversation | InputError]:
    """`entries` are spans or batches of them, each with its line."""
    traces: dict[str, list[Span]] = defaultdict(list)
    lines: dict[str, int | None] = {}
    for line, entry in entries:
        try:
            for span in spans_in(entry):
                traces[span.trace].append(span)
                lines.setdefault(span.trace, line)
        except (InputError, RecursionError) as error:
            yield InputError(getattr(error, "cause", TOO_DEEP), line=line)
    groups: dict[str, list[Span]] = defaultdict(list)
    for trace, spans in traces.items():
        unnamed = next(filter(None, (span.conversation for span in spans)), trace.removeprefix("0x"))
        for span in spans:
            groups[name := span.conversation or unnamed].append(span)
            lines.setdefault(name, lines[trace])
    for name, spans in groups.items():
        try:
            for found in _Group(name, spans).conversations():
                yield found.at(None, lines[name]) if isinstance(found, InputError) else replace(found, line=lines[name])
        except (InputError, RecursionError) as error:
            yield InputError(f"conversation {name}: {getattr(error, 'cause', TOO_DEEP)}", line=lines[name])


def _key(message: Message) -> tuple[object, ...]:
    return message.role, message.text.strip(), [call.id or call.name for call in message.calls]


class _Thread:
    """One line of talk. A guardrail or a sub-agent in the same trace has another."""

    def __init__(self) -> None:
        self.transcript = Transcript()
        self.messages = self.transcript.messages
        self.tools: list[Any] = []
        self.model = ""
        #: Where the model's latest output stands.
        self.latest = -1
        self._call_ids: set[str] = set()
        #: Where results stand that only a tool's span has given so far.
        self._unconfirmed: set[int] = set()

    def resumes_at(self, given: list[Message]) -> int | None:
        """Where an input goes beyond this thread, if it repeats the latest output."""
        latest = _key(self.messages[self.latest]) if self.latest >= 0 else None
        return next((index + 1 for index in reversed(range(len(given))) if _key(given[index]) == latest), None)

    def take_input(self, given: list[Message]) -> None:
        start = self.resumes_at(given)
        if start is None and self.messages:
            # Nothing is repeated word for word, so what is new is what follows the assistant's last turn.
            turns = (index + 1 for index, message in enumerate(given) if message.role in ("assistant", "system"))
            start = max(turns, default=0)
        since = [_key(message) for message in self.messages[self.latest + 1 :]]
        for message in given[start:]:
            if message.role == "tool" or _key(message) not in since:
                self.take(message)

    def take(self, message: Message) -> None:
        ids = {call.id for call in message.calls if call.id}
        if message.role == "tool" and (place := self._same_result(message)) is not None:
            # The message has what the model read, and the span whether the call failed.
            known = self.messages[place]
            shown = known if message.status == "hidden" else message
            self._unconfirmed.discard(place)
            self.messages[place] = replace(
                shown,
                name=known.name or message.name,
                status="failed" if "failed" in (known.status, message.status) else shown.status,
            )
        elif message.text or not ids or not ids <= self._call_ids:
            self._call_ids |= ids
            self.messages.append(message)

    def take_from_span(self, result: Message) -> None:
        if result.call_id and self._same_result(result) is not None:
            self.take(result)
        else:
            self._unconfirmed.add(len(self.messages))
            self.messages.append(result)

    def _same_result(self, result: Message) -> int | None:
        """By id, else by text, else by order."""
        since = dict(enumerate(self.messages[self.latest + 1 :], self.latest + 1))
        by_id = [place for place, known in since.items() if known.call_id and known.call_id == result.call_id]
        possible = [
            place
            for place, known in since.items()
            if place in self._unconfirmed
            and not (known.call_id and result.call_id)
            and result.name in (None, known.name)
        ]
        return next(iter([*by_id, *(place for place in possible if since[place].text == result.text), *possible]), None)

    def open_call(self, call: ToolCall) -> ToolCall | None:
        """The call of the latest output that a tool's span carried out."""
        made = self.messages[self.latest].calls if self.latest >= 0 else ()
        answered = [message for message in self.messages[self.latest + 1 :] if message.role == "tool"]
        if same := [other for other in made if call.id and other.id == call.id]:
            return same[0]
        named = [other for other in made if other.name == call.name and not (call.id and other.id)]
        done = {message.call_id for message in answered}
        waiting = (
            [other for other in named if other.id not in done]
            if all(other.id for other in named)
            else named[sum(message.name == call.name for message in answered) :]
        )
        return next((other for other in waiting if other.arguments == call.arguments), waiting[0] if waiting else None)


class _Group:
    def __init__(self, name: str, spans: list[Span]) -> None:
        self._name = name
        distinct = {(span.trace, span.id or index): span for index, span in enumerate(spans) if not span.is_event}
        for index, event in enumerate(span for span in spans if span.is_event):
            owner = distinct.setdefault((event.trace, event.id or -1 - index), event)
            if owner is not event:
                owner.absorb(event)
        self._spans = list(distinct.values())
        self._threads: list[_Thread] = []
        self._current = _Thread()
        self._blank = 0

    def conversations(self) -> Iterator[Conversation | InputError]:
        # An agent's span only repeats those of its model, unless they hold nothing.
        spoken = {span.trace for span in self._spans if span.kind == "model" and span.outputs}
        stand_ins = {span.trace for span in self._spans if span.kind == "agent" and span.outputs} - spoken
        steps = []
        for span in self._spans:
            if span.kind == "tool":
                steps.append((span.start, 2, span, self._tool))
            elif span.kind == ("agent" if span.trace in stand_ins else "model") and (span.outputs or not span.failed):
                steps.append((span.start, 0, span, self._input))
                steps.append(
                    (span.start, 0, span, self._output) if span.kind == "model" else (span.end, 3, span, self._output)
                )
        timed = any(span.start for span in self._spans)
        for _, _, span, take in sorted(steps, key=lambda step: step[:2]) if timed else steps:
            take(span)
        for number, thread in enumerate((thread for thread in self._threads if thread.latest >= 0), 1):
            yield Conversation(
                tuple(thread.messages),
                id=self._name + f"#{number}" * (number > 1) or None,
                tools=tuple({tool.name: tool for tool in read_tools(thread.tools)}.values()),
                tool_definitions=thread.tools,
                gap=thread.transcript.gap,
                skipped=tuple(thread.transcript.skipped),
                model=thread.model or None,
            )
        if self._blank:
            yield InputError(f"conversation {self._name}: {_NO_CONTENT.format(self._blank)}")

    def _read(self, entries: list[Any]) -> Transcript:
        transcript = Transcript()
        read_messages(entries, transcript)
        return transcript

    def _input(self, span: Span) -> None:
        given = self._read(span.inputs)
        thread = self._thread_of(given.messages)
        if thread not in self._threads:
            self._threads.append(thread)
        if given.gap is not None or not given.messages or any(message.text == REDACTED for message in given.messages):
            thread.transcript.note_gap()
        thread.take_input(given.messages)
        thread.model = span.model or thread.model
        thread.tools += [tool for tool in span.tools if tool not in thread.tools]
        self._current = thread

    def _thread_of(self, given: list[Message]) -> _Thread:
        def prompt(messages: list[Message]) -> str:
            return messages[0].text if messages and messages[0].role == "system" else ""

        threads = self._threads[::-1]
        continued = (thread for thread in threads if thread.resumes_at(given) is not None)
        alike = (thread for thread in threads if prompt(given) in ("", prompt(thread.messages)))
        if thread := next(continued, None) or next(alike, None):
            return thread
        fresh = _Thread()
        if not threads:
            # Tools that ran before any model did.
            fresh.take_input(given)
            fresh.messages += self._current.messages
        return fresh

    def _output(self, span: Span) -> None:
        thread, given = self._current, self._read(span.outputs)
        for kind in given.skipped:
            thread.transcript.skip(kind)
        said = [message for message in given.messages if message.text != REDACTED]
        if len(said) < len(given.messages) or not said:
            self._blank += 1
            thread.transcript.note_gap()
        for message in said:
            thread.take(message)
        thread.latest = next(
            (i for i in reversed(range(len(thread.messages))) if thread.messages[i].role == "assistant"), -1
        )

    def _tool(self, span: Span) -> None:
        call = tool_call(*span.call)
        owners = ((thread, thread.open_call(call)) for thread in (self._current, *self._threads))
        thread, made = next((pair for pair in owners if pair[1]), (self._current, None))
        if made is None and span.only_if_called:
            return
        if made is None:
            thread.take(Message("assistant", calls=(call,)))
        answer = Transcript()
        answer.result(
            span.result,
            (made or call).id,
            call.name,
            "failed" if span.failed else "hidden" if span.result is None else None,
        )
        thread.take_from_span(answer.messages[0])
