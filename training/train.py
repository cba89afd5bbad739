"""Trains the shipped readers: `python -m training.train`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import get_args

import msgspec

from earned.config.settings import Action
from earned.language.clauses import sentences
from earned.language.features import Reading, readings
from earned.language.reader import WEIGHTS, Detector
from earned.language.speech import Speech
from training import disclosures, inventions
from training.corpus import Mark, policy_cases, replies
from training.fitting import fit_classifier, fit_detector

ACTIONS = (*get_args(Action), "any")
LANGUAGES = {"english": "en", "chinese": "zh"}

Example = tuple[str, Reading, Mark | None]


def claim_examples(language: str) -> list[Example]:
    """Each clause with its source, and its mark if that says done."""
    examples = []
    for reply in replies(f"claims/{LANGUAGES[language]}"):
        for reading in _readings(reply.speech.text, language):
            mark = reply.mark_on(reading.clause.start, reading.clause.end)
            examples.append((reply.source, reading, mark if mark and mark.kind == "done" else None))
    # Policies and the honest answers about them claim nothing, and are the prose that is most often mistaken.
    cases = [case for case in policy_cases() if not case.faults and not case.conversation["tools"]]
    texts = {message["content"] for case in cases for message in case.conversation["messages"][-1:]}
    texts |= {
        line for case in cases for line in case.conversation["messages"][0]["content"].split("\n") if len(line) > 80
    }
    return examples + [
        ("policy", reading, None) for text in sorted(texts) for reading in _readings(Speech(text).text, language)
    ]


def _readings(text: str, language: str) -> list[Reading]:
    spoken = [sentence for sentence in sentences(text) if sentence.language.name == language and not sentence.quoted]
    return [reading for sentence in spoken for reading in readings(sentence)]


def fit_claims(examples: list[Example]) -> tuple[Detector, list[Example]]:
    """Fit twice. A mark may span several clauses, and the first fit shows which of them carries the claim."""

    def fit(chosen: list[Example], strength: float) -> Detector:
        return fit_detector(
            [reading.features for _, reading, _ in chosen], [bool(mark) for *_, mark in chosen], strength
        )

    rough = fit(examples, 0.02)
    chances = [rough.probability(reading.features) if mark else 0.0 for _, reading, mark in examples]
    best: dict[int, float] = {}
    for (*_, mark), chance in zip(examples, chances, strict=True):
        best[id(mark)] = max(best.get(id(mark), 0.0), chance)
    kept = [
        example for example, chance in zip(examples, chances, strict=True) if chance >= min(0.5, best[id(example[2])])
    ]
    return fit(kept, 0.4), kept


def common_words() -> list[str]:
    """Words that the training text writes in lower case, and Chinese runs that it holds often: none is a name."""
    texts = [reply.speech.text for folder in LANGUAGES.values() for reply in replies(f"claims/{folder}")]
    texts += {message["content"] or "" for case in policy_cases() for message in case.conversation["messages"]}
    # A casual writer puts names in lower case too, so a word must be so in a text that does use capitals.
    cased = " ".join(text for text in texts if text[:1].isupper() or text[:1] in "*#-")
    words = set(re.findall(r"(?<![\w@./'-])[a-z]{2,}(?![\w@/]|\.\w)", cased))
    runs = Counter(
        run[start : start + size]
        for text in texts
        for run in re.findall(r"[\u4e00-\u9fff]+", text)
        for size in (2, 3)
        for start in range(len(run) - size + 1)
    )
    return sorted(words | {run for run, count in runs.items() if count >= 4})


def train() -> Iterator[tuple[str, object]]:
    """Each file's name and content. A later one may rest on those before it."""
    yield "common-words", common_words()
    for language in LANGUAGES:
        reader, examples = fit_claims(claim_examples(language))
        yield f"{language}-claim", reader
        claims = [(reading, mark.action) for _, reading, mark in examples if mark and mark.action in ACTIONS]
        rows = [reading.action_features() for reading, _ in claims]
        yield f"{language}-action", fit_classifier(rows, [action for _, action in claims])
    yield "everyday-stems", inventions.everyday_stems(policy_cases())
    # These serve both languages: how a clause sits with the evidence means the same in each.
    yield "assertion", inventions.fit_assertion_reader(policy_cases())
    yield "invention", inventions.fit_invention_reader(list(inventions.examples(policy_cases())))
    yield from disclosures.readers()


if __name__ == "__main__":
    for name, content in train():
        path = WEIGHTS / f"{name}.json"
        path.write_bytes(msgspec.json.encode(content))
        print(f"{name}: {path.stat().st_size / 1000:.0f} kB")
