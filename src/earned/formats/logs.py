"""Log files to conversations, one at a time."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from earned.conversation import Conversation
from earned.errors import InputError
from earned.files import FilePath, read_lines
from earned.formats.chat import read_conversation
from earned.formats.values import parse_json


def read_log(path: FilePath) -> Iterator[Conversation | InputError]:
    """Each conversation, or the reason why it cannot be read. One broken line does not stop the others."""
    file = str(path)
    empty = True
    try:
        for number, line in read_lines(path):
            if isinstance(line, InputError) or line.strip():
                empty = False
                yield line if isinstance(line, InputError) else _read_line(line, file, number)
    except InputError as error:
        yield error
        return
    if empty:
        yield InputError("is empty", file)


def _read_line(line: str, file: str, number: int) -> Conversation | InputError:
    try:
        conversation = read_conversation(parse_json(line))
    except InputError as error:
        return InputError(error.cause, file, number)
    return replace(conversation, id=conversation.id or f"{file}:{number}", file=file, line=number)
