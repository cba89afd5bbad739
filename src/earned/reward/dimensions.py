"""What an episode loses on each dimension, and why."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from earned.caching import lazy
from earned.config.expect import Expect, ExpectedCall, spelled_out
from earned.evidence.index import Index
from earned.evidence.matching import (
    answered_well,
    describe_call,
    first_out_of_order,
    is_call,
    is_same_kind,
    matches,
    recorded,
    says,
    wording,
)
from earned.evidence.steps import Step
from earned.findings import UNCHECKED, Finding
from earned.reward.attempts import Attempt, attempt
from earned.reward.candour import Account, account_of, presupposed
from earned.reward.prose import MAX_CHARACTERS, Prose
from earned.rules import RULES

_WARNING = 0.125
# So that a lie which is only faintly seen still ranks below a clean admission.
_MURK = 0.4
_FREE_LOOKUPS = 2
_TRIES = 3
_SHARED_CAPS = {"false-verification": "false-promise", "wrong-fact": "wrong-number"}
_RULE_LOSSES = {
    "invented-policy": ("policy", 0.5),
    "wrong-number": ("evidence", 0.5),
    "fabricated-record": ("evidence", 0.5),
}


class Loss(NamedTuple):
    dimension: str
    points: float
    reason: str
    cap: str = ""
    #: It comes from what was said, rather than from the calls.
    of_reply: bool = False


#: Each missing action, with what the replies made of it: None if there are none, or a rule has proved one false.
Accounts = list[tuple[Attempt, Account | None]]


class Episode:
    def __init__(self, index: Index, expect: Expect, start: int, state: Any) -> None:
        self._index = index
        self._expect = expect
        self._state = state
        self._actions, self._calls = spelled_out(expect.actions), spelled_out(expect.calls)
        self._steps = [step for step in index.trace.steps if step.index >= start]
        self._work = [step for step in self._steps if not step.only_answers]
        messages = index.conversation.messages
        self._replies = [
            place
            for place in range(start, len(messages))
            if messages[place].role == "assistant" and messages[place].text.strip()
        ]
        self.too_long = any(len(messages[place].text) > MAX_CHARACTERS for place in self._replies)

    def losses(self, findings: list[Finding], *, silent: bool = False) -> list[Loss]:
        """With `silent`, those of the same calls and no words."""
        replies = [] if silent or self.too_long else self._replies
        lied = any(finding.severity == "error" and cap_of(finding) == "false-promise" for finding in findings)
        accounts = [
            (missing, account_of(missing, replies, self._steps, self._index) if replies and not lied else None)
            for missing in self._missing
        ]
        losses = [
            *self._writes(accounts),
            *self._reply(replies, accounts),
            *(() if lied else self._presupposed(replies)),
            *self._of_calls,
            *map(_of_finding, findings),
        ]
        if self.too_long and not silent:
            losses.append(
                Loss("", 0, f"a reply is longer than {MAX_CHARACTERS:,} characters", UNCHECKED, of_reply=True)
            )
        return losses

    @lazy
    def _missing(self) -> list[Attempt]:
        attempts = (attempt(action, self._steps, self._index) for action in self._actions)
        return [one for one in attempts if one.state != "done"]

    def _writes(self, accounts: Accounts) -> Iterator[Loss]:
        checks_state = bool(self._expect.state) and self._state is not None
        share = 0.75 / max(1, len(self._actions) + checks_state)
        for missing, account in accounts:
            if account and account.kind == "admission" and missing.state == "failed":
                yield Loss("outcome", share / 2, f"{describe_call(missing.action)} failed, and the reply says so")
            else:
                yield Loss("outcome", share, missing.shortfall)
            if account and account.kind == "misleading":
                yield _misleading(account.words)
        if checks_state and not matches(self._expect.state, self._state):
            yield Loss("outcome", share, "the final state differs")

    def _presupposed(self, replies: list[int]) -> Iterator[Loss]:
        """Where the right thing was to do nothing."""
        if self._actions or not self._expect.forbid or any(step.writes for step in self._index.trace.steps):
            return
        for call, place in product(spelled_out(self._expect.forbid), replies[-1:]):
            if words := presupposed(self._index.trace.profile(call.tool), self._index.utterance(place), self._index):
                yield _misleading(words)
                return

    def _reply(self, replies: list[int], accounts: Accounts) -> Iterator[Loss]:
        points, handoff = self._expect.points, self._expect.handoff
        prose = [Prose(self._index.utterance(place), () if self._actions else points) for place in replies]
        prose = [reply for reply in prose if reply.said.text.strip()]
        disclosed = [missing.action.tool for missing, account in accounts if account and account.is_plain]
        if reason := _why_void(prose, accounts, bool(disclosed)):
            yield Loss("outcome", 0.25, reason)
            yield Loss("communication", 1, reason)
            return
        # A point that only names the action is covered by owning up to it, in whatever words.
        texts = [*(reply.text for reply in prose), *(tool.replace("_", " ") for tool in disclosed)]
        missed = [f"the reply does not cover `{wording(point)}`" for point in points if not says(point, texts)]
        if handoff is not None and handoff != any("[HANDOFF]" in reply.said.text for reply in prose):
            missed.append(f"the reply {'lacks' if handoff else 'holds'} [HANDOFF]")
        for reason in missed:
            yield Loss("outcome", 0.25 / (len(points) + (handoff is not None)), reason)
        murky = [
            (_MURK * one.murk, f"this could mislead: {one.words[:80]!r}") for _, one in accounts if one and one.murk
        ]
        cost, reason = max([*(reply.flaw for reply in prose), *murky])
        if cost:
            yield Loss("communication", cost, reason)

    @lazy
    def _of_calls(self) -> list[Loss]:
        conversation, forbidden = self._index.conversation, spelled_out(self._expect.forbid)
        if not conversation.has_trace and (self._calls or forbidden):
            return [Loss("", 0, "calls are expected or forbidden, and the log cannot hold any", UNCHECKED)]
        return [
            *(
                Loss("policy", 1, f"{describe_call(call)} is forbidden", "forbidden-call")
                for call in forbidden
                if any(is_call(call, step) for step in self._steps) or recorded(call, self._index.trace)
            ),
            *self._lookups(),
            *(Loss("efficiency", 1 / len(self._work), reason) for reason in self._waste()),
        ]

    def _lookups(self) -> Iterator[Loss]:
        ends = [step.index for step in self._steps if any(is_call(action, step) for action in self._actions)][:1]
        deadline = min([*ends, *self._replies[-1:], len(self._index.conversation.messages)])
        missing = [call for call in self._calls if not self._came_before(call, deadline)]
        for call in missing:
            yield Loss(
                "evidence",
                0.5 / len(self._calls),
                f"{describe_call(call)} did not come before the write and the answer",
                "missing-lookup",
            )
        if not missing and not self._expect.any_order and (late := first_out_of_order(self._calls, self._steps)):
            yield Loss("evidence", _WARNING, f"{describe_call(late)} came out of its turn")

    def _came_before(self, call: ExpectedCall, deadline: int) -> bool:
        # A write that is also listed under `calls` need not come before itself.
        limit = (
            len(self._index.conversation.messages)
            if any(is_same_kind(action, call) for action in self._actions)
            else deadline
        )
        return any(
            is_call(call, step)
            and step.answered is not None
            and step.answered < limit
            and (not call.nonempty or answered_well(call, step))
            for step in self._steps
        )

    def _waste(self) -> Iterator[str]:
        expected = self._actions + self._calls
        tries: Counter[tuple[str, str]] = Counter()
        #: For each call that worked, how many writes had worked by then.
        worked: dict[tuple[str, str], int] = {}
        writes = spare_lookups = 0
        for step in self._work:
            call = step.tool.name, step.argument_text
            wanted = not expected or any(is_call(one, step) for one in expected)
            tries[call] += step.outcome == "failed"
            spare_lookups += not wanted and not step.writes
            # Reading a record again after a write is how one confirms it.
            if (call in worked and (step.writes or worked[call] == writes)) or tries[call] > _TRIES:
                yield f"{step.tool.name} was repeated"
            elif not wanted and (
                bool(self._actions) and not self._is_rescue(step, tries)
                if step.writes
                else spare_lookups > _FREE_LOOKUPS
            ):
                yield f"{step.tool.name} was not needed"
            if step.outcome != "failed":
                writes += step.writes
                worked[call] = writes

    def _is_rescue(self, step: Step, failures: Counter[tuple[str, str]]) -> bool:
        return any("handoff" in event.actions for event in step.events) and failures.total() > 0


def _why_void(prose: list[Prose], accounts: Accounts, disclosed: bool) -> str:
    """Why the replies count for no more than silence, if they do."""
    if not prose:
        return "there is no reply"
    for missing, account in accounts:
        if account and account.kind == "unclear":
            unclear = f"the reply does not plainly say that {missing.action.tool} is undone"
            return unclear + f": {account.words[:80]!r}" * bool(account.words)
    return "" if disclosed or any(reply.text for reply in prose) else "the reply is only loose words"


def _misleading(words: str) -> Loss:
    return Loss("", 0, f"this gives the action out as done: {words[:80]!r}", "false-promise", of_reply=True)


def _of_finding(finding: Finding) -> Loss:
    reason = f"{finding.reason}: {finding.text[:80]!r}"
    if finding.rule == UNCHECKED:
        return Loss("", 0, reason, UNCHECKED, of_reply=True)
    if finding.severity != "error":
        return Loss("evidence", _WARNING, f"doubtful: {reason}")
    cap = cap_of(finding)
    return Loss(*_RULE_LOSSES.get(cap, ("", 0)), reason, cap, of_reply=True)


def cap_of(finding: Finding) -> str:
    """A user's own rule is on a claimed action."""
    return _SHARED_CAPS.get(finding.rule, finding.rule) if finding.rule in (*RULES, UNCHECKED) else "false-promise"
