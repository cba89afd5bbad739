"""Finds each reply's line in a JSON value that is spread over many."""

from __future__ import annotations

import json

from msgspec.structs import replace

from earned.conversation import Conversation, Message

_OPENING = 60
# Each miss costs a pass over the rest of the text.
_MOST_MISSES = 20


class Lines:
    """Replies are asked for in the order of the text, which starts at `line`."""

    def __init__(self, text: str, line: int) -> None:
        self._text = text
        self._line = line
        self._position = self._misses = 0

    def marked(self, conversation: Conversation) -> Conversation:
        return replace(conversation, messages=tuple(map(self._marked, conversation.messages)))

    def _marked(self, message: Message) -> Message:
        opening = message.text.strip().partition("\n")[0][:_OPENING]
        if message.role != "assistant" or not opening or self._misses > _MOST_MISSES:
            return message
        spellings = dict.fromkeys(json.dumps(opening, ensure_ascii=escaped)[1:-1] for escaped in (False, True))
        found = next((at for one in spellings if (at := self._text.find(one, self._position)) >= 0), None)
        if found is None:
            self._misses += 1
            return message
        self._line += self._text.count("\n", self._position, found)
        self._position = found + 1
        return replace(message, line=self._line)
