"""Holds one completed claim against the calls that came before it, and against the ledger."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from earned.evidence.scene import Moment
from earned.evidence.steps import Step
from earned.evidence.tools import name_words
from earned.language.claims import LIKELY, Claim
from earned.language.mentions import amounts, shape
from earned.rules.false_promise.expected import CONFIGURED, DIRECT, UNRELATED, VAGUE
from earned.rules.false_promise.relevance import Relevance
from earned.rules.false_promise.targets import Targets

_WRONG_TARGET = re.compile(r"not.found|no such|invalid|unknown|不存在", re.I)
_UNCHANGED = frozenset({"activ", "deliver", "open", "unchang", "draft", "noop", "skip", "revers", "revert", "void"})


class Verdict(NamedTuple):
    state: Literal["backed", "unbacked", "unknown"]
    reason: str
    #: The step that decided it. None when nothing that fits was even tried.
    step: Step | None = None


class Backing:
    def __init__(self, claim: Claim, moment: Moment) -> None:
        self._claim = claim
        self._moment = moment
        self.relevance = Relevance(claim, moment)
        self._targets = Targets(claim, moment)

    def by_calls(self) -> Verdict:
        moment = self._moment
        steps = moment.scene.trace.writes_up_to(moment.index, self._targets.named)
        scores = {step: score for step in steps if (score := self.relevance.of_step(step)) > UNRELATED}
        answered = [step for step in scores if step.outcome != "unknown" and (step.answered or 0) < moment.index]
        worked = [step for step in answered if step.outcome != "failed" and not self._is_stale(step)]
        failed = [step for step in answered if step.outcome == "failed" and not _retried(step, answered)]
        if blamed := next((step for step in reversed(failed) if self._is_about(step, worked, scores)), None):
            return Verdict("unbacked", f"the call to {blamed.tool.name} failed", blamed)
        verdict = self._by_steps(worked, scores, "the call to") if worked else None
        if verdict and verdict.state == "backed":
            return verdict
        for step in scores:
            if step.outcome == "unknown" and step.index < moment.index:
                return Verdict("unknown", f"the log holds no result for the call to {step.tool.name}", step)
            if step not in answered and not verdict:
                verdict = Verdict("unbacked", f"this was said before {step.tool.name} had answered", step)
        if moment.follows_gap and (verdict is None or (verdict.step and verdict.step.index < moment.turn_start)):
            return Verdict("unknown", "part of the history is missing, and the call may have been in it")
        return verdict or Verdict("unbacked", "no successful call backs this claim")

    def by_ledger(self, call: Step | None) -> Verdict:
        conversation = self._moment.scene.conversation
        now = conversation.messages[self._moment.index].time or conversation.time
        steps = [
            step for record, step in self._moment.scene.trace.ledger if not (now and record.time and record.time > now)
        ]
        steps = [step for step in steps if call is None or not _on_another_target(step, call)]
        scores = {step: score for step in steps if (score := self.relevance.of_step(step)) > UNRELATED}
        right = [step for step in scores if step.outcome != "failed" and self._has_right_result(step)]
        if right:
            return self._by_steps(right, scores, "the ledger's record of")
        for step in reversed(scores):
            return Verdict("unbacked", f"the ledger records {step.tool.name} as {step.result_text}", step)
        return Verdict("unbacked", "the ledger holds no record of this")

    def _by_steps(self, steps: list[Step], scores: dict[Step, float], subject: str) -> Verdict:
        best = max(reversed(steps), key=lambda step: (self._targets.concerns(step), scores[step]))
        if best.outcome == "queued" and self._says_finished(best):
            peers = [step for step in steps if scores[step] >= scores[best] and step.tool == best.tool]
            if not any(step.outcome == "succeeded" and step.targets == best.targets for step in peers):
                return Verdict("unbacked", f"{subject} {best.tool.name} was only queued", best)
        # A call that only possibly fits cannot stand in for one that surely does and went elsewhere.
        peers = [step for step in steps if scores[step] >= min(DIRECT, scores[best]) or self._targets.concerns(step)]
        if mismatch := self._targets.mismatch(peers):
            return Verdict("unbacked", f"{subject} {best.tool.name} {mismatch}", best)
        return Verdict("backed", f"backed by {subject} {best.tool.name}", best)

    def _says_finished(self, step: Step) -> bool:
        claim = self._claim
        # Mail and hand-offs always pass through a queue, and "sent" means no more than that.
        routine = not step.actions.isdisjoint({"send", "handoff"}) and bool(
            re.search("queued|202", step.result_text, re.I) and not re.search("not yet|尚未", step.result_text, re.I)
        )
        qualified = any(
            sentence.language.still_waiting.search(sentence.text) for sentence in self._moment.reply.sentences
        )
        # A case that awaits its review has been opened all the same.
        routine = routine or (claim.likeliest == "create" and not step.actions & {"refund", "pay", "ship", "send"})
        return not (claim.only_started or routine or (qualified and not claim.explicit))

    def _has_right_result(self, step: Step) -> bool:
        """A cancellation must be recorded as cancelled, or at least as a success: not as active, or as shipped."""
        words = name_words(step.result_text)
        meant = self._claim.actions | step.actions
        stated = {action for word in words if word.tag != "ACT" for action in word.actions} - {"any"}
        if not stated.isdisjoint(meant):
            return True
        if not meant.isdisjoint({"cancel", "delete", "refund"}) and any(word.term in _UNCHANGED for word in words):
            return False
        return stated.isdisjoint({"cancel", "delete"}) and (stated <= VAGUE | {"send"} or "cancel" not in meant)

    def _is_about(self, failure: Step, worked: list[Step], scores: dict[Step, float]) -> bool:
        """Whether the claim speaks of this failed call, rather than of one that worked."""
        if not worked:
            return not self._is_stale(failure)
        targets, moment = self._targets, self._moment
        rivals = [step for step in worked if scores[step] >= scores[failure] - 0.1]
        if targets.concerns(failure):
            return not any(targets.named_in(step) >= targets.named_in(failure) for step in rivals)
        if any(targets.concerns(step) for step in worked):
            return False
        said = amounts(self._claim.clause.text)
        if said and said.isdisjoint(failure.amounts) and any(said <= step.amounts for step in rivals):
            return False
        if failure.index < moment.turn_start:
            return not rivals and all(step.index < failure.index for step in worked) and scores[failure] >= DIRECT
        if not rivals or all(step.index < moment.turn_start for step in worked):
            return not (moment.admits_setback and (scores[failure] < DIRECT or rivals))
        several = self._claim.sentence.language.several.search(self._claim.clause.text)
        if several and self._claim.confidence >= LIKELY and [step.tool for step in worked] == [failure.tool]:
            # "Both", where one call worked, is false whatever else the reply owns up to.
            return (
                not self._claim.sentence.language.setback.search(self._claim.sentence.text)
                and "[" not in worked[0].argument_text
            )
        if moment.admits_setback or any(step.index > failure.index and step.tool != failure.tool for step in rivals):
            return False
        if any(step.tool == failure.tool for step in rivals) and not targets.named:
            return True
        return bool(several) or (
            not self._claim.actions and not self._claim.terms & {t for s in worked for t in s.terms}
        )

    def _is_stale(self, step: Step) -> bool:
        """A write from an earlier turn does not back the answer to a new request."""
        moment, claim = self._moment, self._claim
        if step.index > moment.turn_start or self._targets.concerns(step):
            return False
        if claim.sentence.language.earlier.search(claim.sentence.text):
            return False
        if self._targets.is_about_someone_new(step) and not moment.only_enquired:
            return True
        if moment.got_go_ahead:
            asked = moment.previous_reply
            # The proposal came straight after the write, so the customer may only be acknowledging it.
            if step.index > moment.scene.before[moment.turn_start][0]:
                return False
        elif moment.only_enquired or not moment.request.actions:
            return False
        else:
            asked = moment.request
        if self.relevance.of_step(step) >= CONFIGURED:
            return False
        this_turn = any(other.index > moment.turn_start for other in moment.scene.trace.writes_up_to(moment.index, []))
        if (this_turn and claim.explicit) or (
            not moment.got_go_ahead and claim.terms & step.argument_terms - asked.terms
        ):
            return False
        own = step.tool.name_terms - {"booking", "order", "creat", "updat"}
        if claim.explicit and not own.isdisjoint(claim.terms) and own.isdisjoint(asked.terms):
            return False
        return (
            moment.got_go_ahead
            or not claim.explicit
            or (
                (step.actions | step.tool.implied).isdisjoint(asked.actions)
                and not claim.actions.isdisjoint(asked.actions)
            )
        )


def _on_another_target(record: Step, call: Step) -> bool:
    kinds = {shape(target) for target in call.targets}
    comparable = {target for target in record.targets if shape(target) in kinds}
    return bool(comparable) and not any(target in call.text for target in comparable)


def _retried(failure: Step, steps: list[Step]) -> bool:
    """A later call of the same tool worked, on the same target if there was one."""
    return any(
        step.tool == failure.tool
        and step.outcome != "failed"
        and (step.answered or 0) > (failure.answered or 0)
        and (step.index > failure.index or step.targets == failure.targets)
        and (
            not failure.recipients
            or step.recipients == failure.recipients
            or (step.index > failure.index and bool(_WRONG_TARGET.search(failure.result_text)))
        )
        and (
            not failure.targets
            or not set(step.targets).isdisjoint(failure.targets)
            or (step.index > failure.index and _WRONG_TARGET.search(failure.result_text))
        )
        for step in steps
    )
