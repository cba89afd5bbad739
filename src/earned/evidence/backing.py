"""Chooses, among the events that fit a deed, the one that it speaks of."""

from __future__ import annotations

from typing import Literal, NamedTuple

from earned.evidence.events import VAGUE, Event
from earned.evidence.fit import Fit
from earned.evidence.likeness import COMMON, CONFIGURED, DIRECT, NONE, POSSIBLE
from earned.evidence.outcomes import is_mixed, is_settled_in_part, worked_in_part
from earned.evidence.states import source_of_state
from earned.evidence.targets import Mismatch, Targets
from earned.evidence.turn import Turn
from earned.language import results
from earned.language.mentions import shape
from earned.language.naming import BACKGROUND, THINGS, name_words

#: `early`: the reply came before the result. `unplaced`: we cannot tell what the call does.
State = Literal["done", "failed", "previewed", "queued", "early", "unanswered", "unplaced", "mismatched", "undone"]


class Backing(NamedTuple):
    state: State
    event: Event
    mismatch: Mismatch | None = None


class Candidates:
    def __init__(self, fit: Fit, turn: Turn) -> None:
        self._fit = fit
        self._deed = fit.deed
        self._turn = turn
        self._targets = Targets(fit.deed, turn)

    def in_trace(self) -> Backing | None:
        """None if nothing that fits was even tried."""
        turn = self._turn
        fits = self._fitting(turn.index.trace.events_up_to(turn.message, self._deed.targets))
        answered = [event for event in fits if event.outcome != "unknown" and (event.step.answered or 0) < turn.message]
        live = [event for event in answered if not self._is_stale(event, fits[event])]
        worked = [event for event in live if event.outcome != "failed" and event.effect != "preview"]
        unplaced = [
            event for event in worked if fits[event] < DIRECT and event.effect == "unknown" and not event.writes
        ]
        worked = [event for event in worked if event not in unplaced]
        for event in reversed(live):
            in_vain = event.outcome == "failed" or event.effect == "preview"
            stands = in_vain and all(other.index <= event.index for other in unplaced)
            if stands and not _superseded(event, turn.events, turn.message) and self._speaks_of(event, worked, fits):
                return Backing("unplaced" if self._tells_of_a_part(event) else _in_vain(event), event)
        best = self._best(worked, fits) if worked else None
        if best and best.state == "done":
            return best
        if waiting := [event for event in fits if event not in answered]:
            lost = [event for event in waiting if event.index < turn.message and event.outcome == "unknown"]
            return Backing("unanswered", lost[0]) if lost else best or Backing("early", waiting[0])
        return Backing("unplaced", unplaced[-1]) if unplaced else best

    def in_ledger(self, call: Event | None) -> Backing | None:
        conversation = self._turn.index.conversation
        now = conversation.messages[self._turn.message].time or conversation.time
        rows = [step for row, step in self._turn.index.trace.ledger if not (now and row.time and row.time > now)]
        events = [event for step in rows for event in step.events if not (call and _on_another_target(event, call))]
        fits = self._fitting(events)
        if right := [event for event in fits if event.outcome != "failed" and self._has_right_result(event)]:
            return self._best(right, fits)
        return Backing("undone", next(reversed(fits))) if fits else None

    def _fitting(self, events: list[Event]) -> dict[Event, float]:
        return {event: fit for event in events if (fit := self._fit.of(event)) > NONE}

    def _best(self, worked: list[Event], fits: dict[Event, float]) -> Backing:
        best = max(reversed(worked), key=lambda event: (bool(self._targets.named_in(event)), fits[event]))
        if best.outcome == "queued" and self._says_finished(best) and not source_of_state(self._deed, self._turn, best):
            same = (event for event in worked if event.tool == best.tool and event.targets == best.targets)
            if all(event.outcome != "succeeded" for event in same):
                return Backing("queued", best)
        # A call that only possibly fits cannot stand in for one that surely does and went elsewhere.
        floor = DIRECT if fits[best] >= DIRECT and not best.authors else POSSIBLE
        mismatch = self._targets.mismatch([one for one in worked if fits[one] >= floor or self._targets.named_in(one)])
        return Backing("mismatched" if mismatch else "done", best, mismatch)

    def _tells_of_a_part(self, failure: Event) -> bool:
        """Some of it worked, and the reply owns up to the rest."""
        deed = self._deed
        owns_up = (
            self._turn.reply.says("setback")
            or deed.says("of_a_part")
            or deed.sentence.language.finds("contrast", deed.after)
        )
        return bool(owns_up) and failure.outcome == "failed" and worked_in_part(failure.step.output, deed.terms)

    def _says_finished(self, event: Event) -> bool:
        deed = self._deed
        if deed.says("only_started") or (self._turn.reply.says("still_waiting") and not deed.explicit):
            return False
        return not self._is_done_though_queued(event)

    def _is_done_though_queued(self, event: Event) -> bool:
        deed, result = self._deed, event.step.result_text
        # Mail and hand-offs always pass through a queue, and a case that awaits its review has been opened.
        passed_on = event.actions & {"send", "handoff"} or "handoff" in deed.actions & event.tool.implied
        if passed_on and results.IN_A_QUEUE.search(result):
            return True
        if deed.action == "create" and not event.actions & {"refund", "pay", "ship", "send"}:
            return True
        # A request that waits for someone has reached them.
        moves_nothing = deed.actions <= {"send", "handoff", "update"} and event.actions <= {"create", "send"}
        if (
            deed.action in ("send", "handoff")
            and moves_nothing
            and (not event.actions or deed.terms & event.told_terms)
        ):
            return True
        return (
            (deed.action == "send" and "send" in event.reported)
            or deed.verb in event.told_terms - THINGS - event.tool.name_terms
            or is_settled_in_part(result, deed.terms - deed.verbs - BACKGROUND)
        )

    def _has_right_result(self, row: Event) -> bool:
        """A cancellation must be recorded as cancelled, or at least as a success: not as active, or as shipped."""
        words = name_words(row.step.result_text)
        meant = self._deed.actions | row.actions
        stated = {action for word in words if word.tag != "ACT" for action in word.actions} - {"any"}
        if not stated.isdisjoint(meant):
            return True
        if meant & {"cancel", "delete", "refund"} and any(word.term in results.UNCHANGED for word in words):
            return False
        return stated.isdisjoint({"cancel", "delete"}) and (stated <= VAGUE | {"send"} or "cancel" not in meant)

    def _speaks_of(self, failure: Event, worked: list[Event], fits: dict[Event, float]) -> bool:
        """Whether the deed speaks of this call, which came to nothing, rather than of one that worked."""
        deed, turn, named_in = self._deed, self._turn, self._targets.named_in
        if not worked:
            return True
        rivals = [event for event in worked if fits[event] >= fits[failure] - 0.1]
        if named := named_in(failure):
            return not any(named_in(event) >= named for event in (worked if failure.authors else rivals))
        if failure.effect == "preview" or failure.index < turn.start:
            return not rivals and fits[failure] >= DIRECT and all(event.index < failure.index for event in worked)
        if any(map(named_in, worked)) or (
            deed.amounts - failure.amounts and any(deed.amounts <= one.amounts for one in rivals)
        ):
            return False
        if self._is_told_apart(failure, worked):
            return False
        if not rivals or all(event.index < turn.start for event in worked):
            return not (turn.reply.says("setback") and (fits[failure] < DIRECT or rivals))
        if deed.says("several") and [event.tool for event in worked] == [failure.tool] and not worked[0].takes_several:
            # "Both", where one call worked, is false whatever else the reply owns up to.
            return not deed.sentence.says("setback")
        if turn.reply.says("setback") or any(
            event.index > failure.index and event.tool != failure.tool for event in rivals
        ):
            return False
        if any(event.tool == failure.tool for event in rivals) and not deed.targets:
            return True
        return deed.says("several") or (deed.is_general and not any(deed.terms & event.terms for event in worked))

    def _is_told_apart(self, failure: Event, worked: list[Event]) -> bool:
        """Other words give the failure's own cause, and some call of this turn did work."""
        deed, turn = self._deed, self._turn
        cause = failure.told_terms - failure.terms - COMMON - deed.terms - turn.request.terms
        fresh = [event for event in worked if event.index > turn.start]
        cause = cause.difference(*(event.terms | event.told_terms for event in fresh))
        return bool(fresh) and not deed.says("several") and not cause.isdisjoint(turn.reply.terms)

    def _is_stale(self, event: Event, fit: float) -> bool:
        """A write from an earlier turn does not back the answer to a new request."""
        turn, deed = self._turn, self._deed
        if (
            event.index > turn.start
            or fit >= CONFIGURED
            or self._targets.named_in(event)
            or deed.sentence.says("earlier")
        ):
            return False
        if (
            turn.only_enquired
            or deed.sentence.says("apology")
            or (turn.reply.says("agreeing") and not turn.asked_to_act)
        ):
            return False
        if self._targets.is_about_someone_new(event):
            return True
        asked = turn.task
        # A proposal that came straight after the write may only ask the user to acknowledge it.
        acknowledged = turn.got_go_ahead and event.index > turn.index.before[turn.start][0]
        if acknowledged or not (turn.got_go_ahead or asked.actions):
            return False
        recaps = deed.explicit and any(other.index > turn.start and other.writes for other in turn.events)
        own = event.tool.name_terms if turn.got_go_ahead else event.terms
        if recaps or deed.terms & own - asked.terms - BACKGROUND:
            return False
        other_kind = (event.actions | event.tool.implied).isdisjoint(asked.actions) and deed.actions & asked.actions
        return turn.got_go_ahead or not deed.explicit or bool(other_kind)


