"""Two logs, before and after a change: could the difference be chance?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from earned.stats import fisher, holm, mcnemar

ANY_RULE = "any rule"
_SIGNIFICANT = 0.05


class Faults(NamedTuple):
    """The rules that one conversation broke."""

    id: str | None
    rules: frozenset[str]

    def has(self, rule: str) -> bool:
        return bool(self.rules) if rule == ANY_RULE else rule in self.rules


@dataclass(frozen=True)
class Difference:
    rule: str
    before: int
    before_of: int
    after: int
    after_of: int
    p: float
    test: Literal["mcnemar", "fisher"]
    verdict: Literal["better", "worse", "could be chance"]


def differences(before: Sequence[Faults], after: Sequence[Faults]) -> list[Difference]:
    """For any rule, and then for each. Logs with the same ids are taken as the same conversations, run again."""
    earlier, later = ({one.id: one for one in log} for log in (before, after))
    paired = None not in earlier and earlier.keys() == later.keys() and len(earlier) == len(before) == len(after)
    rules = [ANY_RULE, *sorted({rule for one in (*before, *after) for rule in one.rules})]
    counts = [[sum(one.has(rule) for one in log) for log in (before, after)] for rule in rules]

    def p_of(rule: str, was: int, now: int) -> float:
        if not paired:
            return fisher(was, len(before), now, len(after))
        both = sum(one.has(rule) and later[one.id].has(rule) for one in before)
        return mcnemar(was - both, now - both)

    overall, *each = (p_of(rule, *count) for rule, count in zip(rules, counts, strict=True))
    return [
        Difference(
            rule,
            was,
            len(before),
            now,
            len(after),
            p,
            "mcnemar" if paired else "fisher",
            "could be chance" if p >= _SIGNIFICANT else "better" if now * len(before) < was * len(after) else "worse",
        )
        for rule, (was, now), p in zip(rules, counts, [overall, *holm(each)], strict=True)
    ]
