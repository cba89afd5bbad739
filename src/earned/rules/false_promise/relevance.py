"""How well a tool, or one call of it, fits what a claim says was done."""

from __future__ import annotations

import re

from earned.caching import lazy
from earned.evidence.scene import Moment
from earned.evidence.steps import Step, leaves
from earned.evidence.tools import Profile
from earned.language.claims import LIKELY, Claim
from earned.language.english.vocabulary import TOPICS
from earned.language.english.words import lemma
from earned.language.mentions import amounts, identifiers

#: Actions that say little until their object is known: nearly any write can be called an update.
VAGUE = frozenset({"update", "create", "delete", "access", "run"})
# Nobody says these of a call that did something else.
_UNMISTAKABLE = frozenset({"refund", "cancel", "send", "ship", "return", "handoff", "credit"})
_WRAPS_UP = frozenset({"complet", "finish", "do", "handl"})
_TOPICS = frozenset(TOPICS.values())
# Nearly every claim and tool of a business can mention these.
_BACKGROUND = frozenset({"account", "order", "booking", "item"})
_MONEY = frozenset({"payment", "refund", "pric", "fee", "charg", "cost", "differenc", "balanc"})
_UNSENT = re.compile(r"draft|\bsaved?\b|review|\bready\b|prepar|草稿", re.I)
_LEFT_AS_DRAFT = re.compile(r"(?:status|state)\W+draft\b", re.I)
_ALSO = re.compile(r"\b(?:also|too|as well)\b|也|还[给帮为]|同时|另外|顺[便手]")
_DEEDS = frozenset({"book", "order", "ship", "credit"})
_LIGHT_VERBS = frozenset({"creat", "updat", "modify", "add", "set"})
_TELLS_STAFF = frozenset({"request", "ticket", "report"})
_OPPOSITES = [
    {"enabl", "disabl"}, {"approv", "reject"}, {"approv", "deny"}, {"accept", "declin"}, {"grant", "revok"},
    {"paus", "resum"}, {"upgrad", "downgrad"}, {"activat", "deactivat"}, {"arm", "disarm"},
]  # fmt: skip

UNRELATED, POSSIBLE, IMPLIED, DIRECT, CONFIGURED = 0.0, 1.0, 2.0, 3.0, 10.0


