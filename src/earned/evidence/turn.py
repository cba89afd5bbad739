"""One reply, and the index as it stood when the reply was made."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from earned.caching import lazy
from earned.evidence.bodies import leaves, opened
from earned.evidence.events import Event
from earned.evidence.facts import Source
from earned.evidence.gaps import Gap, Subject, cut_off
from earned.evidence.index import Index
from earned.evidence.policy import Rulebook, rulebook
from earned.evidence.steps import Step
from earned.formats.answers import answer_in
from earned.language.naming import OWN_RECORDS, READING_FILES, roles
from earned.language.statements import Statement
from earned.language.utterance import Utterance

_RECENT_SOURCES = 12
_LONGEST_POLICY = 50_000


def _as_rules(step: Step) -> str:
    fields = leaves(opened(step.result_text[:_LONGEST_POLICY]))
    return "\n".join(f"- {key}: {value}".replace("_", " ") if key else str(value) for key, value in fields)


class Turn:
    def __init__(self, index: Index, message: int, explains: bool = False) -> None:
        #: The witnesses of what passes are wanted too.
        self.explains = explains
        self.index = index
        self.message = message
        self.reply = index.utterance(message)
        #: The user's message that began this turn, or -1.
        self.start = index.before[message][0]

    @property
    def request(self) -> Utterance:
        return self.index.utterance(self.start)

    @property
    def previous_reply(self) -> Utterance:
        """What the assistant said last before this turn."""
        return self.index.utterance(self.index.before[self.start][1] if self.start >= 0 else -1)

    @property
    def task(self) -> Utterance:
        """What says which work is wanted: the request, or the proposal that it agrees to."""
        return self.previous_reply if self.got_go_ahead else self.request

    def requests(self, count: int) -> Iterator[tuple[int, Utterance]]:
        """The user's latest messages with their places, the latest first."""
        places = (source.index for source in self.sources if source.origin == "user")
        return ((place, self.index.utterance(place)) for place in islice(places, count))

    @property
    def is_first(self) -> bool:
        return self.start < 0 or self.index.before[self.start][0] < 0

    @lazy
    def got_go_ahead(self) -> bool:
        """The assistant proposed something, and the user has just agreed."""
        return self.request.says("go_ahead") and self.previous_reply.says("proposal")

    @lazy
    def asked_to_act(self) -> bool:
        return self.got_go_ahead or self.request.commands

    @lazy
    def only_enquired(self) -> bool:
        return not self.asked_to_act and self.request.says("enquiry")

    @lazy
    def terms(self) -> set[str]:
        """What this exchange is about."""
        return self.reply.terms | self.request.terms | self.previous_reply.terms

    @lazy
    def events(self) -> list[Event]:
        return self.index.trace.events_up_to(self.message)

    @lazy
    def answered(self) -> list[Step]:
        """The latest calls whose results the agent had."""
        return self.index.trace.answered_before(self.message, 30)

    @lazy
    def sources(self) -> list[Source]:
        """The latest first."""
        return self.index.recent(self.message, _RECENT_SOURCES)

    @lazy
    def came_up_empty(self) -> bool:
        """The last call of this turn failed, or found nothing."""
        return any(
            step.index > self.start and (step.outcome == "failed" or (step.found_nothing and not step.writes))
            for step in self.answered[-1:]
        )

    @lazy
    def latest_results(self) -> list[Source]:
        """Those that the reply answers from: this turn's, or else the last turn's. The latest first."""
        found = [source for source in self.sources if source.step and source.step.outcome != "failed"]
        since = self.start if self.looked else self.index.before[self.start][0]
        return [source for source in found if source.index > since][:6]

    @property
    def wrote(self) -> bool:
        return any(step.index > self.start and step.writes for step in self.answered)

    @property
    def is_last_word(self) -> bool:
        """The turn ends with this reply."""
        messages = self.index.conversation.messages
        following = messages[self.message + 1 : self.message + 2]
        is_answer = messages[self.message].spoken is not None
        return not self.comes_with_calls and (is_answer or all(message.role == "user" for message in following))

    @property
    def comes_with_calls(self) -> bool:
        """It is said while work goes on, and so speaks mostly of what will be."""
        return not all(map(answer_in, self.index.conversation.messages[self.message].calls))

    @property
    def looked(self) -> bool:
        return any(step.index > self.start for step in self.answered[-1:])

    @lazy
    def policy(self) -> Rulebook:
        """The rules that the agent was given, and those that it has looked up."""
        given = self.index.brief.policy
        steps = [step for step in self.answered if "policy" in roles(step.tool.name) and step.outcome == "succeeded"]
        return rulebook("\n\n".join([given.text, *dict.fromkeys(map(_as_rules, steps))])) if steps else given

    @lazy
    def is_composition(self) -> bool:
        """The user wants a text, in which things may be made up. An agent with tools is not let off a mere draft."""
        if self.request.says("composing"):
            return True
        alone = not self.index.trace.tools and not self.index.brief.is_business
        return alone and any(said.says("drafting") or said.says("composing") for _, said in self.requests(3))

    @lazy
    def is_coding(self) -> bool:
        return any(
            event.in_shell or event.authors or event.name.lower() in READING_FILES for event in self.events[-20:]
        )

    @lazy
    def keeps_records(self) -> bool:
        """The tools in hand hold someone's own people and things: mail, a calendar, orders."""
        called = [event.tool for event in self.events if event.index > self.start]
        return any(not tool.name_terms.isdisjoint(OWN_RECORDS) for tool in called or self.index.trace.tools)

    def has_evidence(self, statement: Statement) -> bool:
        """There is something of this case for it to rest on. With nothing, it is as likely general knowledge."""
        if self.is_composition:
            return False
        if statement.is_amid("as_found") or self.answered or self.index.brief.is_business:
            return True
        # Someone with nothing to look things up in gives plans and estimates, unless it speaks for a business.
        index = self.index
        if index.record.numbers or index.conversation.ledger or (index.trace.tools and index.brief.policy.figures):
            return True
        answers_a_sum = self.request.figures and len(self.reply.sentences) <= 3
        in_business = index.trace.tools or index.brief.says("serving") or statement.is_amid("business")
        return bool(in_business or answers_a_sum) and statement.is_amid("personal")

    def gap(self, subject: Subject) -> Gap | None:
        known = (gap for gap in self.index.gaps if gap.since <= self.message and subject in gap.bears_on)
        cut = (cut_off(source.text, source.index) for source in self.sources) if subject != "deed" else iter(())
        return next(known, None) or next(filter(None, cut), None)
