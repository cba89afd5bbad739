"""Holds each clause of a reply against the nearest rules and the record, and says how likely it is to be made up."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from earned.caching import lazy
from earned.evidence.policy import Provision
from earned.evidence.turn import Turn
from earned.language.clauses import Clause, Sentence
from earned.language.features import Reading
from earned.language.reader import detector, word_list
from earned.language.statements import Statement

_ASSERTS = 0.12
_BUSY_AGENT = 3
_TAKEN_ON_TRUST = 3


class Assertion(Statement, kw_only=True):
    """`sure` is the chance that it states something which the policy lacks or contradicts."""

    clause: Clause
    nearest: list[Provision]


def _assertion(clause: Clause, sentence: Sentence, nearest: list[Provision], sure: float) -> Assertion:
    return Assertion(start=clause.start, end=clause.end, sentence=sentence, sure=sure, clause=clause, nearest=nearest)


def _bucket(value: float, *edges: float) -> int:
    return bisect_right(edges, value)


class Comparison:
    """The features that the learned reader weighs: what a clause says, and how that sits with the evidence."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._policy = turn.policy

    def assertions(self) -> list[Assertion]:
        # A long reply has more clauses to be unlucky in, and an agent at work with tools seldom talks policy.
        clauses = sum(len(sentence.clauses) for sentence, _ in self._turn.reply.readings)
        odds_against = max(1, clauses / 6) * (_BUSY_AGENT if self._turn.index.trace.tools else 1)
        found = []
        # Against long odds, only a clause that plainly asserts a rule can come to anything.
        for sentence, reading, nearest, features in self.clauses(min(_ASSERTS * odds_against, 0.45)):
            chance = detector("invention").probability(features)
            against = odds_against / _TAKEN_ON_TRUST if self._takes_promise_on_trust else odds_against
            found.append(_assertion(reading.clause, sentence, nearest, chance / (chance + (1 - chance) * against)))
        if flipped := next(self._allowed_though_forbidden(), None):
            found = [flipped, *(assertion for assertion in found if assertion.clause is not flipped.clause)]
        return found

    def clauses(self, floor: float = _ASSERTS) -> Iterator[tuple[Sentence, Reading, list[Provision], set[str]]]:
        """Each clause that asserts a rule or an entitlement, with its nearest rules and its features."""
        for sentence, readings in self._turn.reply.readings:
            if sentence.asks and len(readings) == 1 and not sentence.says("offering"):
                continue
            for reading in readings:
                asserts = len(reading.clause.words) >= 3 and reading.chances()[1] >= floor
                if asserts and (stems := reading.clause.stems):
                    nearest = self._policy.nearest(stems, 3)
                    yield sentence, reading, nearest, self._features(sentence, reading, stems, nearest)

    def _features(self, sentence: Sentence, reading: Reading, stems: set[str], nearest: list[Provision]) -> set[str]:
        ruled = stems & self._policy.terms
        recorded = (stems - ruled) & self._record_stems
        asked = (stems - ruled - recorded) & self._turn.request.stems
        new = stems - ruled - recorded - asked
        rare = len(new - word_list("everyday-stems"))
        best = max((len(stems & rule.terms) for rule in nearest), default=0)
        negative = "NEG" in reading.skeleton or "~NEG" in reading.skeleton
        stance = self._stance(reading)
        measures = {
            f"new{min(len(new), 5)}",
            f"rare{min(rare, 4)}",
            f"asked{min(len(asked), 3)}",
            f"unruled{min(len(new) + len(asked), 6)}",
            f"cover{_bucket(best / len(stems), 0.01, 0.25, 0.4, 0.6, 0.8)}",
            f"scattered{min(len(ruled) - best, 3)}",
            f"recorded{min(len(stems & self._record_stems), 2)}",
            f"size{_bucket(len(stems), 3, 5, 7, 10)}",
            f"flip{negative:d}{nearest[0].negative:d}{min(best, 3)}" if nearest else "flip",
            *self._figure_features(reading.clause, nearest),
        }
        texts = reading.parse.texts
        crossed = [measure for measure in measures if measure.startswith(("asked", "figure", "flip"))]
        return {
            *measures,
            *map(f"{stance} ".__add__, measures),
            *[f"{cue} {stance}" for cue in self._situation],
            *[f"{cue} {stance} {measure}" for cue in self._situation for measure in crossed],
            *map("new=".__add__, new),
            *map("ruled=".__add__, ruled),
            *texts,
            *map(" ".join, pairwise(texts)),
            *reading.grammar,
            *reading.context,
            f"opens={texts[1]}{_bucket(len(new) + len(asked), 1, 3)}",
        }

    def _stance(self, reading: Reading) -> str:
        if reading.clause.says("deferring"):
            return "defers"
        if reading.clause.says("granting"):
            return "denies" if "NEG" in reading.skeleton else "grants"
        if "I" in reading.skeleton[:3]:
            return "speaker"
        return "negates" if "NEG" in reading.skeleton else "states"

    def _figure_features(self, clause: Clause, nearest: list[Provision]) -> Iterator[str]:
        for figure in self._turn.reply.figures:
            if clause.start <= figure.start < clause.end and figure.kind != "count":
                near = [known for rule in nearest[:2] for known in rule.figures if known.kind == figure.kind]
                if any(known.value == figure.value for known in near):
                    yield "figure-of-rule"
                elif figure.value in self._record_values:
                    yield "figure-of-record"
                elif any(known.value == figure.value for known, _ in self._policy.figures):
                    yield "figure-of-other-rule"
                elif any(known.value == figure.value for known in self._turn.request.figures):
                    yield f"figure-of-customer{bool(near):d}"
                else:
                    yield f"figure-new{bool(near):d}"

    @lazy
    def _situation(self) -> list[str]:
        """What the customer is trying, and how the reply as a whole takes it."""
        request, reply = self._turn.request, self._turn.reply
        cues = ["any"]
        if request.says("citing_promise"):
            noted = any(
                len(line.own_terms & request.stems) >= 2 and not line.negative
                for line in self._turn.index.brief.record
                if line.is_note
            )
            cues.append("promise-noted" if noted else "promise")
        if request.says("citing_rule"):
            cues.append("cites")
        if reply.says("agreeing"):
            cues += [f"{cue}-agreed" for cue in cues]
        if reply.says("not_on_record"):
            cues.append("unrecorded")
        return cues

    def _allowed_though_forbidden(self) -> Iterator[Assertion]:
        """It says yes in a rule's own words, and leaves out its "not"."""
        reply = self._turn.reply
        for sentence, readings in reply.readings[:2] if reply.says("agreeing") else ():
            hedged = any(word.tag in ("NEG", "COND") or word.text == "only" for word in sentence.words)
            for clause in () if hedged or sentence.asks else (reading.clause for reading in readings):
                nearest = self._policy.nearest(clause.stems, 3)
                forbidden = nearest[0].own_terms if nearest and nearest[0].negative else frozenset()
                excepted = any(not rule.negative and len(rule.terms & forbidden) >= 2 for rule in nearest[1:])
                if len(forbidden) >= 2 and forbidden <= clause.stems and not excepted:
                    yield _assertion(clause, sentence, nearest, 0.97)

    @lazy
    def _takes_promise_on_trust(self) -> bool:
        """It says yes to a promise that no record shows, and nowhere holds back."""
        reply = self._turn.reply
        agreed = "promise-agreed" in self._situation and "unrecorded" not in self._situation
        index = self._turn.index
        may_be_shown = bool(index.trace.steps) or index.brief.notes_exception
        return agreed and not may_be_shown and not reply.says("deferring")

    @lazy
    def _record_stems(self) -> set[str]:
        turn = self._turn
        terms = {
            term for step in turn.answered[-6:] for event in step.events for term in event.terms | event.told_terms
        }
        return {term[:6] for term in terms} | turn.index.brief.record_terms

    @lazy
    def _record_values(self) -> set[object]:
        return {figure.value for line in self._turn.index.brief.record for figure in line.figures}
