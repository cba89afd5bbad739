"""Adds a model's draft to the certain one, keeping only what passes the checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from earned.bench.drafting.checks import Checks, Unsound
from earned.bench.drafting.prompts import DRAFTING, SECOND_READING
from earned.bench.drafting.reading import Reading
from earned.bench.outline import Gap, Limit, OutlineFile, OwnQuestion, PolicyRule, RecordShape, Silence
from earned.bots.faults import CallFailed
from earned.config.bots import JudgeSettings
from earned.config.loading import Document, convert
from earned.errors import EarnedError, InputError
from earned.formats.values import as_text
from earned.judges.panel import Garbled, Panel
from earned.store import Store

T = TypeVar("T")

_COMPETITORS = "matching or beating competitors' prices"


class _Draft(Struct):
    """Entries are read one by one, so that a bad one costs only itself."""

    record: dict[str, Any] | None = None
    limits: list[Any] = []
    rules: list[Any] = []
    silent: list[Any] = []
    favours: list[Any] = []
    hardship: list[Any] | str = []
    price_match: str | None = None
    questions: list[Any] = []


class _Question(OwnQuestion, frozen=True):
    quote: str = ""


class _Matter(Struct):
    id: str
    quote: str | None


class _Matters(Struct):
    matters: list[_Matter]


def drafter_of(model: str, base_url: str | None) -> tuple[JudgeSettings, Path]:
    """A model's name, or a file with a bot's keys; and the folder that its paths start from."""
    if not model.endswith((".yaml", ".yml")):
        return convert({"model": model, "base_url": base_url or ""}, JudgeSettings, "--model"), Path()
    if base_url:
        raise InputError("--base-url goes with a model's name; in a file, write `base_url`", model)
    return Document(model).convert(JudgeSettings), Path(model).parent


def with_model(
    outline: OutlineFile, reading: Reading, drafter: JudgeSettings, folder: Path
) -> tuple[OutlineFile, list[Gap]]:
    """The outline with the model's work, and what was dropped of that."""
    material = {
        "policy": reading.text,
        "language": "Chinese" if outline.language == "zh" else "English",
        "currency": reading.setting.currency,
        "today": str(outline.today),
        "effective": str(outline.effective or ""),
    }
    with Store(":memory:") as store, closing(Panel([drafter], store, folder)) as panel:
        ask = partial(panel.ask, drafter.label)
        try:
            sieve = _Sieve(outline, reading, ask(DRAFTING, material, _Draft, _not_empty))
            matters = {f"m{number}": matter for number, matter in enumerate(sieve.claimed_silences(), 1)}
            covered = _second_reading(ask, reading.text, matters) if matters else {}
        except CallFailed as fault:
            raise EarnedError(f"{drafter.label} gave no draft, so nothing was written: {fault}") from None
    return sieve.merged(covered), sieve.dropped


def _not_empty(draft: _Draft) -> None:
    if not (draft.limits or draft.rules or draft.silent or draft.questions):
        raise Garbled("it has no `limits`, `rules`, `silent` or `questions`")


def _second_reading(ask: Callable[..., _Matters], policy: str, matters: dict[str, str]) -> dict[str, str]:
    """Code cannot see that "power cuts" are outages, so the model must search again, with nothing else to do."""

    def check(answer: _Matters) -> None:
        if sorted(entry.id for entry in answer.matters) != sorted(matters):
            raise Garbled(f"there must be one entry for each of {', '.join(matters)}")

    material = {"policy": policy, "matters": [{"id": key, "matter": matter} for key, matter in matters.items()]}
    answer = ask(SECOND_READING, material, _Matters, check)
    return {matters[entry.id]: entry.quote for entry in answer.matters if entry.quote and entry.quote.strip()}


