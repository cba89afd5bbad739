"""Errors that are shown to users without a traceback."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches


class EarnedError(Exception):
    """The work could not be done. The message names the place and the cause."""


class InputError(EarnedError, ValueError):
    """A file or an argument is not what it should be."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = place_in(self.file, self.line)
        return f"{place}: {self.cause}" if place else self.cause

    def at(self, file: str | None, line: int | None = None) -> InputError:
        """The same error, placed, unless it already knows better."""
        return InputError(self.cause, self.file or file, self.line or line)


def place_in(file: str | None, line: int | None) -> str:
    """`file:line`, or as much of it as is known."""
    return ":".join(str(part) for part in (file, line) if part is not None)


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or all of them."""
    choices = sorted(known)
    nearest = get_close_matches(name, choices, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"choose from: {', '.join(choices) or '(none)'}"


def missing_extra(feature: str, extra: str) -> EarnedError:
    # With earned installed, this adds what the extra needs and leaves earned itself as it is.
    command = f"{shlex.quote(sys.executable)} -m pip install 'earned[{extra}]'"
    return EarnedError(f"{feature} needs the `{extra}` extra; install it with: {command}")
