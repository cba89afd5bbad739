"""How well a tool, or one call of it, fits what a claim says was done."""

from __future__ import annotations

from functools import cached_property

from earned.evidence.scene import Moment
from earned.evidence.steps import Step
from earned.evidence.tools import Profile
from earned.language.claims import Claim
from earned.language.english.vocabulary import TOPICS

#: Actions that say little until their object is known: nearly any write can be called an update.
VAGUE = frozenset({"update", "create", "delete", "access", "run"})
_TOPICS = frozenset(TOPICS.values())
# Nearly every claim and tool of a business can mention these.
_BACKGROUND = frozenset({"account", "order", "booking", "item"})
_MONEY = frozenset({"payment", "refund", "pric", "fee", "charg", "cost", "differenc", "balanc"})
_OPPOSITES = [
    {"enabl", "disabl"}, {"approv", "reject"}, {"approv", "deny"}, {"accept", "declin"}, {"grant", "revok"},
    {"paus", "resum"}, {"upgrad", "downgrad"}, {"activat", "deactivat"}, {"arm", "disarm"},
]  # fmt: skip

UNRELATED, POSSIBLE, IMPLIED, DIRECT, CONFIGURED = 0.0, 1.0, 2.0, 3.0, 10.0


class Relevance:
    """Scores for one claim. Any score above `UNRELATED` can back it; the higher, the more surely it is what was meant."""

    def __init__(self, claim: Claim, moment: Moment) -> None:
        self._claim = claim
        self._moment = moment
        self._terms = claim.terms
        self._verbs = {word.term for word in claim.clause.words if word.tag == "DONE"}
        self._writers = [tool for tool in moment.scene.trace.tools if tool.effect != "read"]

    @cached_property
    def expected(self) -> list[Profile]:
        """The tools that could best have done it."""
        scores = {tool: self._of_tool(tool) for tool in self._writers}
        best = max(scores.values(), default=UNRELATED)
        return [tool for tool, score in scores.items() if score == best > UNRELATED]

    def of_step(self, step: Step) -> float:
        tool, claim = step.tool, self._claim
        if self._worded_for:
            return CONFIGURED if tool in self._worded_for else UNRELATED
        if self._opposes(tool):
            return UNRELATED
        named, shared = self._terms & tool.name_terms, self._terms & step.terms
        level = self._by_action(step, shared)
        if level == UNRELATED and not claim.explicit and (shared - _BACKGROUND or not self._has_rival(step)):
            level = POSSIBLE
        if level == UNRELATED or self._about_something_else(step, level):
            return UNRELATED
        return level + 0.5 * min(len(named), 3) + 0.2 * min(len(self._terms & step.argument_terms), 4)

    @cached_property
    def _worded_for(self) -> list[Profile]:
        said = self._claim.clause.text.lower()
        return [tool for tool in self._writers if any(phrase.lower() in said for phrase in tool.settings.wording)]

    @cached_property
    def _subjects(self) -> set[str]:
        """What the claim is about, as far as that can tell one tool from another."""
        in_names = {term for tool in self._writers for term in tool.name_terms}
        things = [word for word in self._claim.clause.words if not (word.tag in ("DONE", "WRITE") and word.term not in _TOPICS)]
        return {word.term for word in things if word.term in _TOPICS or (word.term in in_names and word.term != "updat")}

    def _of_tool(self, tool: Profile) -> float:
        actions = self._claim.actions or self._moment.request.actions
        named = len((self._terms if self._claim.actions else self._moment.terms) & tool.name_terms)
        if tool in self._worded_for:
            return CONFIGURED
        if not actions.isdisjoint(tool.actions):
            return DIRECT + named
        if not actions.isdisjoint(tool.implied) or (named and actions <= VAGUE):
            return POSSIBLE + 0.5 * named
        return UNRELATED

    def _by_action(self, step: Step, shared: set[str]) -> float:
        claimed, done = self._claim.actions, step.actions
        if not claimed:
            return POSSIBLE
        if not claimed.isdisjoint(done):
            return DIRECT
        if not claimed.isdisjoint(step.tool.implied):
            return IMPLIED
        if step.tool.settings.implies is not None:
            return UNRELATED
        if not claimed.isdisjoint(step.reported_actions - VAGUE) or self._verbs & step.terms:
            return IMPLIED
        if not claimed.isdisjoint({"refund", "pay"}) and "update" in done and not _MONEY.isdisjoint(step.terms):
            return IMPLIED
        if "send" in claimed and self._notifies(step):
            return IMPLIED
        undoes = {"create", "delete"} <= claimed | done and "update" not in claimed | done
        if undoes or ("cancel" in done and claimed.isdisjoint({"delete", "update", "access"})):
            return UNRELATED
        if not done or (not claimed.isdisjoint(VAGUE) and shared) or (done <= VAGUE and shared - _BACKGROUND and "send" not in claimed):
            return POSSIBLE
        return UNRELATED

    def _notifies(self, step: Step) -> bool:
        """A hand-off or a ticket tells a team, and an event with guests invites them."""
        if "handoff" in step.actions | step.tool.implied:
            return "message" not in self._terms or "team" in self._terms
        return "calendar" in step.tool.terms and bool(step.recipients)

    def _opposes(self, tool: Profile) -> bool:
        for verb in self._verbs - tool.terms:
            for term in tool.name_terms:
                if verb == f"un{term}" or term == f"un{verb}" or {verb, term} in _OPPOSITES:
                    return True
        return False

    def _has_rival(self, step: Step) -> bool:
        """Another tool does just what the claim seems to say, and the exchange is not about this one."""
        rivals = [tool for tool in self.expected if tool != step.tool and tool.actions & self._claim.actions - VAGUE]
        return bool(rivals) and not self._discussed(step)

    def _discussed(self, step: Step) -> bool:
        own = {term for term in step.tool.name_terms - _BACKGROUND if term not in ("updat", "modify", "creat", "set", "add")}
        return not own or not own.isdisjoint(self._moment.terms)

    def _about_something_else(self, step: Step, level: float) -> bool:
        """The action fits, but not the thing: an updated password is no updated address."""
        missing = self._subjects - step.tool.terms - step.argument_terms
        if not missing:
            return False
        if not self._discussed(step) and not (self._subjects & step.terms) - _BACKGROUND:
            return self._claim.actions <= VAGUE or level < IMPLIED or self._rival_names(step, missing)
        if level >= IMPLIED and not self._claim.actions & step.actions <= VAGUE | {"send"}:
            return False
        return not (self._subjects & step.terms) - _BACKGROUND and self._rival_names(step, missing - _BACKGROUND)

    def _rival_names(self, step: Step, subjects: set[str]) -> bool:
        return any(tool != step.tool and not subjects.isdisjoint(tool.name_terms) for tool in self.expected)
