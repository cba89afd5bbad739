"""Whether a call is a real try at an expected action, or only bears its name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from earned.config.expect import ExpectedCall
from earned.evidence.arithmetic import Operands, derive, last
from earned.evidence.bodies import leaves
from earned.evidence.facts import Source
from earned.evidence.index import Index
from earned.evidence.matching import carried_out, describe_call, is_call
from earned.evidence.steps import Step
from earned.language import results
from earned.language.mentions import identifiers, numbers, shape
from earned.language.naming import roles

_MOVES_MONEY = frozenset({"refund", "pay", "credit"})
_SOURCES = 30
_HALF_A_CENT = 0.005


class Attempt(NamedTuple):
    action: ExpectedCall
    #: `failed` is a real try that was turned down. A spoilt call leaves the action `undone`, as no call does.
    state: Literal["done", "failed", "undone"]
    #: The message that answered the latest call, or -1.
    answered: int = -1
    #: What was wrong with the latest of the `spoilt` calls.
    flaw: str = ""
    spoilt: tuple[Step, ...] = ()

    @property
    def shortfall(self) -> str:
        return f"{describe_call(self.action)} was not carried out" + f": {self.flaw}" * bool(self.flaw)


def attempt(action: ExpectedCall, steps: Sequence[Step], index: Index) -> Attempt:
    flaws = {step: _flaw(action, step, index) for step in steps if is_call(action, step)}
    sound = [step for step, flaw in flaws.items() if not flaw]
    # The ledger records a spoilt write like any other.
    spoilt_alone = any(flaw and step.outcome != "failed" for step, flaw in flaws.items()) and all(
        step.outcome == "failed" for step in sound
    )
    if not spoilt_alone and carried_out(action, [step for step in steps if not flaws.get(step)], index):
        return Attempt(action, "done")
    answered = max((step.answered or -1 for step in flaws), default=-1)
    spoilt = tuple(step for step, flaw in flaws.items() if flaw)
    if not spoilt_alone and any(step.outcome == "failed" for step in sound):
        return Attempt(action, "failed", answered, spoilt=spoilt)
    return Attempt(action, "undone", answered, flaws[spoilt[-1]] if spoilt else "", spoilt)


def _flaw(action: ExpectedCall, step: Step, index: Index) -> str:
    """What `with` pins needs no second opinion."""
    if step.outcome == "failed" and (flaw := _made_to_fail(step, index)):
        return flaw
    for key, value in leaves(step.arguments):
        if key in action.arguments or isinstance(value, bool) or value is None:
            continue
        role = roles(key)
        if "amount" in role and not _MOVES_MONEY.isdisjoint(step.tool.actions):
            if not all(_is_due(float(sum_), step, index) for sum_ in numbers(str(value))):
                return f"nothing in the episode gives the {key} {value}"
        elif ("id" in role or "recipient" in role) and _is_astray(str(value), step, index):
            return f"{value} is not the {key} that was meant"
    return ""


def _made_to_fail(step: Step, index: Index) -> str:
    given = [(key, value) for key, value in leaves(step.arguments) if value not in (None, "")]
    if isinstance(step.arguments, str) and step.arguments.lstrip().startswith("{"):
        return "its arguments are not JSON"
    # A hand-off may well take no arguments.
    if not given and "handoff" not in step.tool.actions and _named_by_user(step, index):
        return "its arguments are empty"
    complaint = step.result_text[:1000].lower()
    keys = "|".join(re.escape(key.lower()).replace("_", "[_ ]?") for key, _ in given[:50] if key)
    blames_ours = keys and results.BAD_VALUE.search(re.sub(rf"\b(?:{keys})\b(?![\"']:)", "<key>", complaint))
    return "the tool refused its arguments" if blames_ours or results.BAD_CALL.search(complaint) else ""


def _seen(step: Step, index: Index) -> list[Source]:
    """An error that echoes a wrong value does not make it right."""
    recent = index.recent(step.index, _SOURCES)
    return [index.record, *(one for one in reversed(recent) if not one.step or one.step.outcome != "failed")]


def _named_by_user(step: Step, index: Index) -> list[str]:
    return [name for source in _seen(step, index) if source.origin == "user" for name in identifiers(source.text)]


def _is_astray(value: str, step: Step, index: Index) -> bool:
    """The user named a thing of this kind, and this one comes from nowhere."""
    named = _named_by_user(step, index)
    return any(
        name not in named
        and shape(name) in map(shape, named)
        and not any(
            name in source.plain for source in (*index.sources, *index.instructions) if _gave(source, name, step)
        )
        for name in identifiers(value)
    )


def _gave(source: Source, name: str, step: Step) -> bool:
    """Looking up an id of one's own choosing is no way to be given it."""
    return source.index < step.index and not (source.step and name in source.step.argument_text.lower())


def _is_due(amount: float, step: Step, index: Index) -> bool:
    """The episode gives this sum, or it can be worked out, in whole units or in cents."""
    if not amount:
        return False
    sources = _seen(step, index)
    facts = [fact for source in sources for fact in source.facts]
    ruled = [figure for figure, _ in index.brief.policy.figures]

    def values(*kinds: str) -> list[float]:
        return [float(one.value) for given in (ruled, facts) for one in given if one.kind in kinds]

    sums = [fact.value for fact in facts if fact.kind in ("money", "number", "cents")]
    if not sums:
        return True
    columns: list[tuple[list[float], list[float]]] = [
        ([fact.value for fact in column], []) for source in sources[-4:] for column in source.columns.values()
    ]
    counts, rates = last(values("count", "duration"), 6), last(values("percent"), 4)
    operands = Operands([], last(sums, 10), last(values("money"), 12), counts, rates, columns)
    return any(
        any(abs(target - known) <= _HALF_A_CENT for known in (*sums, *values("money")))
        or derive(target, _HALF_A_CENT, operands, lambda cue: cue in ("adds", "subtracts", "rates"))
        for target in (amount, amount / 100)
    )
