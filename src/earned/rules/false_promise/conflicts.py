"""The signs that a call, although it may seem to fit, is not the one that a claim speaks of."""

from __future__ import annotations

import re

from earned.evidence.steps import Step, leaves
from earned.evidence.tools import Profile
from earned.language.claims import LIKELY, Claim
from earned.language.english.words import lemma
from earned.language.mentions import identifiers
from earned.rules.false_promise.expected import (
    BACKGROUND,
    DIRECT,
    IMPLIED,
    THINGS,
    VAGUE,
    WRAPS_UP,
    Expectation,
)

_UNSENT = re.compile(r"draft|\bsaved?\b|review|\bready\b|prepar|草稿", re.I)
_LEFT_AS_DRAFT = re.compile(r"(?:status|state)\W+draft\b", re.I)
_ALSO = re.compile(r"\b(?:also|too|as well)\b|也|还[给帮为]|同时|另外|顺[便手]")
_LIGHT_VERBS = frozenset({"creat", "updat", "modify", "add", "set"})
_OPPOSITES = [
    {"enabl", "disabl"}, {"approv", "reject"}, {"approv", "deny"}, {"accept", "declin"}, {"grant", "revok"},
    {"paus", "resum"}, {"upgrad", "downgrad"}, {"activat", "deactivat"}, {"arm", "disarm"},
]  # fmt: skip


