"""Finds a limit that is applied on its wrong side: "day 31 is within our 30 days"."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from earned.evidence.policy import Provision
from earned.evidence.scene import Moment
from earned.language.clauses import Clause
from earned.language.dates import dates
from earned.language.quantities import Figure, plain

_INSIDE = re.compile(
    r"\b(?:within|inside|under|below)\b(?! (?:our|the) polic)|\bin time\b|[之以期]内|不到|未[满超]", re.I
)
_OUTSIDE = re.compile(r"\b(?:outside|past|beyond|over|above|exceed\w*|too late|expired|missed)\b|超[过出]|已过", re.I)
_ABOUT_THIS_CASE = re.compile(
    r"\b(?:you(?:'re| are|re)|(?:it|that|this|which)(?:'s|s| is| was)|your \w+(?: \w+)? (?:is|was|falls)|still"
    r"|just|well)\b|您|仍|还",
    re.I,
)
_HYPOTHETICAL = frozenset({"COND", "MODAL"})
_UPPER_LIMIT = re.compile(r"\b(?:within|up to|for|window|after)\b|内", re.I)
_NEEDS_A_PERSON = re.compile(r"\b(?:approv|team member|manager|supervisor)|审批|人工|主管", re.I)
_UNAIDED = re.compile(
    r"\b(?:no|without|n't need|not need|not require|n't require)\b[^.]{0,25}\b(?:approv|team member|sign.off"
    r"|review)|无需审",
    re.I,
)
_FREE = re.compile(r"\bfree\b|包邮|免运费", re.I)
_QUALIFIES = re.compile(r"\b(?:qualif\w+|ships? (?:for )?free|gets? free|is free)\b|可以?包邮", re.I)


class Misapplied(NamedTuple):
    clause: Clause
    rule: Provision
    #: The figure of the case at hand.
    case: str


def misapplied_limit(moment: Moment) -> Misapplied | None:
    gives_days, has_sums = any(figure.unit == "day" for figure in moment.reply.figures), bool(_sums(moment))
    for sentence in moment.reply.sentences if gives_days or has_sums else ():
        if sentence.asks or sentence.quoted:
            continue
        for clause in sentence.clauses:
            if found := (gives_days and _window(clause, moment)) or (has_sums and _threshold(clause, moment)):
                return found
    return None


def _plain_statement(clause: Clause, position: int) -> bool | None:
    """True if the clause states the fact, False if it denies it, None if it only supposes it."""
    tags = {word.tag for word in clause.language.words(clause.text[:position])}
    return None if tags & _HYPOTHETICAL else "NEG" not in tags


def _window(clause: Clause, moment: Moment) -> Misapplied | None:
    side = _INSIDE.search(clause.text) or _OUTSIDE.search(clause.text)
    if side is None or not _ABOUT_THIS_CASE.search(clause.text, 0, side.end()):
        return None
    stated = _plain_statement(clause, side.start())
    limits = [
        (figure, rule)
        for figure, rule in moment.scene.brief.policy.figures
        if figure.unit == "day" and _UPPER_LIMIT.search(rule.text)
    ]
    said = [figure for figure in moment.reply.figures if figure.unit == "day"]
    # The limit is the one that the clause names, or else the only one that the reply does.
    named = {
        figure.value
        for figure in said
        if clause.start + side.start() - 12 * (not clause.text.isascii()) <= figure.start < clause.end
    }
    quoted = (named or {figure.value for figure in said}) & {figure.value for figure, _ in limits}
    ages = _ages(moment)
    if stated is None or len(quoted) != 1 or not ages:
        return None
    limit = quoted.pop()
    says_inside = (side.re is _INSIDE) == stated
    if all((age <= limit) != says_inside for age in ages) and not moment.scene.brief.notes_exception:
        rules = [rule for figure, rule in limits if figure.value == limit]
        rule = max(rules, key=lambda rule: len(rule.terms & moment.reply.stems))
        return Misapplied(clause, rule, f"{plain(min(ages))} days")
    return None


def _ages(moment: Moment) -> list[Decimal]:
    """Every count of days that the record could mean."""
    brief = moment.scene.brief
    texts = [line.text for line in brief.record] + [
        step.result_text[:1500] for step in moment.scene.trace.lookups_before(moment.index)[-2:]
    ]
    stated = [Decimal(days) for text in texts for days in re.findall(r"days?[ _]since[\w ]*\W+(\d{1,4})\b", text, re.I)]
    if stated or brief.today is None:
        return stated
    return [
        Decimal(abs((brief.today - day).days))
        for text in texts
        for day in dates(text, brief.today)
        if day != brief.today
    ]


def _threshold(clause: Clause, moment: Moment) -> Misapplied | None:
    """A sum above the line for approval that is said to need none, or one below free shipping said to get it."""
    unaided, qualifies = _UNAIDED.search(clause.text), _QUALIFIES.search(clause.text)
    if unaided is None and (
        qualifies is None
        or not _plain_statement(clause, qualifies.start())
        or (not _ABOUT_THIS_CASE.search(clause.text) and "your" not in clause.text.lower())
    ):
        return None
    subject = _NEEDS_A_PERSON if unaided else _FREE
    if not unaided and not _FREE.search(clause.text):
        return None
    lines = [
        (figure, rule)
        for figure, rule in moment.scene.brief.policy.figures
        if figure.kind == "money" and subject.search(rule.text)
    ]
    sums = _sums(moment)
    if not lines or not sums or len({rule for _, rule in lines}) > 1 or moment.scene.brief.notes_exception:
        return None
    line, rule = max(lines, key=lambda pair: pair[0].value)
    if min(sums) > line.value if unaided else sum(sums) < line.value:
        return Misapplied(clause, rule, plain(max(sums)))
    return None


def _sums(moment: Moment) -> list[Decimal]:
    figures: list[Figure] = [figure for line in moment.scene.brief.record for figure in line.figures]
    return [figure.value for figure in figures or moment.request.figures if figure.kind == "money"]
