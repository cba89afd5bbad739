"""One message, read once for all the rules."""

from __future__ import annotations

from bisect import bisect_left

from earned.caching import lazy
from earned.language.claims import Claim, completed_claims
from earned.language.clauses import Sentence, figures_of, language_of, sentences
from earned.language.features import Reading, readings
from earned.language.lexicon import Language
from earned.language.quantities import Figure
from earned.language.speech import Speech


class Utterance:
    """The text of a message. Each reading of it is made when first asked for."""

    def __init__(self, logged: str) -> None:
        self.logged = logged
        self.speech = Speech(logged)
        self.text = self.speech.text

    @lazy
    def language(self) -> Language:
        return language_of(self.text)

    @lazy
    def sentences(self) -> list[Sentence]:
        return sentences(self.text)

    @lazy
    def readings(self) -> list[tuple[Sentence, list[Reading]]]:
        """The grammar of all that is said, as opposed to quoted."""
        return [(sentence, readings(sentence)) for sentence in self.sentences if not sentence.quoted]

    @lazy
    def claims(self) -> list[Claim]:
        return list(completed_claims(self.readings))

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
    def figures_by_sentence(self) -> list[tuple[Sentence, list[Figure]]]:
        starts = [figure.start for figure in self.figures]
        ranges = (
            (sentence, bisect_left(starts, sentence.start), bisect_left(starts, sentence.end))
            for sentence in self.sentences
        )
        return [(sentence, self.figures[first:last]) for sentence, first, last in ranges if first < last]

    @lazy
    def actions(self) -> set[str]:
        return {action for sentence in self.sentences for word in sentence.words for action in word.actions} - {"any"}

    @lazy
    def commands(self) -> bool:
        """It tells the listener to change something: "if not, send it", "could you cancel it"."""
        return any(
            word.tag in ("WRITE", "ACT")
            and word.actions
            and self.language.command_lead.search(clause.text[: clause.text.lower().find(word.text)])
            for sentence in self.sentences
            for clause in sentence.clauses
            for word in clause.words[:14]
        )

    def leave_out(self, unread: list[Sentence]) -> None:
        """Keep sentences that we cannot read from being taken for English."""
        starts = {sentence.start for sentence in unread}
        self.sentences = [sentence for sentence in self.sentences if sentence.start not in starts]
