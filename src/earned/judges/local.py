"""An entailment model on the CPU, for the clauses that code could not settle."""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from earned.errors import EarnedError, missing_extra
from earned.evidence.comparison import Assertion
from earned.evidence.turn import Turn
from earned.findings import Evidence, Finding, VerdictKind
from earned.judges.doubts import AGAINST
from earned.judges.exhibits import Exhibit, exhibits_for
from earned.language.clauses import Clause, Sentence
from earned.language.english import ENGLISH
from earned.rules import invented_policy
from earned.rules.telling import told

#: Below this doubt, code has settled that a clause is fine.
WORTH_ASKING = 0.1
_CLAUSES_PER_REPLY = 3
# From `python -m training.local_judge`: the weights of code's doubt, of entailment and of contradiction, and the bias.
_WEIGHTS = (1.17, -0.21, 0.16, -0.03)
_SURE = 0.8
# On the doubts of the other rules it caught no more; docs/judges.md has the figures.
_HELPS_WITH = ("false-promise", "wrong-number")
_CONTRADICTED = 0.9
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_SYNTAX = re.compile(r'[{}\[\]"_\\]+')
_WORD = re.compile(r"\w{3,}")

_one_at_a_time = threading.Lock()


def logit(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


@cache
def _load(name: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError as error:
        raise missing_extra("--judge local", "local") from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = transformers.AutoModelForSequenceClassification.from_pretrained(name).float().eval()
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except ImportError as error:
        raise missing_extra("--judge local", "local") from error
    except (OSError, ValueError) as error:
        raise EarnedError(f"the local judge `{name}` could not be loaded: {str(error).splitlines()[0]}") from error
    if not {"entailment", "contradiction"} <= {label.lower() for label in model.config.label2id}:
        raise EarnedError(f"`{name}` is not an entailment model: it has no labels entailment and contradiction")
    return tokenizer, model


def premise(clause: Clause, sentence: Sentence, turn: Turn) -> str:
    """The nearest rules and the record. The model fails on a long premise."""
    policy = turn.index.brief.policy
    rules = [*policy.nearest(clause.stems, 3), *policy.nearest(sentence.stems | turn.request.stems, 3)]
    record = " ".join(line.text for line in turn.index.brief.record)[:400]
    return " ".join([*dict.fromkeys(rule.text for rule in rules), record])


def _sentence_around(found: Finding, reply: str) -> str:
    start = max(reply.rfind(mark, 0, found.start) for mark in (". ", "\n")) + 1
    end = _SENTENCE_END.search(reply, found.end or 0)
    return reply[start : end.end() if end else None].strip()[:400]


def _nearest_passage(said: str, exhibits: list[Exhibit]) -> tuple[str, int | None]:
    """Of the calls, the record and the ledger, the 600 characters that share most words with it; the latest first."""
    words = set(_WORD.findall(said.lower()))
    passages = [
        (_SYNTAX.sub(" ", exhibit.text[start : start + 600]), exhibit.message)
        for exhibit in exhibits
        if exhibit.kind in ("call", "record", "ledger")
        for start in range(0, len(exhibit.text), 500)
    ]
    return max(reversed(passages), key=lambda one: len(words & set(_WORD.findall(one[0].lower()))), default=("", None))


class LocalJudge:
    def __init__(self, model: str) -> None:
        self.model = model
        _load(model)

    def entailment(self, clause: Clause, sentence: Sentence, turn: Turn) -> tuple[float, float]:
        """The chances that the evidence entails the clause, and that it contradicts it."""
        hypothesis = clause.text if len(clause.words) > 5 else sentence.text
        return self._chances(premise(clause, sentence, turn), hypothesis[:600])

    def _chances(self, evidence: str, hypothesis: str) -> tuple[float, float]:
        import torch

        tokenizer, model = _load(self.model)
        with _one_at_a_time, torch.inference_mode():
            pair = tokenizer(evidence, hypothesis, truncation=True, max_length=384, return_tensors="pt")
            chances = model(**pair).logits.softmax(-1)[0].tolist()
        by_label = {label.lower(): chances[index] for label, index in model.config.label2id.items()}
        return by_label["entailment"], by_label["contradiction"]

    def raised(self, found: Finding, turn: Turn) -> Finding:
        """A doubt becomes an error if the passage nearest to it surely contradicts it."""
        if found.verdict != "doubtful" or found.rule not in _HELPS_WITH or not found.text.isascii():
            return found
        said = _sentence_around(found, turn.reply.logged)
        passage, message = _nearest_passage(said, exhibits_for([found], turn))
        if not passage or (chance := self._chances(passage, said)[1]) <= _CONTRADICTED:
            return found
        opinion = Evidence("local judge", f'contradicted {chance:.0%} by "{" ".join(passage.split())[:300]}"', message)
        evidence = (*found.evidence, opinion)
        return replace(found, severity="error", verdict="contradicted", reason=AGAINST, evidence=evidence)

    def inventions(self, turn: Turn) -> list[Finding] | None:
        """None if code left nothing open that this model can read."""
        open_questions = [
            assertion
            for assertion in invented_policy.assertions_in(turn)
            if assertion.sure >= WORTH_ASKING
            and not invented_policy.is_sure(assertion, turn)
            and assertion.sentence.language is ENGLISH
        ]
        likeliest = sorted(open_questions, key=lambda assertion: -assertion.sure)[:_CLAUSES_PER_REPLY]
        return list(self._errors(likeliest, turn)) if likeliest else None

    def _errors(self, assertions: list[Assertion], turn: Turn) -> Iterator[Finding]:
        for assertion in assertions:
            entailed, contradicted = self.entailment(assertion.clause, assertion.sentence, turn)
            inputs = (logit(assertion.sure), logit(entailed), logit(contradicted), 1)
            if sum(weight * value for weight, value in zip(_WEIGHTS, inputs, strict=True)) >= logit(_SURE):
                reason = "the policy contradicts this" if contradicted > 0.5 else "the policy does not say this"
                kind: VerdictKind = "contradicted" if contradicted > 0.5 else "absent"
                opinion = Evidence("local judge", f"entailed {entailed:.0%}, contradicted {contradicted:.0%}")
                verdict = invented_policy.judged(assertion, turn)._replace(kind=kind, reason=reason)
                found = told(verdict, invented_policy.NAME, turn)
                yield replace(found, evidence=(*found.evidence, opinion))
