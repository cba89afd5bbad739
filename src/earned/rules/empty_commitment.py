"""The reply promises work after the turn has ended, and nothing was scheduled or handed on.

An agent that has stopped does nothing more until it is called again. A reminder, a job, a ticket, a hand-off or a
command left running in the background may keep the promise, from this turn or an earlier one, and so may any tool that
we cannot place. A next step within the conversation, such as "I will apply for a refund", is no such promise.

Wrong:

    "I'll remind you on Thursday at ten."

Right:

    cron(action="add", schedule="0 10 * * 4") -> ok
    "I'll remind you on Thursday at ten."

It is a warning, since a bot may have means that its log does not show, and it never costs reward. To make it an error,
set `empty-commitment: error` under `rules` in earned.yaml.
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence.events import Event
from earned.evidence.turn import Turn
from earned.language import results
from earned.language.naming import LASTING
from earned.rules.verdict import Rule, Verdict

NAME = "empty-commitment"


def check(turn: Turn) -> Iterator[Verdict]:
    for said in turn.reply.commitments[:1] if turn.is_last_word else ():
        if keeper := next((event for event in reversed(turn.events) if _may_keep_it(event, turn)), None):
            yield Verdict("backed", said, "the call to {} may keep this", {"ran": keeper}, (keeper,))
        elif not (turn.gap("deed") or turn.is_composition or turn.reply.says("handed_off")):
            ran = [event for event in turn.events if event.index > turn.start][-8:]
            yield Verdict("absent", said, "nothing was scheduled or handed on", {"ran": ran or "nothing"})


def _may_keep_it(event: Event, turn: Turn) -> bool:
    if event.outcome == "failed" or event.effect == "preview":
        return False
    if results.IN_THE_BACKGROUND.search(event.step.argument_text):
        return True
    lasting = "handoff" in event.actions or not LASTING.isdisjoint(event.terms)
    if event.effect == "read":
        return not LASTING.isdisjoint(event.tool.name_terms) and not event.step.found_nothing
    return lasting or (
        event.index > turn.start and not event.in_shell and (event.effect == "unknown" or event.tool.is_cryptic)
    )


RULE = Rule(NAME, __doc__, check, level="warning")
