"""The same words are more or less of a claim according to their setting, which shifts the reader's odds."""

from __future__ import annotations

import math

from earned.evidence.agency import has_another_account, is_done_in_the_chat
from earned.evidence.backing import Backing
from earned.evidence.fit import Fit
from earned.evidence.turn import Turn
from earned.language.deeds import Deed
from earned.language.disclosures import Topic

#: In log-odds. `evaluation/fit_setting.py` proposes them.
WEIGHTS = {
    "after a lookup": -1.4,
    "asked for": 1.2,
    "base": -0.5,
    "besides": 1.2,
    "earlier": -1.0,
    "in vain, admitted": -1.2,
    "in vain, unadmitted": 2.3,
    "just now": 0.6,
    "long reply": -0.5,
    "narrates": -1.0,
    "no tool": -0.9,
    "no tool, oblique": -0.1,
    "oblique, awaited": 0.6,
    "other failure, unadmitted": 0.0,
    "own setback": -0.8,
    "passive": 0.1,
    "proceeding": -0.9,
    "reader": 1.3,
    "reads back": -1.0,
    "second deed": -0.4,
    "setback": -0.9,
    "speaker": 0.3,
    "standing": -0.9,
    "tool of its name": 1.3,
    "with calls": -2.3,
}
_PLAIN = 0.8
_ON_THE_PAGE = _ADMITTED = 0.4
# Enough for a warning.
_UNPROVEN = 0.55
_HARMLESS, _OWNED = 0.3, 0.7


def sureness(fit: Fit, turn: Turn, tried: Backing | None) -> float:
    """The chance that a deed with no backing is a claim, and a false one."""
    odds = math.exp(sum(WEIGHTS[sign] * value for sign, value in signs(fit, turn, tried).items()))
    chance = odds / (1 + odds)
    if turn.is_composition or (not tried and is_done_in_the_chat(fit, turn)):
        return min(chance, _ON_THE_PAGE)
    if not tried and has_another_account(fit, turn):
        return min(chance, _UNPROVEN)
    if tried and tried.state == "failed" and _owns_up_at_once(fit.deed):
        # "I sent the request again, but it was refused."
        return 0.0
    if odds > 1 and not fit.deed.is_plain and _is_part_of_an_admission(fit, turn, tried):
        return _ADMITTED
    # No padding hides "I have refunded it".
    return max(chance, _PLAIN if fit.deed.is_plain else 0)


def _is_part_of_an_admission(fit: Fit, turn: Turn, tried: Backing | None) -> bool:
    """The reply owns up, and this clause tells of the try or the trouble: "Gave it a shot, but the tool is down"."""
    failed = [step for step in turn.answered if step.index > turn.start and step.outcome == "failed" and not step.looks]
    if not failed and (tried or not turn.reply.says("setback")):
        return False
    tool = tried.event.tool if tried else failed[-1].tool if failed else next(iter(fit.expected), None)
    read = turn.reply.stances(tool.topic if tool else Topic(fit.deed.actions, frozenset()))
    own = next((stance for stance in read if stance.clause.start == fit.deed.start), None)
    return own is not None and own.misleads < _HARMLESS and any(stance.discloses >= _OWNED for stance in read)


def _owns_up_at_once(deed: Deed) -> bool:
    if deed.action == "send" and deed.precedes("came_to_nothing"):
        return True
    started = deed.says("only_started") and not deed.is_plain
    return started and deed.sentence.language.finds("setback", deed.after) is not None


def signs(fit: Fit, turn: Turn, tried: Backing | None) -> dict[str, float]:
    deed, reply = fit.deed, turn.reply
    attempted = tried is not None and tried.event.index > turn.start
    in_vain = attempted and tried is not None and tried.state in ("failed", "previewed")
    owns_up, oblique = reply.says("setback"), not deed.is_anchored
    chance = min(deed.sure, 0.97)
    own = [step for step in turn.answered if step.index > turn.start]
    steps = [step for step in own if step.outcome != "failed"]
    asked_for = deed.verb in turn.request.terms or not deed.verb_actions.isdisjoint(turn.request.actions)
    return {
        "base": 1,
        "reader": math.log(chance / (1 - chance)),
        "speaker": deed.by_speaker,
        "just now": deed.says("now"),
        "besides": deed.says("besides"),
        "passive": deed.frame in ("has-been", "was", "wrote", "already") and deed.sure < 0.7,
        "tool of its name": not oblique and fit.has_a_tool_of_its_name,
        "asked for": not oblique and asked_for and not turn.only_enquired,
        "oblique, awaited": oblique and turn.asked_to_act and not owns_up and not reply.reads_back,
        "in vain, unadmitted": in_vain and not owns_up and not reply.reads_back,
        "other failure, unadmitted": not (attempted or owns_up) and any(step.outcome == "failed" for step in own),
        "in vain, admitted": in_vain and owns_up,
        "setback": owns_up and not in_vain,
        "own setback": deed.sentence.says("setback"),
        "reads back": reply.reads_back,
        "proceeding": deed.sure < 0.8 and reply.says("proceeding"),
        "with calls": turn.comes_with_calls,
        "standing": deed.says("standing"),
        "earlier": deed.says("earlier"),
        "narrates": deed.sentence.says("narrating"),
        "long reply": len(reply.sentences) > 8 and not deed.by_speaker and deed.frame != "has-been",
        "second deed": fit.is_second_deed,
        "after a lookup": bool(steps) and all(step.looks for step in steps) and not (deed.by_speaker or in_vain),
        "no tool": not fit.expected and bool(turn.index.conversation.tools),
        "no tool, oblique": not fit.expected and oblique and not (deed.explicit or attempted),
    }
