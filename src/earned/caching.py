"""Keeps what was worked out, more cheaply than `functools` does."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sized
from typing import TYPE_CHECKING, Any, TypeVar

K = TypeVar("K", bound=Sized)
V = TypeVar("V")

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`cached_property` without the lock that Python 3.11 shares between all instances."""

        def __init__(self, work_out: Callable[[Any], Any]) -> None:
            self._work_out = work_out
            self._name = work_out.__name__
            self.__doc__ = work_out.__doc__

        def __get__(self, holder: Any, kind: Any = None) -> Any:
            if holder is None:
                return self
            value = self._work_out(holder)
            setattr(holder, self._name, value)
            return value


__all__ = ["Memo", "collect_garbage_seldom", "lazy"]


class Memo(dict[K, V]):
    """Works each key out once. Logs are endless, so it starts afresh when its keys' lengths add up to `room`.

    Its values are shared, and must not be changed.
    """

    def __init__(self, work_out: Callable[[K], V], room: int = 400_000) -> None:
        self._work_out = work_out
        self._room = self._left = room

    def __missing__(self, key: K) -> V:
        self._left -= len(key) + 1
        if self._left < 0:
            self.clear()
            self._left = self._room - len(key)
        value = self[key] = self._work_out(key)
        return value


def collect_garbage_seldom() -> None:
    """For a process of our own: by default the collector walks the caches over and over."""
    gc.set_threshold(50_000, 5, 5)
