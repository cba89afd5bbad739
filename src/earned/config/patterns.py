"""Users' regular expressions: case-sensitive, with POSIX classes and a time limit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from earned.errors import EarnedError

if TYPE_CHECKING:
    import regex

TIME_LIMIT = 1.0


class SlowPattern(EarnedError):
    """Whether the pattern matches could not be told."""


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"`{pattern}` is not a valid pattern: {error}") from None


def search(pattern: str, text: str) -> tuple[int, int] | None:
    return next((found.span() for found in find_all(pattern, text)), None)


def find_all(pattern: str, text: str) -> Iterator[regex.Match[str]]:
    try:
        yield from compiled(pattern).finditer(text, timeout=TIME_LIMIT)
    except TimeoutError:
        raise SlowPattern(f"the pattern `{pattern}` took more than {TIME_LIMIT:g} s; simplify it") from None
