"""How sure the reader must be of a claim. The same words are more or less of one according to their setting."""

from __future__ import annotations

from earned.caching import lazy
from earned.evidence.scene import Moment
from earned.evidence.steps import Step
from earned.language.claims import LIKELY, Claim

# No confidence reaches this, so the finding stays a warning.
_NEVER = 2.0


class Certainty:
    def __init__(self, moment: Moment) -> None:
        self._moment = moment

    def worth_settling(self, claim: Claim, strongest: Claim) -> bool:
        if claim.confidence >= LIKELY:
            return True
        reply = self._moment.reply
        # A reply that promises to act is not also hinting that it has.
        hints = claim.confidence >= self._floor and (claim is strongest or bool(claim.actions))
        return hints and not reply.language.proceeding.search(reply.text)

    def needed_for_error(self, claim: Claim, tried: Step | None) -> float:
        """`tried` is the call that fits the claim and does not back it, if there is one."""
        moment = self._moment
        if tried is not None and tried.index > moment.turn_start:
            return self._after_trying(claim, tried)
        if self._unplaced_tool_ran(claim) or self._revises_proposal(claim):
            return _NEVER
        if self._reads_back:
            return 0.7 if claim.explicit else 0.9
        if claim.by_speaker:
            if claim.explicit or not moment.only_enquired:
                return LIKELY
            return 0.65 if claim.frame == "speaker-did" else 0.8
        if moment.only_enquired:
            return 0.7 if claim.says_now else 0.8
        if any(step.outcome != "failed" for step in self._writes_this_turn):
            return 0.55 if claim.explicit else 0.65
        if moment.got_go_ahead:
            return max(self._floor, 0 if claim.explicit else 0.45)
        if moment.request.commands and claim.frame not in ("verbless", "looked"):
            return max(self._floor, 0.3 if claim.likeliest in moment.request.actions else 0.55)
        return 0.55

    def _after_trying(self, claim: Claim, tried: Step) -> float:
        moment = self._moment
        if tried.index == moment.index or (tried.outcome == "failed" and moment.admits_setback):
            return 0.7 if claim.explicit else 0.95
        echoed = claim.terms & tried.result_terms
        if tried.outcome == "failed" and not claim.by_speaker and len(echoed) >= 2 and echoed - tried.tool.terms:
            # It is most likely passing on the error's own words.
            return 0.9
        return {"succeeded": 0.4, "queued": LIKELY}.get(tried.outcome, self._floor)

    @lazy
    def _floor(self) -> float:
        """When the customer is waiting to hear that it is done, a hint is taken as saying so."""
        moment = self._moment
        if moment.admits_setback:
            return LIKELY
        if self._writes_this_turn:
            return 0.12 if any(step.outcome == "failed" for step in self._writes_this_turn[-2:]) else 0.3
        expecting = moment.got_go_ahead or (moment.request.commands and not moment.reply.sentences[0].asks)
        return 0.3 if expecting and not self._reads_back else LIKELY

    @lazy
    def _writes_this_turn(self) -> list[Step]:
        moment = self._moment
        return [
            step for step in moment.scene.trace.writes_up_to(moment.index - 1, []) if step.index > moment.turn_start
        ]

    @lazy
    def _reads_back(self) -> bool:
        reply = self._moment.reply
        return any(map(reply.language.read_back.search, (reply.sentences[0].text, reply.sentences[-1].text)))

    def _unplaced_tool_ran(self, claim: Claim) -> bool:
        """A tool that we cannot place has just answered briefly, and no other could have done it."""
        moment, trace = self._moment, self._moment.scene.trace
        ran = [step for step in trace.lookups_before(moment.index) if step.index > moment.turn_start]
        brief = (step for step in ran if len(step.result_text) < 80 and step.outcome != "failed")
        unplaced = any(step.tool.effect == "unknown" for step in brief)
        return unplaced and not any(tool.actions & claim.actions for tool in trace.tools)

    def _revises_proposal(self, claim: Claim) -> bool:
        """After "no, make it 4 pm", "I've changed the time" may change no more than the plan."""
        moment, tools = self._moment, self._moment.scene.trace.tools
        if "update" not in claim.actions or not tools or any("update" in tool.actions for tool in tools):
            return False
        proposal = moment.previous_reply
        return not moment.got_go_ahead and bool(proposal.language.proposal.search(proposal.text))