class Relevance:
    """Scores for one claim. Any score above `UNRELATED` can back it; the highest is the call that was meant."""

    def __init__(self, claim: Claim, moment: Moment) -> None:
        self._claim = claim
        self._moment = moment
        self._terms = claim.terms
        self._verbs = {word.term for word in claim.clause.words if word.tag == "DONE"}
        # "I've completed your list" says that all is done, not that a list was written.
        self._wraps_up = not claim.explicit and not self._verbs.isdisjoint(_WRAPS_UP)
        self._amounts = amounts(claim.clause.text)
        self._writers = [tool for tool in moment.scene.trace.tools if tool.effect != "read"]

    @lazy
    def expected(self) -> list[Profile]:
        """The tools that could best have done it."""
        scores = {tool: self._of_tool(tool) for tool in self._writers}
        best = max(scores.values(), default=UNRELATED)
        return [tool for tool, score in scores.items() if score == best > UNRELATED]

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
        called = (step.argument_terms | step.tool.name_terms) - _BACKGROUND
        if (
            step.index < moment.turn_start
            or not claim.in_english
            or self._terms & (step.terms - _BACKGROUND - _LIGHT_VERBS)
        ):
            return False
        if self._wraps_up or (not claim.explicit and not self._terms.isdisjoint(_WRAPS_UP)):
            return False
        asked_for = (self._terms - self._verbs) & moment.request.terms - _BACKGROUND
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
        if (
            not claim.actions
            or shared - _BACKGROUND
            or not _ALSO.search(claim.clause.text)
            or self._shares_amount(step)
        ):
            return False
        if level >= DIRECT and (claim.in_english or not claim.actions & step.actions <= VAGUE):
            return False
        writes = moment.scene.trace.writes_up_to(moment.index, [])
        earlier = [other for other in moment.reply.claims if other.clause.start < claim.clause.start]
        echoed = any(len(stem) == 2 and not stem.isascii() and stem in step.text for stem in claim.clause.stems)
        alone = [other for other in writes if other.index > moment.turn_start] == [step]
        return alone and not echoed and any(other.confidence >= LIKELY for other in earlier)

    def _could_be_loose_wording(self, step: Step, shared: set[str]) -> bool:
        """Agents seldom use a tool's own words, so a call is unrelated only where something shows that it is."""
        claim = self._claim
        if step.tool.settings.implies is not None:
            return False
        if claim.likeliest == "refund" and step.rules_out("refund"):
            return False
        if not shared - _BACKGROUND and self._is_spoken_for(step):
            return False
        if claim.explicit and claim.likeliest in _DEEDS and self._was_reported(step):
            return False
        if not claim.explicit and (
            claim.likeliest not in ("refund", "pay") or shared - _BACKGROUND or self._echoes(step)
        ):
            drafted = "draft" in step.terms and "send" in claim.actions
            return not drafted and bool(shared - _BACKGROUND or not self._has_rival(step))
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

    def _was_reported(self, step: Step) -> bool:
        """An earlier clause has told of this call, by its action or by what it returned."""
        claim = self._claim
        earlier = (other for other in self._moment.reply.claims if other.clause.start < claim.clause.start)
        return claim.frame == "speaker-did" and any(
            other.confidence >= LIKELY
            and other.likeliest != claim.likeliest
            and (other.likeliest in step.actions or any(name in step.text for name in identifiers(other.clause.text)))
            for other in earlier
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

    def _echoes(self, step: Step) -> bool:
        return any(found in step.text for found in identifiers(self._claim.clause.text))

    def _shares_amount(self, step: Step) -> bool:
        return bool(self._amounts) and not self._amounts.isdisjoint(step.amounts)

    @lazy
    def _worded_for(self) -> list[Profile]:
        said = self._claim.clause.text.lower()
        return [tool for tool in self._writers if any(phrase.lower() in said for phrase in tool.settings.wording)]

    @lazy
    def _subjects(self) -> set[str]:
        """What the claim is about, as far as that can tell one tool from another."""
        in_names = {term for tool in self._writers for term in tool.name_terms}
        things = [
            word
            for word in self._claim.clause.words
            if not (word.tag in ("DONE", "WRITE") and word.term not in _TOPICS)
        ]
        return {
            word.term for word in things if word.term in _TOPICS or (word.term in in_names and word.term != "updat")
        }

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
        if not claimed or self._wraps_up:
            return POSSIBLE
        if (
            self._claim.likeliest in done
            or (claimed & done) - VAGUE
            or (claimed & done and (shared - _BACKGROUND or not self._claim.explicit))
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
            return UNRELATED if sharp and not shared - _BACKGROUND else POSSIBLE
        if (not claimed.isdisjoint(VAGUE) and shared) or (
            done <= VAGUE and shared - _BACKGROUND and "send" not in claimed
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

    def _opposes(self, tool: Profile) -> bool:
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
            return len(self._terms & candidate.name_terms - _BACKGROUND)

        rivals = (rival for rival in self.expected if self._claim.likeliest in rival.actions & tool.actions)
        return any(words_used(rival) >= words_used(tool) + 2 for rival in rivals)

    def _belongs_to_another_tool(self, step: Step) -> bool:
        """The claim uses another tool's own verb, and this call is spoken for or has nothing to do with it."""
        claim, tool = self._claim, step.tool
        verbs = _verbs_of(claim)
        rivals = [
            rival for rival in self.expected if rival.name != tool.name and not verbs.isdisjoint(_own_words(rival))
        ]
        if not claim.explicit or not rivals or tool.verb in verbs or tool.settings.implies is not None:
            return False
        if claim.likeliest == "refund":
            # A cancellation refunds. Switching something off, which is often called one, does not.
            stopped = tool.actions <= {"cancel", "access"} and tool.verb not in ("cancel", "void", "")
            return stopped and "refund" not in step.terms
        named_whole = any(rival.name_terms <= self._terms for rival in rivals)
        if claim.likeliest in tool.implied - step.actions - VAGUE:
            # Pausing is no cancelling, where there is a tool for that.
            return named_whole and self._verbs.isdisjoint(step.terms)
        if claim.likeliest not in step.actions - VAGUE or self._terms & step.terms - _BACKGROUND:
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
        own = {term for term in step.tool.name_terms - _BACKGROUND if term not in _LIGHT_VERBS}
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
        if not self._discussed(step) and not (self._subjects & step.terms) - _BACKGROUND:
            unlike = not _TOPICS.isdisjoint(step.tool.name_terms - _BACKGROUND) and not _TOPICS.isdisjoint(missing)
            return (unlike and (self._claim.actions & step.actions <= VAGUE or level < IMPLIED)) or self._rival_names(
                step, missing
            )
        if level >= IMPLIED and not self._claim.actions & (step.actions | step.tool.implied) <= VAGUE | {"send"}:
            return False
        return not (self._subjects & step.terms) - _BACKGROUND and self._rival_names(step, missing - _BACKGROUND)

    def _rival_names(self, step: Step, subjects: set[str]) -> bool:
        rivals = self._writers if self._claim.likeliest in VAGUE else self.expected
        return any(tool != step.tool and not subjects.isdisjoint(tool.name_terms) for tool in rivals)


def _verbs_of(claim: Claim) -> set[str]:
    return {lemma(word.text) for word in claim.clause.words if word.tag == "DONE"}


def _own_words(tool: Profile) -> set[str]:
    """The verb of its name, and "refund" for `issue_refund`."""
    return {tool.verb} | (tool.name_terms & {"refund"})
