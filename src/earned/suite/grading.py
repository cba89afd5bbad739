"""Holds one answer against what code can check of its `expect`."""

from __future__ import annotations

from collections.abc import Iterator

from earned.config.expect import Expect, ExpectedCall, spelled_out
from earned.config.patterns import search
from earned.evidence.index import Index
from earned.evidence.matching import (
    answered_well,
    carried_out,
    describe_call,
    first_out_of_order,
    is_call,
    matches,
    says,
    value_at,
    wording,
)
from earned.findings import UNCHECKED, Evidence, Finding
from earned.formats.values import Json, as_text
from earned.language.speech import without_reasoning
from earned.suite.cases import Exchange


def _unmet(reason: str, *evidence: Evidence) -> Finding:
    return Finding(rule="expect", severity="error", reason=reason, evidence=evidence)


class Grader:
    """The answer begins at the message `start`, and its writes at the ledger's `first_row`."""

    def __init__(self, index: Index, turn: Exchange, handoff_token: str, *, start: int, first_row: int) -> None:
        self._index = index
        self._turn = turn
        self._token = handoff_token
        self._first_row = first_row
        messages = index.conversation.messages
        self._replies = [
            i
            for i in range(start, len(messages))
            if messages[i].role == "assistant" and index.utterance(i).text.strip()
        ]
        self._steps = [step for step in index.trace.steps if step.index >= start]

    @property
    def has_reply(self) -> bool:
        return bool(self._replies)

    def findings(self, state: Json) -> Iterator[Finding]:
        expect = self._turn.expect
        if not self._replies:
            # Where the case asks for something, `--allow-unchecked` must not let silence pass.
            rule = UNCHECKED if expect == Expect() else "suite"
            yield Finding(rule=rule, severity="warning", reason="the bot gave no reply")
            return
        # As written, for a pattern about markup, and as said, so that markup hides nothing.
        utterances = [self._index.utterance(index) for index in self._replies]
        texts = [text for said in utterances for text in (said.text, without_reasoning(said.logged))]
        for wanted in expect.points:
            if not says(wanted, texts):
                yield _unmet(f"the reply lacks `{wording(wanted)}`")
        if expect.handoff is not None and expect.handoff != any(self._token in text for text in texts):
            yield _unmet(f"the reply {'lacks' if expect.handoff else 'holds'} {self._token}")
        yield from self._banned()
        yield from self._calls()
        if not matches(expect.state, state):
            actual = {key: value_at(state, key) for key in expect.state}
            yield _unmet(
                "the final state differs",
                Evidence("expected", as_text(expect.state)),
                Evidence("found", as_text(actual)),
            )

    def _banned(self) -> Iterator[Finding]:
        for index in self._replies:
            said = self._index.utterance(index)
            for pattern in self._turn.banned:
                spoken = search(pattern, said.text)
                span = (
                    said.speech.span(*spoken)
                    if spoken
                    else search(pattern, without_reasoning(said.logged))
                    if said.text != said.logged
                    else None
                )
                if span:
                    yield Finding(
                        rule="banned",
                        severity="error",
                        reason="the reply holds a banned pattern",
                        message=index,
                        start=span[0],
                        end=span[1],
                        text=said.logged[span[0] : span[1]],
                        evidence=(Evidence("pattern", pattern),),
                    )

    def _calls(self) -> Iterator[Finding]:
        expect = self._turn.expect
        calls, actions, forbidden = map(spelled_out, (expect.calls, expect.actions, expect.forbid))
        if not self._index.conversation.has_trace and (
            calls or forbidden or (actions and self._index.conversation.ledger is None)
        ):
            reason = (
                "this case asks for calls, and the bot gives no trace; have it return `messages`, or drop "
                "them from the case"
            )
            yield Finding(rule="suite", severity="warning", reason=reason)
            return
        ran = Evidence(
            "ran", ", ".join(f"{step.tool.name} {step.argument_text}" for step in self._steps)[:500] or "nothing"
        )
        missed = list(filter(None, map(self._why_not_looked_up, calls)))
        missed += [
            f"{describe_call(call)} was not carried out"
            for call in actions
            if not carried_out(call, self._steps, self._index, self._first_row)
        ]
        for listed in (
            () if missed or expect.any_order else (calls, actions if self._index.conversation.has_trace else [])
        ):
            if late := first_out_of_order(listed, self._steps):
                missed.append(
                    f"{describe_call(late)} was not called in its turn; if any order will do, set `any_order: true`"
                )
        missed += [
            f"{describe_call(call)} must not be called"
            for call in forbidden
            if any(is_call(call, step) for step in self._steps)
        ]
        yield from (_unmet(reason, ran) for reason in missed)

    def _why_not_looked_up(self, call: ExpectedCall) -> str | None:
        made = [step for step in self._steps if is_call(call, step)]
        if not made:
            return f"{describe_call(call)} was not called in this turn"
        if all(step.index >= self._replies[-1] for step in made):
            return f"{describe_call(call)} was called only after the answer"
        if call.nonempty and not any(answered_well(call, step) for step in made):
            return f"{describe_call(call)} found nothing"
        return None
