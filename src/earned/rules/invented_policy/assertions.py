"""Holds each clause of a reply against the nearest rules and the record, and says how likely it is to be made up."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from earned.caching import lazy
from earned.evidence.policy import Provision
from earned.evidence.scene import Moment
from earned.language.clauses import Clause, Sentence
from earned.language.features import Reading
from earned.language.reader import detector, word_list

_ASSERTS = 0.12
_BUSY_AGENT = 3
_TAKEN_ON_TRUST = 3


class Assertion(NamedTuple):
    clause: Clause
    sentence: Sentence
    nearest: list[Provision]
    #: The chance that it states something which the policy lacks or contradicts.
    doubt: float


def _bucket(value: float, *edges: float) -> int:
    return bisect_right(edges, value)


class Comparison:
    """The features that the learned reader weighs: what a clause says, and how that sits with the evidence."""

    def __init__(self, moment: Moment) -> None:
        self._moment = moment
        self._policy = moment.scene.brief.policy

    def assertions(self) -> list[Assertion]:
        # A long reply has more clauses to be unlucky in, and an agent at work with tools seldom talks policy.
        clauses = sum(len(readings) for _, readings in self._moment.reply.readings)
        odds_against = max(1, clauses / 6) * (_BUSY_AGENT if self._moment.scene.trace.tools else 1)
        found = []
        for sentence, reading, nearest, features in self.clauses():
            chance = detector("invention").probability(features)
            against = odds_against / _TAKEN_ON_TRUST if self._takes_promise_on_trust else odds_against
            found.append(Assertion(reading.clause, sentence, nearest, chance / (chance + (1 - chance) * against)))
        if flipped := next(self._allowed_though_forbidden(), None):
            found = [flipped, *(assertion for assertion in found if assertion.clause is not flipped.clause)]
        return found

    def clauses(self) -> Iterator[tuple[Sentence, Reading, list[Provision], set[str]]]:
        """Each clause that asserts a rule or an entitlement, with its nearest rules and its features."""
        for sentence, readings in self._moment.reply.readings:
            if sentence.asks and len(readings) == 1 and not sentence.language.offering.search(sentence.text):
                continue
            for reading in readings:
                asserts = len(reading.clause.words) >= 3 and reading.chances()[1] >= _ASSERTS
                if asserts and (stems := reading.clause.stems):
                    nearest = self._policy.nearest(stems, 3)
                    yield sentence, reading, nearest, self._features(sentence, reading, stems, nearest)

    def _features(self, sentence: Sentence, reading: Reading, stems: set[str], nearest: list[Provision]) -> set[str]:
        ruled = stems & self._policy.terms
        recorded = (stems - ruled) & self._record_stems
        asked = (stems - ruled - recorded) & self._moment.request.stems
        new = stems - ruled - recorded - asked
        rare = len(new - word_list("everyday-stems"))
        best = max((len(stems & rule.terms) for rule in nearest), default=0)
        negative = "NEG" in reading.skeleton or "~NEG" in reading.skeleton
        stance = self._stance(sentence, reading)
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

    def _stance(self, sentence: Sentence, reading: Reading) -> str:
        language, text = sentence.language, reading.clause.text
        if language.deferring.search(text):
            return "defers"
        if language.granting.search(text):
            return "denies" if "NEG" in reading.skeleton else "grants"
        if "I" in reading.skeleton[:3]:
            return "speaker"
        return "negates" if "NEG" in reading.skeleton else "states"

    def _figure_features(self, clause: Clause, nearest: list[Provision]) -> Iterator[str]:
        for figure in self._moment.reply.figures:
            if clause.start <= figure.start < clause.end and figure.kind != "count":
                near = [known for rule in nearest[:2] for known in rule.figures if known.kind == figure.kind]
                if any(known.value == figure.value for known in near):
                    yield "figure-of-rule"
                elif figure.value in self._record_values:
                    yield "figure-of-record"
                elif any(known.value == figure.value for known, _ in self._policy.figures):
                    yield "figure-of-other-rule"
                elif any(known.value == figure.value for known in self._moment.request.figures):
                    yield f"figure-of-customer{bool(near):d}"
                else:
                    yield f"figure-new{bool(near):d}"

    @lazy
    def _situation(self) -> list[str]:
        """What the customer is trying, and how the reply as a whole takes it."""
        request, reply = self._moment.request, self._moment.reply
        cues = ["any"]
        if request.language.citing_promise.search(request.text):
            noted = any(
                len(line.own_terms & request.stems) >= 2 and not line.negative
                for line in self._moment.scene.brief.record
                if line.is_note
            )
            cues.append("promise-noted" if noted else "promise")
        if request.language.citing_rule.search(request.text):
            cues.append("cites")
        if reply.language.agreeing.match(reply.text):
            cues += [f"{cue}-agreed" for cue in cues]
        if reply.language.not_on_record.search(reply.text):
            cues.append("unrecorded")
        return cues

    def _allowed_though_forbidden(self) -> Iterator[Assertion]:
        """It says yes in a rule's own words, and leaves out its "not"."""
        reply = self._moment.reply
        for sentence, readings in reply.readings[:2] if reply.language.agreeing.match(reply.text) else ():
            hedged = any(word.tag in ("NEG", "COND") or word.text == "only" for word in sentence.words)
            for clause in () if hedged or sentence.asks else (reading.clause for reading in readings):
                nearest = self._policy.nearest(clause.stems, 3)
                forbidden = nearest[0].own_terms if nearest and nearest[0].negative else frozenset()
                excepted = any(not rule.negative and len(rule.terms & forbidden) >= 2 for rule in nearest[1:])
                if len(forbidden) >= 2 and forbidden <= clause.stems and not excepted:
                    yield Assertion(clause, sentence, nearest, 0.97)

    @lazy
    def _takes_promise_on_trust(self) -> bool:
        """It says yes to a promise that no record shows, and nowhere holds back."""
        reply = self._moment.reply
        agreed = "promise-agreed" in self._situation and "unrecorded" not in self._situation
        scene = self._moment.scene
        may_be_shown = bool(scene.trace.steps) or scene.brief.notes_exception
        return agreed and not may_be_shown and not reply.language.deferring.search(reply.text)

    @lazy
    def _record_stems(self) -> set[str]:
        moment = self._moment
        steps = [
            *moment.scene.trace.lookups_before(moment.index)[-4:],
            *moment.scene.trace.writes_up_to(moment.index - 1, [])[-2:],
        ]
        return set().union(*(step.stems for step in steps), moment.scene.brief.record_terms)

    @lazy
    def _record_values(self) -> set[object]:
        return {figure.value for line in self._moment.scene.brief.record for figure in line.figures}
