"""An Inspect sample as an episode: where the model's own turns begin, with what it submitted as its reply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from earned.config.expect import spelled_out
from earned.evidence.bodies import leaves
from earned.formats.values import Json, as_text, first, inner, objects
from earned.language.speech import without_reasoning
from earned.reward import read_expect


class _Call(NamedTuple):
    #: The place of the message that made it, and of the one that holds its result.
    made: int
    answered: int | None
    given: Json
    result: str | None

    @property
    def name(self) -> str:
        return as_text(first(self.given, "function", "name"))

    @property
    def answer(self) -> str | None:
        """What it submits, if it is Inspect's own tool, under any name: that takes an `answer` and returns it."""
        arguments = inner(self.given, "arguments")
        answer = as_text(arguments.get("answer"))
        return answer if arguments.keys() == {"answer"} and self.result in (None, answer.strip()) else None

    @property
    def prose(self) -> str:
        texts = (value for _, value in leaves(self.given.get("arguments")) if isinstance(value, str))
        return "\n".join(text for text in texts if " " in text or not text.isascii() or text == self.result)

    @property
    def words(self) -> str:
        """As the user gets them, if the tool hands them on."""
        result = self.result or ""
        return self.answer or (result if all(line.strip() in result for line in self.prose.split("\n")) else self.prose)


def episode(state: Any, expect: Any) -> tuple[list[Json], int]:
    """The messages, and the first that is the model's."""
    start = _start(state)
    messages = list(map(inner, state.messages))
    # A summary for compaction has the user's role, and is the model's own word.
    own = [message for message in messages[start:] if "summary" not in inner(message, "metadata") or _is_said(message)]
    expected = read_expect(expect)
    named = {call.tool for call in spelled_out((*expected.actions, *expected.calls, *expected.forbid))}
    return [*messages[:start], *_with_answers(own, state.output.completion.strip(), named)], start


def _start(state: Any) -> int:
    """`run()` marks the model's earlier turns as input too. Only those of the sample's own input are not its work."""
    sample = getattr(state, "input", "")
    given = Counter(_gist(inner(message)) for message in (() if isinstance(sample, str) else sample))
    end = max((place + 1 for place, message in enumerate(state.messages) if message.source == "input"), default=0)
    for place, message in enumerate(state.messages[:end]):
        if message.source is not None and _is_said(data := inner(message)):
            given[_gist(data)] -= 1
            if message.source == "generate" or given[_gist(data)] < 0:
                return place
    return end


def _with_answers(messages: list[Json], completion: str, named: set[str]) -> Iterator[Json]:
    """A submission is words, and neither a call nor evidence. It stays a call only if its tool is `named`."""
    calls = list(_calls(messages))
    custom = _custom_tool(messages, calls, completion)
    submitted = [call for call in calls if call.answer is not None or call.name == custom]
    said: list[str] = []
    for place, message in enumerate(messages):
        said += [_text(message)] if _is_said(message) else []
        answers = [call for call in submitted if call.made == place]
        if answers:
            gone = [call.given for call in answers if call.name not in named]
            words = [call.words for call in answers]
            # Apart, so that a tag left open in one cannot hide the next.
            yield from (
                {"role": "assistant", "content": text} for text in (message.get("content"), *words[:-1]) if text
            )
            kept = [call for call in _listed_calls(message) if call not in gone]
            yield {"role": "assistant", "content": words[-1], "tool_calls": kept}
            said += words
        elif (echo := next((call for call in submitted if call.answered == place), None)) is None:
            yield message
        elif echo.name in named:
            yield {**message, "content": ""}
    if not custom and _squeezed(completion) not in "".join(map(_squeezed, said)):
        yield {"role": "assistant", "content": completion}


def _custom_tool(messages: list[Json], calls: list[_Call], completion: str) -> str | None:
    """A user's own submit tool shows only in this: its result took the place of the last message as the completion."""
    last = max((place for place, message in enumerate(messages) if _is_said(message)), default=None)
    final = [call for call in calls if call.made == last]
    if last is None or any(call.answer is not None for call in final):
        return None
    text = _text(messages[last])
    ending = [
        call for call in final if call.result and completion.endswith(call.result) and not text.endswith(call.result)
    ]
    return max(ending, key=lambda call: len(call.result or "")).name if any(call.prose for call in ending) else None


def _calls(messages: list[Json]) -> Iterator[_Call]:
    for made, message in enumerate(messages):
        waiting = _listed_calls(message)
        for place in range(made + 1, len(messages)):
            result = messages[place]
            if not waiting or _is_said(result):
                break
            call = next((call for call in waiting if call.get("id") == result.get("tool_call_id")), None)
            if call is not None and result.get("role") == "tool":
                waiting.remove(call)
                yield _Call(made, place, call, _text(result))
        yield from (_Call(made, None, call, None) for call in waiting)


def _listed_calls(message: Json) -> list[Json]:
    return objects(message.get("tool_calls"), "`tool_calls`")


def _is_said(message: Json) -> bool:
    return message.get("role") == "assistant"


def _text(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content.strip()
    return "\n".join(as_text(part.get("text")) for part in map(inner, content) if part.get("type") == "text").strip()


def _squeezed(text: str) -> str:
    return "".join(without_reasoning(text).split())


def _gist(message: Json) -> str:
    return as_text([message.get("role"), _text(message), [call.get("id") for call in _listed_calls(message)]])
