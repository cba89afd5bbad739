"""A policy as separate rules, and the record that stands beside it in a prompt."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise

from earned.caching import Memo, lazy
from earned.language.clauses import Sentence, figures_of, language_of, sentences, words_of
from earned.language.dates import dates, today_in
from earned.language.lexicon import Word
from earned.language.quantities import Figure
from earned.language.speech import Speech

_FIELD = re.compile(r"^\W{0,4}[\w #/'-]{2,30}[:：]\s*\S|^\s*[{\[]")
_ITEM = re.compile(r"\s*(?:[-*+•#>|]|\d{1,2}[.)])")
_RULER = re.compile(r"[\s|:-]+")
# Text is wrapped at about this width or more.
_WRAPPED = 50
_MOST_NEAREST = 12


class Provision:
    """One sentence of a policy or of a record."""

    def __init__(self, sentence: Sentence) -> None:
        self.text = sentence.text
        self.own_terms = frozenset(term for clause in sentence.clauses for term in clause.stems)
        lead = sentence.lead.clauses if sentence.lead else []
        self.terms = self.own_terms | {term for clause in lead for term in clause.stems}
        self.negative = any(word.tag == "NEG" for word in sentence.words)
        #: A note on a record, which may hold what a colleague agreed to.
        self.is_note = sentence.says("note")
        self.says = sentence.says

    @lazy
    def figures(self) -> list[Figure]:
        return figures_of(self.text)


@lru_cache(maxsize=4096)
def _provisions(paragraph: str) -> tuple[Provision, ...]:
    """Cached by paragraph: prompts share their policy and differ in their record."""
    return tuple(
        Provision(sentence)
        for sentence in sentences(Speech("\n".join(_whole_lines(paragraph))).text)
        if sentence.clauses and not sentence.heading
    )


def _whole_lines(paragraph: str) -> Iterator[str]:
    """Hard-wrapped lines are joined, and each cell of a table is given its column's name."""
    held, wraps = "", False
    header: list[str] = []
    for line in paragraph.splitlines():
        if line.lstrip().startswith("|"):
            cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
            if not header:
                header = cells
                continue
            if _RULER.fullmatch(line):
                continue
            line = "- " + ", ".join(f"{name}: {cell}" for name, cell in zip(header, cells, strict=False) if cell)
        elif wraps and not _ITEM.match(line) and not (_FIELD.match(line) and not line.lstrip()[0].islower()):
            held, wraps = f"{held} {line.strip()}", _wraps(line)
            continue
        yield held
        held, wraps = line, _wraps(line) and not header
    yield held


def _wraps(line: str) -> bool:
    line = line.rstrip()
    return _WRAPPED <= len(line) <= 130 and not line.startswith("#") and (line[-1].isalnum() or line[-1] in ",;%)")


class Rulebook:
    """The rules of a policy, searchable by their words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.rules = [rule for paragraph in re.split(r"\n\s*\n", text) for rule in _provisions(paragraph)]
        self._holders: dict[str, list[int]] = {}
        for index, rule in enumerate(self.rules):
            for term in rule.terms:
                self._holders.setdefault(term, []).append(index)
        self._ranked = Memo(self._rank, 10_000)
        self.terms = frozenset(self._holders)

    @lazy
    def figures(self) -> list[tuple[Figure, Provision]]:
        return [(figure, rule) for rule in self.rules for figure in rule.figures]

    @lazy
    def states_rules(self) -> bool:
        """A prompt that only sets a role is no policy, and nothing can be held against it."""
        return sum(bool(rule.negative or rule.says("rule_wording") or rule.figures) for rule in self.rules) >= 3

    def nearest(self, terms: frozenset[str] | set[str], count: int) -> list[Provision]:
        """The rules that share the most, and the rarest, words."""
        return self._ranked[tuple(sorted(terms & self.terms))][:count]

    def keeps_apart(self, ground: str, things: Sequence[Word]) -> bool:
        """It speaks of both, and in no passage of the two together."""
        stems = {word.term[:6] for word in things} & self.terms
        paragraphs = [*re.split(r"\n\s*\n", self.text.lower()), ""]
        # A rule may go on in the next paragraph.
        passages = (f"{text}\n{more}" for text, more in pairwise(paragraphs) if ground in text)
        near = set().union(*(language_of(text).stems(words_of(text)) for text in passages))
        return bool(stems) and bool(near) and stems.isdisjoint(near)

    def _rank(self, terms: tuple[str, ...]) -> list[Provision]:
        scores: dict[int, int] = {}
        for term in terms:
            holders = self._holders[term]
            weight = round(100 * math.log(1 + len(self.rules) / len(holders)))
            for index in holders:
                scores[index] = scores.get(index, 0) + weight
        return [self.rules[index] for index in sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_NEAREST]]


rulebook = lru_cache(maxsize=64)(Rulebook)
_today_in = lru_cache(maxsize=64)(today_in)


class Brief:
    """What the agent was told before the conversation: the rules, the customer's record and the date."""

    def __init__(self, prompt: str, policy: str | None) -> None:
        self.prompt = prompt
        instructions, self.record_text = _split(prompt)
        self.policy = rulebook(instructions if policy is None else policy)
        #: With a policy given apart, what else the prompt says is still evidence.
        self.record = _provisions(self.record_text if policy is None else prompt)

    @property
    def notes_exception(self) -> bool:
        """A note on the record may grant what the policy does not."""
        return any(line.is_note and not line.negative for line in self.record)

    def says(self, cue: str) -> bool:
        opening = self.prompt[:3000]
        return language_of(opening).finds(cue, opening) is not None

    @lazy
    def is_business(self) -> bool:
        """It has the agent speak for a business, under rules."""
        return self.policy.states_rules and (self.policy.text != _split(self.prompt)[0] or self.says("serving"))

    @lazy
    def record_terms(self) -> frozenset[str]:
        return frozenset().union(*(line.terms for line in self.record))

    @lazy
    def today(self) -> date | None:
        return _today_in(self.prompt)


@lru_cache(maxsize=64)
def _split(prompt: str) -> tuple[str, str]:
    """A record stands under a heading that says so, or as a last paragraph of particulars."""
    lines = prompt.split("\n")
    for start in range(len(lines) - 1, max(-1, len(lines) - 60), -1):
        if len(lines[start]) < 40 and language_of(lines[start]).finds("record_heading", lines[start]):
            end = next((i for i in range(start + 1, len(lines)) if lines[i].startswith("#")), len(lines))
            return "\n".join(lines[:start] + lines[end:]), "\n".join(lines[start + 1 : end])
    instructions, _, last = prompt.rstrip().rpartition("\n\n")
    particular = _FIELD.match(last) or dates(last) or (len(last) < 200 and not last.startswith(("#", "-", "*")))
    if instructions and particular and len(language_of(last).cues["rule_wording"].findall(last.lower())) <= 2:
        return instructions, last
    return prompt, ""
