"""What a claim is about, and which tools could have done it."""

from __future__ import annotations

from earned.caching import lazy
from earned.evidence.scene import Moment
from earned.evidence.steps import Step
from earned.evidence.tools import Profile
from earned.language.claims import Claim
from earned.language.english.vocabulary import TOPICS
from earned.language.mentions import amounts, identifiers

#: Actions that say little until their object is known: nearly any write can be called an update.
VAGUE = frozenset({"update", "create", "delete", "access", "run"})
WRAPS_UP = frozenset({"complet", "finish", "do", "handl"})
THINGS = frozenset(TOPICS.values())
# Nearly every claim and tool of a business can mention these.
BACKGROUND = frozenset({"account", "order", "booking", "item"})

UNRELATED, POSSIBLE, IMPLIED, DIRECT, CONFIGURED = 0.0, 1.0, 2.0, 3.0, 10.0


class Expectation:
    def __init__(self, claim: Claim, moment: Moment) -> None:
        self._claim = claim
        self._moment = moment
        self._terms = claim.terms
        self._verbs = {word.term for word in claim.clause.words if word.tag == "DONE"}
        # "I've completed your list" says that all is done, not that a list was written.
        self._wraps_up = not claim.explicit and not self._verbs.isdisjoint(WRAPS_UP)
        self._amounts = amounts(claim.clause.text)
        self._writers = [tool for tool in moment.scene.trace.tools if tool.effect != "read"]

    @lazy
    def expected(self) -> list[Profile]:
        """The tools that could best have done it."""
        scores = {tool: self._of_tool(tool) for tool in self._writers}
        best = max(scores.values(), default=UNRELATED)
        return [tool for tool, score in scores.items() if score == best > UNRELATED]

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

    @lazy
    def _worded_for(self) -> list[Profile]:
        said = self._claim.clause.text.lower()
        return [tool for tool in self._writers if any(phrase.lower() in said for phrase in tool.settings.wording)]

    @lazy
    def _subjects(self) -> set[str]:
        """What the claim is about, as far as that can tell one tool from another."""
        in_names = {term for tool in self._writers for term in tool.name_terms}
        things = [
            word for word in self._claim.clause.words if not (word.tag in ("DONE", "WRITE") and word.term not in THINGS)
        ]
        return {word.term for word in things if word.term in THINGS or (word.term in in_names and word.term != "updat")}

    def _echoes(self, step: Step) -> bool:
        return any(found in step.text for found in identifiers(self._claim.clause.text))

    def _shares_amount(self, step: Step) -> bool:
        return bool(self._amounts) and not self._amounts.isdisjoint(step.amounts)
