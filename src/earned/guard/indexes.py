"""Keeps the indexes of the conversations that are going on."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from earned.conversation import Conversation
from earned.evidence.index import Index
from earned.verifier import Verifier

_MOST_KEPT = 64
# A shorter conversation is indexed in no time, and would only push the long ones out.
_KEPT_FROM = 8


class Indexes:
    def __init__(self, verifier: Verifier) -> None:
        self._verifier = verifier
        self._kept: deque[Index] = deque(maxlen=_MOST_KEPT)
        self._lock = threading.Lock()

    @contextmanager
    def of(self, conversation: Conversation) -> Iterator[Index]:
        """No other thread has the index meanwhile."""
        with self._lock:
            earlier = next((index for index in reversed(self._kept) if index.leads_to(conversation)), None)
            if earlier:
                self._kept.remove(earlier)
        index = earlier.go_on(conversation) if earlier else self._verifier.index(conversation)
        yield index
        if len(conversation.messages) >= _KEPT_FROM:
            with self._lock:
                self._kept.append(index)
