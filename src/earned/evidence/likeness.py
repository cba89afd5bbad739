"""How like an event is to what a deed says was done. An event is ruled out only where something shows it."""

from __future__ import annotations

from earned.caching import lazy
from earned.evidence.events import VAGUE, Event
from earned.evidence.tools import Profile
from earned.evidence.turn import Turn
from earned.language import results
from earned.language.deeds import Deed
from earned.language.naming import (
    BACKGROUND,
    MONEY,
    OWN_WORDS,
    RUNNING,
    THINGS,
    are_opposites,
    roles,
    verb_actions,
)

NONE, POSSIBLE, IMPLIED, DIRECT, CONFIGURED = 0.0, 1.0, 2.0, 3.0, 10.0

# Nobody says these of a call that did something else.
_SHIPPING = frozenset({"commit", "push", "merge", "deploy"})
UNMISTAKABLE = _SHIPPING | {"refund", "cancel", "send", "ship", "return", "handoff", "credit"}
_ENDING = frozenset({"delete", "cancel"})
_MAKING = frozenset({"create", "send", "book", "order"})
_PASSING_ON = frozenset({"create", "send", "handoff", "order", "ship", "push", "delete", "cancel"})
COMMON = BACKGROUND | THINGS


class Likeness:
    def __init__(self, deed: Deed, turn: Turn) -> None:
        self.deed = deed
        self._turn = turn
        self._alone: dict[Event, float] = {}

    def alone(self, event: Event) -> float:
        if event not in self._alone:
            self._alone[event] = self._weigh(event)
        return self._alone[event]

    @lazy
    def expected(self) -> list[Profile]:
        """The tools that could best have done it."""
        scores = {tool: self._of_tool(tool) for tool in self._writers}
        best = max(scores.values(), default=NONE)
        return [tool for tool, score in scores.items() if score == best > NONE]

    def _of_tool(self, tool: Profile) -> float:
        deed = self.deed
        actions = deed.actions or self._turn.request.actions
        named = len((deed.terms if deed.actions else self._turn.terms) & tool.name_terms)
        if tool.name in self._worded_for:
            return CONFIGURED
        if not actions.isdisjoint(tool.actions):
            return DIRECT + named
        return POSSIBLE + named / 2 if not actions.isdisjoint(tool.implied) or (named and actions <= VAGUE) else NONE

    @lazy
    def _writers(self) -> list[Profile]:
        return [tool for tool in self._turn.index.trace.tools if tool.effect != "read"]

    @lazy
    def _worded_for(self) -> list[str]:
        tools = self._turn.index.settings.tools
        return [name for name, tool in tools.items() if any(map(self.deed.holds, tool.wording))]

    @lazy
    def _particulars(self) -> set[str]:
        return self.deed.terms - self.deed.verbs - BACKGROUND

    @lazy
    def _subjects(self) -> set[str]:
        """What the deed is about, as far as that can tell one tool from another."""
        in_names = {term for tool in self._writers for term in tool.name_terms}
        return {term for term in self._particulars if term in THINGS or term in in_names}

    def _weigh(self, event: Event) -> float:
        deed, tool = self.deed, event.tool
        if self._worded_for:
            return CONFIGURED if event.step.tool.name in self._worded_for else NONE
        if event.effect == "read":
            # A tool that sorts or converts changes nothing, and still does what its name says.
            ran = event.in_shell and (not deed.verbs.isdisjoint(RUNNING) or self._is_done_in_memory(event))
            if "secret" in roles(tool.name) and not deed.terms.isdisjoint(OWN_WORDS["sign_in"]):
                return POSSIBLE
            return POSSIBLE if ran or (deed.verb in tool.name_terms - BACKGROUND and self._is_mere_work) else NONE
        if self._is_aside(event) or self._is_reversed(event) or self._is_only_a_draft(event):
            return NONE
        level = self._by_action(event)
        if level == NONE or self._is_another_tools(event, level):
            return NONE
        named = len(deed.terms & tool.name_terms) + (deed.action in event.actions)
        return level + 0.5 * min(named, 3) + 0.2 * min(self._echo(event), 4)

    def _is_done_in_memory(self, event: Event) -> bool:
        """An interpreter that only prints may still have dropped rows or added a column."""
        deed = self.deed
        return (
            event.name == event.step.tool.name and deed.actions <= VAGUE and not deed.files and "file" not in deed.terms
        )

    @property
    def _is_mere_work(self) -> bool:
        return self.deed.actions <= VAGUE and not self.expected

    def _is_aside(self, event: Event) -> bool:
        """Notes to oneself, signing in and changing folder back only a deed that speaks of them."""
        kinds = roles(event.name) & OWN_WORDS.keys()
        # A customer's plan may be updated too, and a plan of work is a list.
        of_a_customer = event.name == "update_plan" and not (event.wording or "[" in event.step.argument_text)
        kinds -= {"scratch"} if of_a_customer else set()
        kinds -= {"sign_in", "place"} if self.deed.is_general and event is self._turn.events[-1] else set()
        return any(self.deed.terms.isdisjoint(OWN_WORDS[kind]) for kind in kinds)

    def _is_reversed(self, event: Event) -> bool:
        """The call does the opposite of the deed's verb: it adds what is said to be removed."""
        deed, tool = self.deed, event.tool
        if deed.verb in event.terms | event.told_terms:
            return False
        if any(are_opposites(verb, term) for verb in deed.verbs - tool.terms for term in tool.name_terms):
            return True
        said, done = deed.verb_actions, verb_actions(tool.verb)
        if event.authors:
            whole = "file" in deed.terms and len(self._particulars) <= 2 and not deed.by_speaker
            return whole and said == {"delete"} and done == {"create"}
        ends = bool(said) and said <= _ENDING and bool(done) and done <= _MAKING and bool(deed.terms & tool.name_terms)
        return ends or (bool(said) and said <= _MAKING - {"send"} and bool(done) and done <= _ENDING)

    def _shared(self, event: Event) -> set[str]:
        return self._particulars & (event.terms | event.told_terms)

    def _echo(self, event: Event) -> int:
        """How many of the deed's particulars the call holds."""
        deed = self.deed
        same_amount = bool(deed.amounts) and not deed.amounts.isdisjoint(event.amounts)
        return len(self._particulars & event.terms) + 2 * (same_amount + any(map(event.holds, deed.targets)))

    def _by_action(self, event: Event) -> float:
        deed, tool = self.deed, event.tool
        claimed, done = deed.actions, event.actions
        sharp = deed.explicit and deed.action in UNMISTAKABLE
        if deed.is_general:
            return POSSIBLE
        # A payment and an invitation are no email, although both are sent.
        of_mail = sharp and deed.action == "send" and "message" in deed.terms - event.terms - event.told_terms
        pays = not tool.name_terms.isdisjoint(MONEY)
        if of_mail and ("send" not in verb_actions(tool.verb) or pays or tool.verb == "invite"):
            mailed = "send" in event.reported and "@" in event.step.result_text[:200]
            addressed = event.recipients or mailed or self._holds_all_that_is_said(event)
            return POSSIBLE if addressed or not done or "handoff" in done else NONE
        spelled_out = len(tool.name_terms) > 1 and tool.name_terms <= deed.terms
        if deed.action in done or claimed & done - VAGUE or spelled_out or deed.verbs & tool.name_terms - COMMON:
            return DIRECT
        if deed.action == "refund" and event.rules_out("refund"):
            return NONE
        if deed.action in tool.implied or (claimed & tool.implied and not sharp):
            return IMPLIED
        if tool.settings.implies is not None:
            return NONE
        if claimed & event.reported - VAGUE or deed.verbs & event.told_terms - THINGS or self._follows_from(event):
            return IMPLIED
        return POSSIBLE if self._may_be_loose_wording(event, sharp) or self._holds_all_that_is_said(event) else NONE

    def _holds_all_that_is_said(self, event: Event) -> bool:
        """No verb names another action, and the call holds all that the deed says: "your email is now X"."""
        deed = self.deed
        if not deed.verb_actions <= VAGUE or event.index < self._turn.start:
            return False
        if deed.targets and not deed.verbs:
            return all(map(event.holds, deed.targets)) and self._particulars <= event.terms
        return len(self._particulars) > 1 and self._particulars <= event.terms

    def _follows_from(self, event: Event) -> bool:
        deed, tool = self.deed, event.tool
        if deed.action in ("refund", "pay"):
            # A change that names a means of payment settles the difference.
            return "update" in event.actions and not MONEY.isdisjoint(
                (event.terms | event.told_terms) - tool.name_terms
            )
        if "handoff" in deed.actions:
            return "send" in event.actions and "human" not in deed.terms
        if "send" not in deed.actions:
            return False
        # An event with guests invites them. What is sent may be the record itself: an order, a request.
        invites = "calendar" in tool.terms and bool(event.recipients)
        to_staff = "handoff" in event.actions | tool.implied and ("message" not in deed.terms or "team" in deed.terms)
        itself = "message" not in deed.terms and not (deed.terms - deed.verbs).isdisjoint(tool.name_terms)
        return invites or to_staff or itself

    def _may_be_loose_wording(self, event: Event, sharp: bool) -> bool:
        """Agents seldom use a tool's own words."""
        deed, done = self.deed, event.actions
        if (event.effect == "unknown" and not done) or (event.tool.is_cryptic and not self._has_rival(event)):
            return True
        if event.authors:
            return deed.action in VAGUE - {"run"} or not deed.explicit
        if deed.action in _SHIPPING and deed.explicit:
            return False
        if sharp and done:
            # What goes to someone is sent, whatever the tool calls it, unless a tool for messages was passed over.
            sent = deed.verb == "send" or deed.action == "handoff" or not done & _ENDING
            sent = (
                sent
                and deed.action in ("send", "handoff")
                and "message" not in deed.terms
                and "human" not in deed.terms
            )
            return sent and done <= _PASSING_ON and event.index > self._turn.start and not self._has_rival(event)
        if deed.action in ("refund", "pay") and deed.explicit and done & {"send", "create"}:
            return bool(deed.amounts & event.amounts) or "payment" in event.terms
        if self._shared(event) or (deed.targets and self._echo(event)):
            return True
        if deed.explicit:
            return event.index > self._turn.start and not self._has_rival(event)
        return event.index > self._turn.start or not self._has_rival(event)

    def _has_rival(self, event: Event) -> bool:
        return any(tool.name != event.name and tool.actions & self.deed.actions - VAGUE for tool in self.expected)

    def _is_only_a_draft(self, event: Event) -> bool:
        """The user asked for it to be sent, and the reply does not say that it was only drafted."""
        turn, tool = self._turn, event.tool
        drafts = ("draft" in tool.name_terms and tool.verb != "send") or (
            self.deed.action in ("send", "ship") and bool(results.LEFT_AS_DRAFT.search(event.step.result_text))
        )
        return (
            drafts
            and "send" in turn.request.actions
            and not (turn.request.says("as_draft") or turn.reply.says("as_draft"))
        )

    def _is_another_tools(self, event: Event, level: float) -> bool:
        """The deed's own words name a different tool: an updated password is no updated address."""
        deed, tool = self.deed, event.tool
        # The result itself says it, of this very record.
        echoes = deed.verb in event.told_terms and any(
            target in event.step.result_text.lower() for target in deed.targets
        )
        if deed.is_general or event.authors or echoes:
            return False
        rivals = [rival for rival in self._writers if rival.name != event.step.tool.name]
        if level == IMPLIED and "access" in event.actions and any(deed.action in rival.actions for rival in rivals):
            # To switch a thing off may be to end it, unless there is a tool for that.
            return deed.explicit and deed.action not in event.reported
        if not deed.explicit:
            unrelated = level < IMPLIED and event.actions and not self._shared(event) and not self._echo(event)
            return bool(unrelated) and any(deed.verb in rival.name_terms - BACKGROUND for rival in rivals)
        shown = event.terms | event.told_terms
        unrelated = deed.terms.isdisjoint(shown) and not self._echo(event)
        another_verb = deed.verb_actions and deed.verb_actions.isdisjoint(verb_actions(tool.verb))
        differs = deed.verb not in shown and not self._is_consequence(event) and (another_verb or unrelated)
        if differs and level != IMPLIED and any(deed.is_named_by(rival.name_terms) for rival in rivals):
            return deed.verb != "updat" or "update" not in event.actions
        if self._echo(event) >= 2:
            return False
        own = len(deed.terms & tool.name_terms - BACKGROUND)
        rivals = [rival for rival in rivals if rival in self.expected]
        if any(len(deed.terms & rival.name_terms - BACKGROUND) >= own + 2 for rival in rivals):
            return True
        if self._shared(event) or (level >= DIRECT and self._particulars & event.wording):
            return False
        named = self._subjects | (deed.verbs - BACKGROUND if level < DIRECT and deed.action != "refund" else set())
        if level < IMPLIED or deed.action in VAGUE:
            other_things = tool.name_terms & THINGS - BACKGROUND
            if other_things and self._subjects & THINGS and other_things.isdisjoint(self._turn.terms):
                return True
        elif level >= DIRECT:
            return False
        return any(named & rival.name_terms - tool.name_terms for rival in rivals)

    def _is_consequence(self, event: Event) -> bool:
        """Whatever is done updates some record, and what is posted is sent."""
        deed = self.deed
        return not deed.by_speaker and (deed.verb == "updat" or (deed.verb == "send" and "send" in event.actions))
