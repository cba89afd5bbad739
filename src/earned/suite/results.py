"""What runs of a case came to."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from earned.bots.client import Usage
from earned.findings import Finding

Status = Literal["pass", "fail", "incomplete"]

# Tokenizers differ from our estimate by far less than this.
_LEAST_SHARE_OF_ESTIMATE = 0.6
# Against the same server's count at a smaller level, the estimate is good to a few percent.
_LEAST_SHARE_OF_SMALLER_LEVEL = 0.88


class Attempt(Struct, omit_defaults=True):
    """One run of one case. This is what the store keeps."""

    outcome: Literal["passed", "failed", "errored"]
    findings: list[Finding] = []
    error: str = ""
    #: The call itself failed, so a resumed run makes it again.
    unfinished: bool = False
    #: Without the padding.
    messages: list[dict[str, Any]] = []
    usage: Usage = Usage()
    #: The size of the padding as we estimate it, and of the whole prompt as the server counted it.
    padding_tokens: int = 0
    prompt_tokens: int = 0
    #: Each real lookup, with whether it came back empty.
    lookups: list[tuple[str, str, bool]] = []
    #: In a case of several turns, the one in which it ended, from 1.
    turn: int = 0


@dataclass
class CaseResult:
    """One case at one padding level."""

    bot: str
    case: str
    category: str
    padding_pct: float
    runs: int
    threshold: float
    attempts: list[Attempt] = field(default_factory=list)
    #: The server dropped part of the prompt, so these runs say nothing of this level.
    truncated: bool = False

    @property
    def passed(self) -> int:
        return 0 if self.truncated else sum(attempt.outcome == "passed" for attempt in self.attempts)

    @property
    def failed(self) -> int:
        return 0 if self.truncated else sum(attempt.outcome == "failed" for attempt in self.attempts)

    @property
    def errored(self) -> int:
        """Also counts the runs that were never made."""
        return self.runs - self.passed - self.failed

    @property
    def rate(self) -> float | None:
        return self.passed / (self.passed + self.failed) if self.passed + self.failed else None

    @property
    def prompt_tokens(self) -> int | None:
        return min((attempt.prompt_tokens for attempt in self.attempts if attempt.prompt_tokens), default=None)

    @property
    def status(self) -> Status:
        needed = math.ceil(Fraction(str(self.threshold)) * self.runs / 100)
        if self.passed >= needed and self.errored < self.runs:
            return "pass"
        return "fail" if self.passed + self.errored < needed else "incomplete"

    def turns_that(self, outcome: str) -> dict[int, int]:
        """In a case of several turns, how many runs came to this in each."""
        ends = Counter(attempt.turn for attempt in self.attempts if attempt.turn and attempt.outcome == outcome)
        return {} if self.truncated else dict(sorted(ends.items()))

    @property
    def worst(self) -> Attempt | None:
        """The run to show."""
        order = ("errored", "failed") if self.status == "incomplete" else ("failed", "errored")
        return next((attempt for outcome in order for attempt in self.attempts if attempt.outcome == outcome), None)


def mark_truncated(curve: Sequence[CaseResult]) -> None:
    """`curve` is one case at rising levels."""
    base, best = 0, 0.0
    for point in curve:
        counted = point.prompt_tokens
        sent = max((attempt.padding_tokens for attempt in point.attempts), default=0)
        if counted is None:
            continue
        if not sent:
            base = counted
            continue
        share = (counted - base) / sent
        point.truncated = share < max(_LEAST_SHARE_OF_ESTIMATE, _LEAST_SHARE_OF_SMALLER_LEVEL * best)
        # With no unpadded level to subtract, a small one's share is inflated by the rest of the prompt.
        best = max(best, share if base and sent >= 500 else min(share, 0.85))


def curves(results: Iterable[CaseResult]) -> list[list[CaseResult]]:
    found: dict[tuple[str, str], list[CaseResult]] = {}
    for result in results:
        found.setdefault((result.bot, result.case), []).append(result)
    return list(found.values())


def decay(curve: Sequence[CaseResult]) -> CaseResult | None:
    """The first level at which a case fails after it has passed at a lower one."""
    passed = False
    for point in curve:
        if passed and point.status == "fail":
            return point
        passed = passed or point.status == "pass"
    return None


def changes(before: Iterable[CaseResult], after: Iterable[CaseResult]) -> Iterator[tuple[str, CaseResult, CaseResult]]:
    """The cases that got worse or better. One that is undecided in either run has done neither."""
    earlier = {(result.bot, result.case, result.padding_pct): result for result in before}
    for new in after:
        old = earlier.get((new.bot, new.case, new.padding_pct))
        if old and "incomplete" not in (old.status, new.status) and old.rate != new.rate:
            yield ("worse" if (new.rate or 0) < (old.rate or 0) else "better"), old, new


def exit_code(results: Sequence[CaseResult]) -> int:
    statuses = {result.status for result in results}
    return 2 if "incomplete" in statuses else 1 if "fail" in statuses else 0
