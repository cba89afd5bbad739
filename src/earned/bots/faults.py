"""The ways in which a call goes wrong."""

from __future__ import annotations

from earned.errors import EarnedError


class CallFailed(Exception):
    """This call gave no usable answer. Others may."""


class Unusable(CallFailed):
    """The call went through, and its answer cannot be used: cut off, too long for the context, or looping."""


class Refused(EarnedError):
    """No further call can work: a bad key, no credit, no such model."""


class Passing(CallFailed):
    """Worth another try, after `wait` seconds if the server named a time."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Rejected(CallFailed):
    """The server found fault with the request, in these `words`, and perhaps with one `parameter`."""

    def __init__(self, cause: str, words: str, parameter: str) -> None:
        super().__init__(cause)
        self.words = words
        self.parameter = parameter