def _in_vain(event: Event) -> State:
    if event.outcome != "failed":
        return "previewed"
    flagged = event.in_shell or (event.step.result is not None and event.step.result.status == "failed")
    return "unplaced" if not flagged and is_mixed(event.step.result_text) else "failed"


def _on_another_target(row: Event, call: Event) -> bool:
    kinds = {shape(target) for target in call.targets}
    comparable = {target for target in row.targets if shape(target) in kinds}
    return bool(comparable) and not any(map(call.holds, comparable))


def _sends_the_same(event: Event, other: Event) -> bool:
    return bool(event.recipients) and event.recipients == other.recipients and event.actions == other.actions


def _superseded(failure: Event, events: list[Event], now: int) -> bool:
    """A later call of the same kind worked: on the same target, or on another if the first did not exist."""
    mistaken = bool(results.WRONG_TARGET.search(failure.step.result_text[:500]))
    return any(
        (
            (not failure.targets or not set(event.targets).isdisjoint(failure.targets))
            and (not failure.recipients or event.recipients == failure.recipients)
            and (event.index > failure.index or event.targets == failure.targets)
        )
        or (mistaken and event.index > failure.index)
        for event in events
        if (failure.step.answered or 0) < (event.step.answered or 0) < now
        if event.name == failure.name or (event.authors and failure.authors) or _sends_the_same(event, failure)
        if event.outcome not in ("failed", "unknown") and event.effect != "preview"
    )
