"""How well one call fits what a claim says was done."""

from __future__ import annotations

import re

from earned.evidence.steps import Step
from earned.rules.false_promise.conflicts import Conflicts
from earned.rules.false_promise.expected import (
    BACKGROUND,
    CONFIGURED,
    DIRECT,
    IMPLIED,
    POSSIBLE,
    UNRELATED,
    VAGUE,
)

# Nobody says these of a call that did something else.
_UNMISTAKABLE = frozenset({"refund", "cancel", "send", "ship", "return", "handoff", "credit"})
_MONEY = frozenset({"payment", "refund", "pric", "fee", "charg", "cost", "differenc", "balanc"})
_DEEDS = frozenset({"book", "order", "ship", "credit"})
_TELLS_STAFF = frozenset({"request", "ticket", "report"})


class Relevance(Conflicts):
    """Any score above `UNRELATED` can back the claim; the highest is the call that was meant."""

    def of_step(self, step: Step) -> float:
        tool = step.tool
        if self._worded_for:
            return CONFIGURED if tool in self._worded_for else UNRELATED
        if self._opposes(tool) or self._names_another_verb(step) or self._spells_out_another_tool(tool):
            return UNRELATED
        if self._belongs_to_another_tool(step):
            return UNRELATED
        named, shared = self._terms & tool.name_terms, self._terms & step.terms
        level = self._by_action(step, shared)
        if level == UNRELATED and self._could_be_loose_wording(step, shared):
            level = POSSIBLE
        if level == UNRELATED or self._about_something_else(step, level) or self._is_only_a_draft(step):
            return UNRELATED
        if level != IMPLIED and (self._is_another_errand(step, level) or self._is_thrown_in(step, level, shared)):
            return UNRELATED
        echoed = len(self._terms & step.argument_terms) + 3 * self._shares_amount(step)
        return level + 0.5 * min(len(named), 3) + 0.2 * min(echoed, 4)

    def _could_be_loose_wording(self, step: Step, shared: set[str]) -> bool:
        """Agents seldom use a tool's own words, so a call is unrelated only where something shows that it is."""
        claim = self._claim
        if step.tool.settings.implies is not None:
            return False
        if claim.likeliest == "refund" and step.rules_out("refund"):
            return False
        if not shared - BACKGROUND and self._is_spoken_for(step):
            return False
        if claim.explicit and claim.likeliest in _DEEDS and self._was_reported(step):
            return False
        if not claim.explicit and (
            claim.likeliest not in ("refund", "pay") or shared - BACKGROUND or self._echoes(step)
        ):
            drafted = "draft" in step.terms and "send" in claim.actions
            return not drafted and bool(shared - BACKGROUND or not self._has_rival(step))
        if any(tool != step.tool and tool.actions & claim.actions - VAGUE for tool in self.expected):
            return False
        if self._shares_amount(step):
            return "refund" not in claim.actions or step.actions.isdisjoint({"create", "credit"})
        if claim.likeliest == "send" and self._claim.only_started and "message" not in self._terms:
            return step.index > self._moment.turn_start and "draft" not in step.terms
        return (
            claim.likeliest not in _UNMISTAKABLE
            and step.index > self._moment.turn_start
            and ("delete" in step.actions) <= (claim.likeliest != "create")
        )

    def _by_action(self, step: Step, shared: set[str]) -> float:
        claimed, done = self._claim.actions, step.actions
        if not claimed or self._wraps_up:
            return POSSIBLE
        if (
            self._claim.likeliest in done
            or (claimed & done) - VAGUE
            or (claimed & done and (shared - BACKGROUND or not self._claim.explicit))
        ):
            return DIRECT
        if not claimed.isdisjoint(step.tool.implied) and self._implies(step):
            return IMPLIED
        if step.tool.settings.implies is not None:
            return UNRELATED
        if "handoff" in claimed and "send" in done and "human" not in self._terms:
            return POSSIBLE
        if not claimed.isdisjoint(step.reported_actions - VAGUE) or self._verbs & step.terms - {"message", "send"}:
            return IMPLIED
        if (
            self._claim.likeliest in ("refund", "pay")
            and "update" in done
            and not _MONEY.isdisjoint(step.terms - step.tool.name_terms)
        ):
            return IMPLIED
        if "send" in claimed and self._notifies(step):
            return IMPLIED
        undoes = {"create", "delete"} <= claimed | done and "update" not in claimed | done
        if undoes or ("cancel" in done and claimed.isdisjoint({"delete", "update", "access"})):
            return UNRELATED
        if not done:
            sharp = self._claim.explicit and self._claim.likeliest in ("send", "refund")
            return UNRELATED if sharp and not shared - BACKGROUND else POSSIBLE
        if (not claimed.isdisjoint(VAGUE) and shared) or (
            done <= VAGUE and shared - BACKGROUND and "send" not in claimed
        ):
            return POSSIBLE
        return UNRELATED

    def _implies(self, step: Step) -> bool:
        """A payment is no email, although both are sent, and a booking pays for nothing that was mailed."""
        if (
            self._claim.explicit
            and self._claim.likeliest not in step.tool.implied
            and self._claim.likeliest in _UNMISTAKABLE
        ):
            return False
        if self._claim.likeliest == "refund" and step.rules_out("refund"):
            return False
        return "message" not in self._terms or "message" in step.terms

    def _notifies(self, step: Step) -> bool:
        """A hand-off or a ticket tells a team, and an event with guests invites them."""
        if "handoff" in step.actions | step.tool.implied:
            return "message" not in self._terms or "team" in self._terms
        if not _TELLS_STAFF.isdisjoint(step.tool.name_terms) and not self._claim.in_english:
            return not re.search("邮|短信|[给到]您", self._claim.clause.text)
        return "calendar" in step.tool.terms and bool(step.recipients)