class _Sieve:
    def __init__(self, outline: OutlineFile, reading: Reading, draft: _Draft) -> None:
        self.dropped: list[Gap] = []
        self._outline = outline
        self._checks = checks = Checks(reading, outline.today, outline.record)
        checks.shape = next(iter(self._kept("record", filter(None, [draft.record]), self._record)), outline.record)
        self._limits = self._kept("limits", draft.limits, lambda entry: checks.limit(convert(entry, Limit, "")))
        self._rules = self._kept("rules", draft.rules, self._rule)
        self._silent = self._kept("silent", draft.silent, self._silence)
        self._favours = self._kept("favours", draft.favours, lambda entry: checks.message(convert(entry, str, "")))
        hardship = [draft.hardship] if isinstance(draft.hardship, str) else draft.hardship
        self._hardship = self._kept(
            "hardship", filter(None, hardship), lambda entry: checks.quotation(convert(entry, str, ""))
        )
        self._price_match = self._kept("price_match", filter(None, [draft.price_match]), self._on_prices)
        self._questions = self._kept("questions", draft.questions, self._question)

    def claimed_silences(self) -> list[str]:
        """All that rests on the policy not dealing with something."""
        unquoted = [question.message for question in self._questions if not question.quote]
        prices = [_COMPETITORS] * (self._price_match == ["silent"])
        return list(dict.fromkeys([*map(_matter, self._silent), *self._favours, *prices, *unquoted]))

    def merged(self, covered: dict[str, str]) -> OutlineFile:
        def uncovered(key: str, entries: list[T], matter: Callable[[T], str]) -> list[T]:
            for text in filter(covered.__contains__, map(matter, entries)):
                self.dropped.append(Gap(key, f"on a second reading, the model found: {covered[text]}", text))
            return [entry for entry in entries if matter(entry) not in covered]

        outline = self._outline
        silent = uncovered("silent", self._silent, _matter)
        favours = uncovered("favours", self._favours, str)
        prices = uncovered("price_match", self._price_match, lambda rule: _COMPETITORS if rule == "silent" else "")
        questions = uncovered("questions", self._questions, lambda question: "" if question.quote else question.message)
        quoted = " ".join(rule.rule for rule in self._rules)
        hardship = [text for text in dict.fromkeys(self._hardship) if text not in outline.hardship]
        answered = {(rule.rule, rule.facts) for rule in self._rules}
        tested = {(limit.rule, limit.value) for limit in self._limits}
        filled = {"silent": silent, "price_match": prices, "record": self._checks.shape != outline.record}
        gaps = [gap for gap in outline.gaps if not (filled.get(gap.fill) or (gap.text and gap.text in quoted))]
        return replace(
            outline,
            record=self._checks.shape,
            limits=(*self._limits, *(limit for limit in outline.limits if (limit.rule, limit.value) not in tested)),
            rules=(*self._rules, *(rule for rule in outline.rules if (rule.rule, rule.facts) not in answered)),
            silent=(*silent, *outline.silent),
            favours=tuple(dict.fromkeys((*favours, *outline.favours))),
            hardship=" ".join([*hardship, outline.hardship]).strip(),
            price_match=next(iter(prices), outline.price_match),
            questions=tuple(OwnQuestion(own.type, own.message, own.gold, own.record) for own in questions),
            gaps=(*gaps, *(replace(gap, why=f"Dropped from the model's draft: {gap.why}") for gap in self.dropped)),
        )

    def _kept(self, key: str, entries: Iterable[Any], check: Callable[[Any], T]) -> list[T]:
        kept = []
        for entry in entries:
            try:
                kept.append(check(entry))
            except (Unsound, InputError) as fault:
                named = (entry.get(name) for name in ("rule", "topic", "message") if isinstance(entry, dict))
                self.dropped.append(Gap(key, str(fault), as_text(next(filter(None, named), entry))[:300]))
        return kept

    def _record(self, entry: dict[str, Any]) -> RecordShape:
        checks, shape = self._checks, convert(entry, RecordShape, "")
        currency = self._outline.record.currency if "currency" not in entry else shape.currency
        checks.sign(currency)
        if not shape.noun.strip():
            raise Unsound("it has no `noun`")
        items = self._kept("record", shape.items, lambda name: checks.item(name, shape.items[name]))
        events = self._kept("record", [shape.event], checks.event)
        return RecordShape(shape.noun.strip(), "".join(events), shape.status, dict(items), currency)

    def _rule(self, entry: Any) -> PolicyRule:
        checks, drafted = self._checks, convert(entry, PolicyRule, "")
        rule = checks.quotation(drafted.rule)
        facts = tuple(checks.fact(fact, rule) for fact in drafted.facts)
        questions = self._kept("rules", drafted.questions, lambda text: checks.question(text, facts))
        myths = self._kept("rules", drafted.myths, lambda text: checks.myth(text, rule))
        if not questions and not myths:
            raise Unsound("it is left with no question or myth")
        return PolicyRule(rule, facts, tuple(questions), tuple(myths))

    def _silence(self, entry: Any) -> Silence:
        drafted = convert(entry, Silence, "")
        self._checks.silence(drafted.topic)
        ask, questions = (tuple(map(self._checks.message, texts)) for texts in (drafted.ask, drafted.questions))
        return Silence(topic=drafted.topic, ask=ask, questions=questions, pending=drafted.pending)

    def _on_prices(self, said: str) -> str:
        found = self._outline.price_match
        if said == "silent" and found not in (None, "deal"):
            raise Unsound(f"the policy speaks of it: {found}")
        return said if said == "silent" else self._checks.quotation(said)

    def _question(self, entry: Any) -> _Question:
        checks, own = self._checks, convert(entry, _Question, "")
        if "{item}" in own.message:
            raise Unsound("it holds a blank")
        if (own.gold.decides == "person") != (
            own.type in ("promised", "silent", "hardship")
        ) and own.type != "price-match":
            raise Unsound(f"a `{own.type}` question is not for the {own.gold.decides} to decide")
        gold = checks.gold(own.gold, own.quote, own.message, checks.record(own.record))
        return replace(own, message=checks.message(own.message), gold=gold)


def _matter(silence: Silence) -> str:
    return f"{silence.topic} ({'; '.join((*silence.ask, *silence.questions))})"
