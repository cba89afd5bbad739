"""Runs calls that wait on others, several at a time."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_threads(work: Callable[[T], R], items: Iterable[T], limit: int, ahead: int | None = None) -> Iterator[R]:
    """Results in the order of the items, of which at most `ahead` are taken before their turn.

    The first exception stops the rest at once. The threads are daemons, unlike those of an executor, so that Ctrl-C
    does not wait for a call that hangs.
    """
    waiting: SimpleQueue[tuple[T, Future[R]] | None] = SimpleQueue()
    pending: deque[Future[R]] = deque()
    changed = threading.Condition()
    stop: list[BaseException] = []

    def serve() -> None:
        while (task := waiting.get()) is not None and not stop:
            try:
                task[1].set_result(work(task[0]))
            except BaseException as error:
                stop.append(error)
            with changed:
                changed.notify()

    def first() -> R:
        with changed:
            changed.wait_for(lambda: stop or pending[0].done())
        if not pending[0].done():
            raise stop[0]
        return pending.popleft().result()

    started = 0
    try:
        for item in items:
            pending.append(Future())
            waiting.put((item, pending[-1]))
            if started < limit:
                threading.Thread(target=serve, daemon=True).start()
                started += 1
            while pending and (pending[0].done() or (ahead is not None and len(pending) >= ahead)):
                yield first()
        while pending:
            yield first()
    finally:
        stop.append(GeneratorExit())
        for _ in range(started):
            waiting.put(None)
