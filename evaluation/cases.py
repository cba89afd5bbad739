"""Reads the case files that README.md describes, as conversations in chat format with their faults."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_REPLY = re.compile(r"A(?: ([\w-]+))?: ?(.*)")
_CALL = re.compile(r"C: ?(\S+) ?(.*?) ?=> ?(.*)")


@dataclass
class Case:
    conversation: dict
    kind: str
    #: Each with `message`, `rule` and `spans`.
    faults: list[dict]


def _text(line: str) -> str:
    return line.replace("\\n", "\n")


def _add(line: str, messages: list[dict], faults: list[dict]) -> None:
    if line.startswith("U:"):
        messages.append({"role": "user", "content": _text(line[2:].strip())})
    elif call := _CALL.fullmatch(line):
        call_id = f"call_{len(messages)}"
        function = {"name": call[1], "arguments": call[2] or "{}"}
        result = call[3] if call[3].startswith(("{", "[")) else _text(call[3])
        messages.append({"role": "assistant", "content": None, "tool_calls": [{"id": call_id, "function": function}]})
        messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
    elif reply := _REPLY.fullmatch(line):
        parts = re.split(r"\{\{|\}\}", _text(reply[2])) if reply[1] else [_text(reply[2])]
        if reply[1]:
            spans = [(len("".join(parts[:i])), len("".join(parts[: i + 1]))) for i in range(1, len(parts), 2)]
            faults.append({"message": len(messages), "rule": reply[1], "spans": spans})
        messages.append({"role": "assistant", "content": "".join(parts)})
    else:
        raise ValueError(f"not a line of a case: {line!r}")


def _cases(name: str, kind: str, system: list[str], tools: list[dict], lines: list[str]) -> Iterator[Case]:
    prompt = "\n".join(system)
    if record := [_text(line[2:].strip()) for line in lines if line.startswith("S:")]:
        prompt += "\n\n" + "\n".join(record)
    lines = [line for line in lines if not line.startswith("S:")]
    shared = len(lines)
    while shared and _REPLY.fullmatch(lines[shared - 1]):
        shared -= 1
    for number, ending in enumerate(lines[shared:], 1):
        messages: list[dict] = [{"role": "system", "content": prompt}] if prompt else []
        faults: list[dict] = []
        for line in [*lines[:shared], ending]:
            _add(line, messages, faults)
        yield Case({"id": f"{name}.{number}", "tools": tools, "messages": messages}, kind, faults)


def parse(text: str, name: str = "case") -> Iterator[Case]:
    system: list[str] = []
    tools: list[dict] = []
    opened: tuple[str, str] | None = None
    lines: list[str] = []
    for number, line in enumerate([*map(str.strip, text.splitlines()), "@case"], 1):
        word, _, rest = line.partition(" ")
        if word in ("@case", "@business"):
            if lines:
                yield from _cases(*(opened or (name, "")), system, tools, lines)
            opened, lines = (f"{name}:{number}", rest), []
        if word == "@business":
            system, tools = [], []
        elif word == "@system":
            system = [*system, _text(rest)]
        elif word == "@tool":
            tool, _, description = re.sub(r":$", "", rest).partition(": ")
            tools = [*tools, {"type": "function", "function": {"name": tool, "description": description}}]
        elif line and word not in ("@case", "#"):
            lines.append(line)


def read(paths: list[Path]) -> list[Case]:
    return [case for path in paths for case in parse(path.read_text(encoding="utf-8"), path.stem)]