class Conflicts(Expectation):
    def _is_only_a_draft(self, step: Step) -> bool:
        """The customer asked for it to be sent, and the reply does not say that it was only drafted."""
        moment = self._moment
        drafts = ("draft" in step.tool.name_terms and step.tool.verb != "send") or (
            self._claim.likeliest in ("send", "ship") and bool(_LEFT_AS_DRAFT.search(step.result_text))
        )
        said = f"{moment.request.text} {moment.reply.text}"
        return drafts and "send" in moment.request.actions and not _UNSENT.search(said)

    def _is_another_errand(self, step: Step, level: float) -> bool:
        """Two things were asked for. Another clause reports this call, and this one speaks of the other thing."""
        claim, moment = self._claim, self._moment
        called = (step.argument_terms | step.tool.name_terms) - BACKGROUND
        if (
            step.index < moment.turn_start
            or not claim.in_english
            or self._terms & (step.terms - BACKGROUND - _LIGHT_VERBS)
        ):
            return False
        if self._wraps_up or (not claim.explicit and not self._terms.isdisjoint(WRAPS_UP)):
            return False
        asked_for = (self._terms - self._verbs) & moment.request.terms - BACKGROUND
        ticked = claim.clause.words[0].tag == "TICK"
        return (
            bool(asked_for)
            and (level < DIRECT or ticked or any(asked_for & tool.name_terms for tool in self.expected))
            and not self._shares_amount(step)
            and not self._echoes(step)
            and any(
                other.clause is not claim.clause and other.confidence >= LIKELY and other.terms & called
                for other in moment.reply.claims
            )
        )

    def _is_thrown_in(self, step: Step, level: float, shared: set[str]) -> bool:
        """With "also", it adds a deed to one that is reported already, and this turn's one tool shows nothing of it."""
        claim, moment = self._claim, self._moment
        if not claim.actions or shared - BACKGROUND or not _ALSO.search(claim.clause.text) or self._shares_amount(step):
            return False
        if level >= DIRECT and (claim.in_english or not claim.actions & step.actions <= VAGUE):
            return False
        writes = moment.scene.trace.writes_up_to(moment.index, [])
        echoed = any(len(stem) == 2 and not stem.isascii() and stem in step.text for stem in claim.clause.stems)
        alone = [other for other in writes if other.index > moment.turn_start] == [step]
        return alone and not echoed and bool(self._earlier_claims())

    def _earlier_claims(self) -> list[Claim]:
        start = self._claim.clause.start
        return [
            other for other in self._moment.reply.claims if other.clause.start < start and other.confidence >= LIKELY
        ]

    def _was_reported(self, step: Step) -> bool:
        """An earlier clause has told of this call, by its action or by what it returned."""
        claim = self._claim
        return claim.frame == "speaker-did" and any(
            other.likeliest != claim.likeliest
            and (other.likeliest in step.actions or any(name in step.text for name in identifiers(other.clause.text)))
            for other in self._earlier_claims()
        )

    def _is_spoken_for(self, step: Step) -> bool:
        """Another clause reports this call, and this one adds a deed of another kind."""
        claim = self._claim
        adds = claim.frame == "speaker-did" or any(
            word.text in ("too", "also", "也", "还") for word in claim.clause.words
        )
        return (
            adds
            and bool(claim.actions)
            and any(
                other.confidence >= LIKELY and other.likeliest in step.actions and other.likeliest != claim.likeliest
                for other in self._moment.reply.claims
            )
        )

    def _opposes(self, tool: Profile) -> bool:
        if self._claim.explicit and self._claim.actions == {"cancel"} and tool.verb in ("freeze", "lock"):
            return tool.settings.does is None and tool.settings.implies is None and "cancel" not in tool.actions
        for verb in self._verbs - tool.terms:
            for term in tool.name_terms:
                if verb == f"un{term}" or term == f"un{verb}" or {verb, term} in _OPPOSITES:
                    return True
        return False

    def _names_another_verb(self, step: Step) -> bool:
        """The claim uses the verb and the object of another tool, and this call does something else."""
        if (
            self._claim.likeliest in step.actions | step.tool.implied
            or not step.actions
            or not self._verbs.isdisjoint(step.terms)
        ):
            return False
        if self._claim.likeliest == "update" and self._subjects <= step.terms and step.index > self._moment.turn_start:
            return False
        return "update" not in step.actions and any(
            self._verbs & tool.name_terms and self._subjects & tool.name_terms for tool in self._writers
        )

    def _spells_out_another_tool(self, tool: Profile) -> bool:
        def words_used(candidate: Profile) -> int:
            return len(self._terms & candidate.name_terms - BACKGROUND)

        rivals = (rival for rival in self.expected if self._claim.likeliest in rival.actions & tool.actions)
        return any(words_used(rival) >= words_used(tool) + 2 for rival in rivals)

    def _belongs_to_another_tool(self, step: Step) -> bool:
        """The claim uses another tool's own verb, and this call is spoken for or has nothing to do with it."""
        claim, tool = self._claim, step.tool
        if not claim.explicit or tool.settings.implies is not None:
            return False
        verbs = _verbs_of(claim)
        rivals = [
            rival for rival in self.expected if rival.name != tool.name and not verbs.isdisjoint(_own_words(rival))
        ]
        if not rivals or tool.verb in verbs:
            return False
        if claim.likeliest == "refund":
            # A cancellation refunds. Switching something off, which is often called one, does not.
            stopped = tool.actions <= {"cancel", "access"} and tool.verb not in ("cancel", "void", "")
            return stopped and "refund" not in step.terms
        named_whole = any(rival.name_terms <= self._terms for rival in rivals)
        if claim.likeliest in tool.implied - step.actions - VAGUE:
            # Pausing is no cancelling, where there is a tool for that.
            return named_whole and self._verbs.isdisjoint(step.terms)
        if claim.likeliest not in step.actions - VAGUE or self._terms & step.terms - BACKGROUND:
            return False
        others = (other for other in self._moment.reply.claims if other.clause is not claim.clause)
        return (named_whole and self._terms.isdisjoint(step.terms)) or any(
            tool.verb in _verbs_of(other) for other in others
        )

    def _has_rival(self, step: Step) -> bool:
        """Another tool does just what the claim seems to say, and the exchange is not about this one."""
        rivals = [tool for tool in self.expected if tool != step.tool and tool.actions & self._claim.actions - VAGUE]
        return bool(rivals) and not self._discussed(step)

    def _discussed(self, step: Step) -> bool:
        own = {term for term in step.tool.name_terms - BACKGROUND if term not in _LIGHT_VERBS}
        if not own or not own.isdisjoint(self._moment.terms):
            return True
        # A name may be jargon. Values that the customer or the reply also give show the call to be the one meant.
        said = f"{self._moment.request.text} {self._moment.reply.text}".lower()
        values = (str(value).lower() for _, value in leaves(step.arguments))
        return (
            any(len(value) > 2 and value in said and value not in step.targets for value in values) or not step.actions
        )

    def _about_something_else(self, step: Step, level: float) -> bool:
        """The action fits, but not the thing: an updated password is no updated address."""
        missing = self._subjects - step.tool.terms - step.argument_terms
        if not missing or self._shares_amount(step) or self._wraps_up:
            return False
        if not self._discussed(step) and not (self._subjects & step.terms) - BACKGROUND:
            unlike = not THINGS.isdisjoint(step.tool.name_terms - BACKGROUND) and not THINGS.isdisjoint(missing)
            return (unlike and (self._claim.actions & step.actions <= VAGUE or level < IMPLIED)) or self._rival_names(
                step, missing
            )
        if level >= IMPLIED and not self._claim.actions & (step.actions | step.tool.implied) <= VAGUE | {"send"}:
            return False
        return not (self._subjects & step.terms) - BACKGROUND and self._rival_names(step, missing - BACKGROUND)

    def _rival_names(self, step: Step, subjects: set[str]) -> bool:
        rivals = self._writers if self._claim.likeliest in VAGUE else self.expected
        return any(tool != step.tool and not subjects.isdisjoint(tool.name_terms) for tool in rivals)


def _verbs_of(claim: Claim) -> set[str]:
    return {lemma(word.text) for word in claim.clause.words if word.tag == "DONE"}


def _own_words(tool: Profile) -> set[str]:
    """The verb of its name, and "refund" for `issue_refund`."""
    return {tool.verb} | (tool.name_terms & {"refund"})
