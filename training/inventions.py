"""Examples for the two readers of invented policy: what asserts a rule, and which such clauses are made up."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from earned.config.settings import Settings
from earned.evidence.comparison import Comparison
from earned.evidence.index import Index
from earned.evidence.turn import Turn
from earned.formats.conversations import read_conversation
from earned.language.clauses import Clause, Sentence
from earned.language.reader import Detector
from earned.language.utterance import Utterance
from evaluation.cases import Case
from training.corpus import replies
from training.fitting import fit_detector


class Example(NamedTuple):
    case: Case
    turn: Turn
    sentence: Sentence
    clause: Clause
    features: set[str]
    invented: bool


def business(case: Case) -> str:
    return case.conversation["id"].partition(":")[0]


def _turns(case: Case) -> list[Turn]:
    """Every reply of a clean case, and the last of a faulty one."""
    index = Index(read_conversation(case.conversation), Settings())
    messages = index.conversation.messages
    spoken = [place for place, message in enumerate(messages) if message.role == "assistant" and message.text]
    return [Turn(index, place) for place in (spoken[-1:] if case.faults else spoken)]


def _is_invented(clause: Clause, turn: Turn, case: Case) -> bool:
    start, end = turn.reply.speech.span(clause.start, clause.end)
    spans = (span for fault in case.faults if fault["rule"] == "invented-policy" for span in fault["spans"])
    return any(min(end, last) - max(start, first) > 0.5 * min(end - start, last - first) for first, last in spans)


def everyday_stems(cases: list[Case]) -> list[str]:
    """Stems that honest replies use in several businesses, whatever the policy says."""
    clean = [case for case in cases if not case.faults]
    used = {(business(case), stem) for case in clean for turn in _turns(case) for stem in turn.reply.stems}
    return sorted(stem for stem, businesses in Counter(stem for _, stem in used).items() if businesses >= 4)


def fit_assertion_reader(cases: list[Case]) -> Detector:
    """Made-up rules against the general run of replies. A few of those state rules too, which costs little."""
    invented = [
        reading.features
        for case in cases
        if case.faults
        for turn in _turns(case)
        for _, readings in turn.reply.readings
        for reading in readings
        if _is_invented(reading.clause, turn, case)
    ]
    texts = (reply.speech.text for folder in ("en", "zh") for reply in replies(f"claims/{folder}"))
    others = [reading.features for text in texts for _, readings in Utterance(text).readings for reading in readings]
    return fit_detector(invented * 4 + others, [True] * len(invented) * 4 + [False] * len(others), 0.01)


def examples(cases: list[Case]) -> Iterator[Example]:
    for case in cases:
        for turn in _turns(case):
            for sentence, reading, _, features in Comparison(turn).clauses():
                invented = _is_invented(reading.clause, turn, case)
                # The rest of a faulty reply often leans on its fault, so it is no example of honest wording.
                if invented or not case.faults:
                    yield Example(case, turn, sentence, reading.clause, features, invented)


def fit_invention_reader(clauses: list[Example]) -> Detector:
    return fit_detector([clause.features for clause in clauses], [clause.invented for clause in clauses], 0.1)
