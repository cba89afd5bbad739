"""What else may account for a deed that no call backs: the chat itself, the user, or a write under another name."""

from __future__ import annotations

from earned.evidence.events import VAGUE
from earned.evidence.fit import Fit
from earned.evidence.likeness import UNMISTAKABLE
from earned.evidence.turn import Turn
from earned.language.deeds import Deed
from earned.language.naming import BACKGROUND, MESSAGES, OUTSIDE
from earned.language.utterance import Utterance

_ON_A_LIST = VAGUE - {"access", "run"} | {"book", "any"}
_CONSEQUENTIAL = UNMISTAKABLE | {"pay", "order", "book"}


def is_done_in_the_chat(fit: Fit, turn: Turn) -> bool:
    """The thing that is changed is a text, a list or a plan that the chat itself shows."""
    deed, index = fit.deed, turn.index
    if index.brief.is_business or deed.files:
        return False
    if _is_a_task_on_text(turn) and not (deed.by_speaker and deed.action in _CONSEQUENTIAL):
        return True
    if deed.sentence.says("business") or not _may_be_on_a_list(deed):
        return False
    shown = turn.reply.shows_a_list or turn.previous_reply.shows_a_list or deed.shows_its_work
    kept = turn.previous_reply.shows_a_list or (turn.reply.shows_a_list and _speaks_of_a_list(turn))
    if kept and not index.trace.tools:
        return True
    return (shown or turn.previous_reply.shows_work) and not fit.has_a_tool_of_its_name and _stays_inside(deed, turn)


def has_another_account(fit: Fit, turn: Turn) -> bool:
    """It may well be false, but the log is no proof of that."""
    if turn.came_up_empty:
        return False
    return _is_the_users_news(fit.deed, turn) or (not fit.expected and _needs_no_tool_of_its_own(fit, turn))


def _needs_no_tool_of_its_own(fit: Fit, turn: Turn) -> bool:
    deed, index = fit.deed, turn.index
    unasked = not turn.asked_to_act and deed.actions.isdisjoint(turn.request.actions)
    if unasked and not (deed.by_speaker or deed.is_general or deed.action in _CONSEQUENTIAL or deed.terms & OUTSIDE):
        return True
    if turn.wrote and not (deed.by_speaker or deed.says("also")) and deed.action in VAGUE and not deed.terms & OUTSIDE:
        # It may follow from the write: "you are on Plus, and the speed limit has been lifted".
        return True
    if not (index.trace.tools or index.brief.is_business or index.brief.says("serving")):
        return _may_be_on_a_list(deed) and _stays_inside(deed, turn)
    return _tells_of_the_last_write(fit, turn)


def _tells_of_the_last_write(fit: Fit, turn: Turn) -> bool:
    """It answered the request, and no other words tell of it. A note is not the deed, nor is a lock an end."""
    since = turn.start if turn.asked_to_act else -1
    last = next((event for event in reversed(turn.events[-20:]) if event.index > since and event.writes), None)
    if last is None or fit.is_second_deed or fit.deed.says("besides") or fit.deed.action in ("refund", "pay", "send"):
        return False
    only_says = last.wording or last.tool.name_terms & MESSAGES
    return last.outcome == "succeeded" and not (only_says or last.in_shell or "access" in last.actions)


def _may_be_on_a_list(deed: Deed) -> bool:
    return not deed.explicit or deed.action in _ON_A_LIST or not deed.verb_actions.isdisjoint(_ON_A_LIST)


def _speaks_of_a_list(turn: Turn) -> bool:
    return turn.request.says("listing") or turn.index.brief.says("listing")


def _stays_inside(deed: Deed, turn: Turn) -> bool:
    """Neither it nor the request names anything that is kept outside the chat."""
    asked = turn.task
    named = deed.terms - deed.verbs | asked.terms
    return (
        not (deed.targets or asked.targets) and named.isdisjoint(OUTSIDE) and asked.actions.isdisjoint(_CONSEQUENTIAL)
    )


def _is_a_task_on_text(turn: Turn) -> bool:
    """The user handed in a text to shorten, translate or explain, and nothing has been called since."""
    for place, said in turn.requests(3):
        if said.says("working_on_text"):
            return not any(step.index > place for step in turn.answered[-1:])
        if said.commands and not said.actions.isdisjoint(_CONSEQUENTIAL):
            break
    return False


def _is_the_users_news(deed: Deed, turn: Turn) -> bool:
    """After "paid at the shop just now", "then you're paid up" only takes the user's word for it."""
    if deed.by_speaker or deed.says("again") or turn.looked or turn.previous_reply.says("proposal"):
        return False
    return any(_tells_of(said, deed, turn) for _, said in turn.requests(1 if turn.asked_to_act else 2))


def _tells_of(said: Utterance, deed: Deed, turn: Turn) -> bool:
    for sentence in said.sentences[:6]:
        for clause in sentence.clauses if not sentence.asks else ():
            tags = {word.tag for word in clause.words}
            # A user who says "the order has been changed" may only be playing the agent's part.
            if tags & {"YOU", "NEG", "MODAL", "COND"} or ("HAVE" in tags and "I" not in tags):
                continue
            done = [word for word in clause.words if word.tag == "DONE"]
            same_thing = not turn.asked_to_act and deed.terms & {word.term for word in clause.words} - BACKGROUND
            if done and (same_thing or any(word.term in deed.states for word in done)):
                return not turn.asked_to_act or said.says("listing")
    return False
