"""The ways in which a call goes wrong, and how servers say so."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from earned.errors import EarnedError, InputError
from earned.formats.values import parse_json

_OUT_OF_CREDIT = frozenset({"insufficient_quota", "billing_not_active"})
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|exceeds the available context size|maximum context length"
    r"|max_tokens must be at least 1|prompt is too long|exceeds the maximum number of tokens|longer than the context",
    re.I,
)


class CallFailed(Exception):
    """This call gave no usable answer. Others may."""


class Unusable(CallFailed):
    """The call went through, and its answer cannot be used: cut off, too long for the context, or looping."""


class Refused(EarnedError):
    """No further call can work: a bad key, no credit, no such model."""


class Rejected(CallFailed):
    """The server found fault with the request."""

    def __init__(self, text: str, complaint: Complaint) -> None:
        super().__init__(text)
        self.complaint = complaint


class Complaint(NamedTuple):
    message: str
    kind: str = ""
    code: str = ""
    parameter: str = ""

    @property
    def overflow(self) -> bool:
        return bool(_OVERFLOW.search(" ".join(self)))

    @property
    def out_of_credit(self) -> bool:
        return not _OUT_OF_CREDIT.isdisjoint((self.kind, self.code))


def read_complaint(body: str) -> Complaint:
    try:
        data: Any = parse_json(body)
    except InputError:
        return Complaint(body.strip())
    data = data[0] if isinstance(data, list) and data else data
    data = data.get("error") or data if isinstance(data, dict) else data
    if not isinstance(data, dict):
        return Complaint(str(data))
    return Complaint(str(data.get("message") or body), *(str(data.get(key) or "") for key in ("type", "code", "param")))
