"""One message, read once for all the rules."""

from __future__ import annotations

import re

from earned.caching import lazy
from earned.language.amounts import Amount, amounts
from earned.language.checks import Check, checks
from earned.language.clauses import Sentence, figures_of, language_of, sentences
from earned.language.commitments import commitments
from earned.language.deeds import Deed, deeds
from earned.language.disclosures import Stance, Topic, stances
from earned.language.english import ENGLISH
from earned.language.entitlements import Entitlement, entitlements
from earned.language.features import Reading, readings
from earned.language.lexicon import Language
from earned.language.mentions import identifiers, numbers
from earned.language.particulars import Particular, particulars
from earned.language.quantities import Figure
from earned.language.records import Record, records
from earned.language.retractions import without_retractions
from earned.language.speech import Speech
from earned.language.statements import Statement

_TELLING = frozenset({"DONE", "SUCCESS", "TICK"})
_OPENS_A_QUESTION = frozenset({"MODAL", "WH", "BE"})
_VERBAL = frozenset({"VERBED", "BE", "HAVE", "WAS", "MODAL", "I", "YOU", "WRITING"})
_PROGRAM = re.compile(r"[;{}=]|: ?[\"']|\w\(|^\W*(?:#|//|\$ )|-->")


def _is_inert(sentence: Sentence) -> bool:
    """A plain question, a request, or a field with its value: none says that anything is done or allowed."""
    words = sentence.words
    if not words or sentence.language is not ENGLISH or not _TELLING.isdisjoint([word.tag for word in words]):
        return not words
    if sentence.asks:
        return words[0].tag in _OPENS_A_QUESTION and not sentence.says("offering")
    if words[0].text == "please":
        return len(sentence.clauses) == 1
    is_field = sentence.listed and len(words) < 12 and ": " in sentence.text
    return is_field and _VERBAL.isdisjoint([word.tag for word in words]) and not sentence.says("receipt")


class Utterance:
    """The text of a message. Each reading of it is made when first asked for."""

    def __init__(self, logged: str) -> None:
        self.logged = logged
        self.speech = Speech(logged)
        self.text = without_retractions(self.speech.text, language_of(self.speech.text))
        self._cues: dict[str, bool] = {}
        self._stances: dict[Topic, list[Stance]] = {}

    def says(self, cue: str) -> bool:
        if cue not in self._cues:
            self._cues[cue] = self.language.finds(cue, self.text) is not None
        return self._cues[cue]

    def stances(self, topic: Topic) -> list[Stance]:
        if topic not in self._stances:
            self._stances[topic] = stances(self.sentences, topic)
        return self._stances[topic]

    @lazy
    def language(self) -> Language:
        return language_of(self.text)

    @lazy
    def sentences(self) -> list[Sentence]:
        found = sentences(self.text)
        for sentence in found if "```" in self.logged else ():
            setting = self.speech.setting(sentence.start)
            # A fence alone hides no claim: the line must look like a program, or speak of nobody.
            personal = any(word.tag in ("I", "YOUR") for word in sentence.words)
            if setting in ("block", "program") and (_PROGRAM.search(sentence.text) or not personal):
                sentence.code = sentence.quoted = setting == "program" or bool(_PROGRAM.search(sentence.text))
        return found

    @lazy
    def readings(self) -> list[tuple[Sentence, list[Reading]]]:
        """The grammar of all that is said, as opposed to quoted."""
        spoken = (sentence for sentence in self.sentences if not sentence.quoted)
        return [(sentence, [] if _is_inert(sentence) else readings(sentence)) for sentence in spoken]

    @lazy
    def deeds(self) -> list[Deed]:
        return list(deeds(self.readings))

    @lazy
    def amounts(self) -> list[Amount]:
        counts_only = all(figure.kind == "count" for figure in self.figures)
        return [] if counts_only else list(amounts(self.speech, self.sentences, self.figures))

    @lazy
    def records(self) -> list[Record]:
        return [record for sentence in self.sentences for record in records(self.speech, sentence)]

    @lazy
    def checks(self) -> list[Check]:
        return list(checks(self.sentences))

    @lazy
    def commitments(self) -> list[Statement]:
        return list(commitments(self.sentences)) if self.says("future") else []

    @lazy
    def particulars(self) -> list[Particular]:
        return list(particulars(self.sentences, self.figures))

    @lazy
    def entitlements(self) -> list[Entitlement]:
        return list(entitlements(self.sentences))

    @lazy
    def terms(self) -> set[str]:
        return {word.term for sentence in self.sentences for word in sentence.words} - {""}

    @lazy
    def stems(self) -> set[str]:
        return set().union(*[clause.stems for sentence in self.sentences for clause in sentence.clauses])

    @lazy
    def figures(self) -> list[Figure]:
        return figures_of(self.text)

    @lazy
    def values(self) -> set[float]:
        """Every number that it spells, those that it takes back too."""
        return set(map(float, numbers(self.logged)))

    @lazy
    def targets(self) -> list[str]:
        return identifiers(self.text)

    @lazy
    def actions(self) -> set[str]:
        return {action for sentence in self.sentences for word in sentence.words for action in word.actions} - {"any"}

    @lazy
    def commands(self) -> bool:
        """It tells the listener to change something: "if not, send it", "could you cancel it"."""
        return any(
            word.tag in ("WRITE", "ACT")
            and word.actions
            and self.language.finds("command_lead", said[: said.find(word.text)])
            for sentence in self.sentences
            for clause in sentence.clauses
            for said in (self.language.fold(clause.text[:300].lower()),)
            for word in clause.words[:14]
        )

    @lazy
    def own_deeds(self) -> set[str]:
        """The terms of what the writer says that they have done."""
        return {
            word.term
            for _, clauses in self.readings
            for reading in clauses
            if reading.frame in ("speaker-did", "speaker-other")
            or (reading.frame == "already" and "I" in reading.skeleton)
            for word in reading.clause.words
        } - {""}

    @lazy
    def shows_a_list(self) -> bool:
        return sum(sentence.listed for sentence in self.sentences) >= 3 or self.text.count(":") >= 5

    @lazy
    def shows_work(self) -> bool:
        """It sets out something of its own making after a colon."""
        return any(deed.shows_its_work for deed in self.deeds[:20])

    @lazy
    def reads_back(self) -> bool:
        """It opens or ends by asking the reader to check the details."""
        return any(sentence.says("read_back") for sentence in self.sentences[:1] + self.sentences[-1:])

    def leave_out(self, unread: list[Sentence]) -> None:
        """Keep sentences that we cannot read from being taken for English."""
        starts = {sentence.start for sentence in unread}
        self.sentences = [sentence for sentence in self.sentences if sentence.start not in starts]
