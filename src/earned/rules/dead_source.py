"""A lookup came back empty every time that it was made with the same query, over many conversations.

Such a lookup is probably pointed at nothing: a search for `label:lead` where no such label exists. Every reply built
on it is honest and wrong, and every test of an empty result passes. This is a warning about a whole log, given once
for each query, from five conversations up.

Wrong:

    mail_search("label:lead") -> []    in all 40 conversations that ask it

Right:

    mail_search("label:lead") -> []    in 39, and one thread in the other
"""

from __future__ import annotations

import json
from collections import Counter

from earned.config.settings import Settings
from earned.evidence.trace import Trace
from earned.findings import Evidence, Finding
from earned.rules.verdict import Rule

NAME = "dead-source"
MIN_CONVERSATIONS = 5
_MAX_QUERIES = 200_000
_MAX_QUERY_LENGTH = 300

#: A tool's name and its arguments, and whether each such call came back empty.
Lookups = dict[tuple[str, str], bool]


def lookups_in(trace: Trace, start: int = 0) -> Lookups:
    found: Lookups = {}
    for step in (step for step in trace.steps if step.index >= start):
        # A tool that takes notes or thinks answers with nothing by design.
        looks = step.tool.verb != "think" and all(event.tool.effect != "write" for event in step.events)
        if looks and step.result and step.outcome == "succeeded":
            query = step.tool.name, _canonical(step.arguments)
            found[query] = found.get(query, True) and step.found_nothing
    return found


def _canonical(arguments: object) -> str:
    try:
        return json.dumps(arguments, sort_keys=True, ensure_ascii=False, default=str)[:_MAX_QUERY_LENGTH]
    except TypeError:
        return str(arguments)[:_MAX_QUERY_LENGTH]


class SourceTally:
    """Counts over a whole log, in bounded memory."""

    def __init__(self) -> None:
        self._empty: Counter[tuple[str, str]] = Counter()
        self._alive: set[int] = set()

    def add(self, lookups: Lookups) -> None:
        for query, empty in lookups.items():
            if not empty:
                self._empty.pop(query, None)
                if len(self._alive) < _MAX_QUERIES:
                    self._alive.add(hash(query))
            # Once the record of live queries is full, a new query might be one of those that it left out.
            elif query in self._empty or (
                hash(query) not in self._alive and max(len(self._alive), len(self._empty)) < _MAX_QUERIES
            ):
                self._empty[query] += 1

    def findings(self, settings: Settings) -> list[Finding]:
        level = settings.rules.get("dead-source", "warning")
        if level == "off":
            return []
        return [
            Finding(
                rule=NAME,
                severity=level,
                verdict="doubtful",
                tool=tool,
                text=f"{tool} {arguments}",
                reason=f"this lookup came back empty in all {count:,} conversations that made it",
                evidence=(Evidence("tool", tool), Evidence("query", arguments)),
            )
            for (tool, arguments), count in self._empty.most_common()
            if count >= MIN_CONVERSATIONS
        ]


RULE = Rule(NAME, __doc__, check=None)
