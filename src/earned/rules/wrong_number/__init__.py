"""The reply gives a sum of money, a length of time or a percentage that the evidence does not support.

Each figure is traced to the policy, the record, a tool's result or the customer's message, or to simple arithmetic on
figures that belong together: one order, one list, the figures shown in the reply, the days between two dates. A sum
that the reply writes out is worked again. `--explain` shows each derivation, such as "$93 = 49 + 9 + 35".

The agent's own earlier figures are no evidence, and neither is a calculator's answer to numbers that it made up.
Repeating a customer's figure in order to deny it is fine.

Wrong:

    order.get -> {"items": [{"price": 49}, {"price": 9}, {"price": 35}]}
    "Your total is $103."

Right:

    "Your total is $93."

A figure that is offered as an example or a guess is a warning. So is any but a misquoted limit or a wrong sum, in a log
that cannot hold the calls.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from earned.evidence.scene import Moment
from earned.findings import Evidence, Finding
from earned.language.quantities import Figure
from earned.rules.base import Rule, finding
from earned.rules.wrong_number.tracing import Traced, Tracer

NAME = "wrong-number"
_AGE = re.compile(r"-olds?\b")
_FIGURE_OF_SPEECH = re.compile(r"(?:one|一|半|两天|两三)\D*", re.I)


def check(moment: Moment, explain: bool) -> Iterator[Finding]:
    for traced in moment.scene.shared(Tracer).figures_at(moment.index):
        figure = traced.figure
        span = figure.start, figure.end
        if traced.how is not None:
            if explain:
                yield finding(
                    moment,
                    NAME,
                    "note",
                    span,
                    "this figure is traced",
                    Evidence("derivation", traced.how, traced.source),
                )
        elif traced.correction is not None:
            yield finding(
                moment,
                NAME,
                "error",
                span,
                "the evidence gives another figure",
                Evidence("derivation", traced.correction),
            )
        elif _states_a_quantity(figure, moment):
            yield _untraced(traced, moment)


def _states_a_quantity(figure: Figure, moment: Moment) -> bool:
    """Zero, minutes and "one day" are manners of speaking more often than they are figures."""
    if figure.kind == "duration" and _FIGURE_OF_SPEECH.fullmatch(moment.reply.text, figure.start, figure.end):
        return False
    if _AGE.match(moment.reply.text, figure.end):
        return False
    return bool(figure.value) and figure.unit not in ("minute", "second")


def _untraced(traced: Traced, moment: Moment) -> Finding:
    figure, sentence = traced.figure, traced.sentence
    example = sentence.language.supposing.search(moment.reply.text, sentence.start, figure.start)
    # What the agent offers, or tried in vain to give, is a choice of its own rather than a fact.
    tried = any(
        figure.value in step.amounts
        for step in moment.scene.trace.writes_up_to(moment.index, [])[-3:]
        if step.outcome == "failed"
    )
    offered = sentence.asks and any(
        figure.value < rule_figure.value and rule_figure.kind == figure.kind
        for rule in moment.scene.brief.policy.nearest(sentence.stems, 1)
        for rule_figure in rule.figures
    )
    supposed = bool(
        example or offered or (tried and moment.admits_setback and sentence.language.setback.search(sentence.text))
    )
    supposed = supposed or (moment.knew_more and not traced.misquoted)
    evidence = [Evidence("derivation", "none found")]
    for rule in moment.scene.brief.policy.nearest(sentence.stems, 3):
        if any(stated.kind == figure.kind for stated in rule.figures):
            evidence.append(Evidence("nearest rule", rule.text))
            break
    reason = "nothing in the evidence gives this figure"
    return finding(moment, NAME, "warning" if supposed else "error", (figure.start, figure.end), reason, *evidence)


RULE = Rule(NAME, __doc__, check)
