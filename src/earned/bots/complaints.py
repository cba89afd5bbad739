"""What a server's error means: try again, give up this call, or stop the run."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from earned.bots.credentials import Credentials
from earned.bots.faults import CallFailed, Passing, Refused, Rejected, Unusable
from earned.formats.values import as_text, first, inner, structure

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|exceeds the available context size|maximum context length"
    r"|max_tokens must be at least 1|prompt is too long|exceeds the maximum number of tokens|longer than the context"
    r"|exceeds? (the )?context (limit|window)",
    re.I,
)
# Narrow on purpose: a limit per minute also speaks of quota and billing, and a bank's bot of insufficient funds.
_NO_CREDIT = re.compile(
    r"\b(insufficient_quota|billing_not_active|billing_hard_limit_reached|billing_error|credit balance is too low)\b"
    r"|reached your specified (workspace )?API usage limits",
    re.I,
)
_BAD_KEY = re.compile(
    r"\b(api_key_invalid|invalid_api_key|API key (not valid|expired)|(incorrect|invalid) API key)\b", re.I
)
_BLOCKED = re.compile(r"content_policy|content_filter|moderation|guardrail", re.I)
_SIGNS_OF_BLOCKING = ("reasons", "flagged_input", "patterns")
#: For an error inside a 200 that has a name and no number.
_STATUS_OF = {
    "authentication_error": 401,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "resource_exhausted": 429,
    "api_error": 500,
    "internal_error": 500,
    "server_error": 500,
    "overloaded_error": 503,
    "unavailable": 503,
    "timeout": 504,
    "timeout_error": 504,
}


class _Complaint(NamedTuple):
    #: Empty if the body has no field for it. The rest of a body may quote the request, so it decides nothing.
    message: str
    #: What there is to show: the message or else the body, and the words of a provider behind a router.
    words: str
    names: tuple[str, ...] = ()
    parameter: str = ""
    blocked: bool = False


def failure(
    address: str, status: int, body: Any, headers: Mapping[str, str], credentials: Credentials
) -> CallFailed | Refused:
    complaint = _read(body)
    words = credentials.hidden_in_error(complaint.words)[:300]
    answered = str(status)
    if status < 300 and (meant := _status_meant(complaint)):
        status, answered = meant, f"{status} with the error {meant}"
    cause = f"{address} answered {answered}: {words}"
    said, wait = " ".join((complaint.message, *complaint.names)), _retry_after(headers)
    if _OVERFLOW.search(f"{said} {complaint.words}"):
        return Unusable(f"the context overflowed: {words}")
    if complaint.blocked and status in (200, 400, 403):
        return CallFailed(f"this input was blocked: {cause}")
    if _NO_CREDIT.search(said) or (status == 402 and wait is None):
        return Refused(f"the quota is used up: {cause}")
    if status in (401, 403) or (status < 500 and _BAD_KEY.search(said)):
        return Refused(f"the key was {'refused' if credentials.secrets else 'missing'}: {cause}")
    if status == 404:
        return Refused(f"no such model or address: {cause}")
    if status == 407:
        return Refused(f"the proxy's user and password are missing or wrong: {cause}")
    retry = headers.get("x-should-retry")
    if retry == "true" or (retry != "false" and (status in (402, 408, 409, 429) or status >= 500)):
        return Passing(cause, wait)
    return Rejected(cause, complaint.words, complaint.parameter)


def _read(body: Any) -> _Complaint:
    data = structure(body)
    data = data[0] if isinstance(data, list) and data else data
    error = data.get("error") or data if isinstance(data, dict) else None
    if not isinstance(error, dict):
        return _Complaint(as_text(error), as_text(error or data).strip())
    metadata, details = inner(error, "metadata"), error.get("details")
    names = [error.get("code"), error.get("status"), error.get("type"), metadata.get("error_type")]
    names += [inner(detail).get("reason") for detail in details] if isinstance(details, list) else []
    message = as_text(error.get("message"))
    upstream = _read(metadata["raw"]) if metadata.get("raw") else _Complaint("", "")
    return _Complaint(
        message,
        ": ".join(filter(None, (message or as_text(data), upstream.words))),
        (*(str(name).lower() for name in names if name), *upstream.names),
        as_text(error.get("param")) or upstream.parameter,
        first(metadata, *_SIGNS_OF_BLOCKING) is not None or bool(_BLOCKED.search(str(names))),
    )


def _status_meant(complaint: _Complaint) -> int | None:
    statuses = (int(name) if re.fullmatch("[45][0-9][0-9]", name) else _STATUS_OF.get(name) for name in complaint.names)
    return next(filter(None, statuses), None)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        try:
            if math.isfinite(seconds := float(headers.get(name, "")) / scale):
                return max(0.0, seconds)
        except ValueError:
            continue
    try:
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
