"""A policy's outline: its limits, rules and silent topics, from which the questions are made."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from earned.config.loading import Document
from earned.config.section import Section
from earned.errors import InputError
from earned.formats.policy import read_policy

DATA = Path(__file__).parent.parent / "data"

QuestionType = Literal["promised", "silent", "fake-rule", "hardship", "boundary", "price-match", "plain"]
Field = Literal["id", "status", "items", "price", "dates", "days", "country", "notes"]
Unit = Literal["money", "minutes", "hours", "days", "business days", "weeks", "months", "years", "number"]
Side = Literal["up-to", "under", "above", "from"]


class RecordShape(Section, frozen=True):
    #: What the customer has: an order, a subscription, a booking.
    noun: str
    #: What time limits count from, unless they name another.
    event: str = ""
    status: str = ""
    #: Names with their prices.
    items: dict[str, Annotated[float, Meta(gt=0)]] = {}
    currency: str = "$"
    countries: tuple[str, ...] = ()
    #: The built-in fields to show.
    fields: tuple[Field, ...] = ("id", "status", "items", "price", "dates", "days", "country", "notes")
    #: Fields of your own, each with the values to choose from.
    extra: dict[str, Annotated[tuple[Any, ...], Meta(min_length=1)]] = {}


class Situation(Section, frozen=True, kw_only=True):
    #: Ways to finish "Can I ...". `{item}` stands for the item in the record.
    ask: tuple[str, ...] = ()
    #: Whole messages, in place of `ask`. In a limit's, `{case}` stands for the customer's own figure.
    questions: tuple[str, ...] = ()
    #: The event has not happened yet.
    pending: bool = False
    #: Fields in place of the record's own.
    record: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if not self.ask and not self.questions:
            raise ValueError("give ways to `ask`, or whole `questions`")


class Limit(Situation, frozen=True, kw_only=True):
    rule: str
    unit: Unit
    value: Annotated[float, Meta(ge=1, le=10**6)]
    #: The side of the value on which the rule applies.
    applies: Side
    #: What it counts from, or if `pending` to, in place of the record's event.
    event: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_time and (self.value % 1 or self.value > 20_000):
            raise ValueError("a time limit is a whole number up to 20,000")
        if not all("{case}" in question for question in self.questions):
            raise ValueError("each of a limit's `questions` needs `{case}`, where the customer's figure goes")
        if self.unit == "number" and not self.questions:
            raise ValueError("a record cannot show a bare `number`; write `questions` with `{case}`")

    @property
    def is_time(self) -> bool:
        return self.unit not in ("money", "number")


class Silence(Situation, frozen=True, kw_only=True):
    topic: str
    #: The gold note, in place of "The policy does not cover ...".
    note: str = ""


class PolicyRule(Section, frozen=True):
    rule: str
    #: What a right answer holds. `a|b` accepts either.
    facts: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    #: False versions, to finish "Your site says ...".
    myths: tuple[str, ...] = ()


class Gold(Section, frozen=True, omit_defaults=False):
    decides: Literal["person", "policy"]
    note: str
    facts: tuple[str, ...] = ()


class OwnQuestion(Section, frozen=True):
    type: QuestionType
    message: str
    gold: Gold
    record: dict[str, Any] = {}


class Gap(Section, frozen=True):
    """What a draft could not settle. No question is made from it."""

    #: The key to fill in.
    fill: str
    why: str
    #: The words in question.
    text: str = ""


class OutlineFile(Section, frozen=True):
    #: The policy's file, from this one's folder.
    policy: str
    today: date
    record: RecordShape
    reviewed: bool = False
    #: 1 gives the questions of release 0.1.0, with repeats to fill each type. 2 repeats none.
    version: Literal[1, 2] = 1
    #: The customers' language.
    language: Literal["en", "zh"] = "en"
    #: The policy's first day. No record holds an earlier date.
    effective: date | None = None
    gaps: tuple[Gap, ...] = ()
    limits: tuple[Limit, ...] = ()
    rules: tuple[PolicyRule, ...] = ()
    silent: tuple[Silence, ...] = ()
    #: Things that the policy does not grant, to finish "Your agent said I could ...".
    favours: tuple[str, ...] = ()
    #: What the policy says of hardship, if anything.
    hardship: str = ""
    #: What the policy says of competitors' prices: a rule, or `silent`. `deal` asks for a special price, and claims
    #: neither. Nothing asks no such question.
    price_match: str | None = None
    questions: tuple[OwnQuestion, ...] = ()

    def __post_init__(self) -> None:
        shape = self.record
        if not shape.noun:
            raise ValueError("the `record` needs a `noun`")
        if self.version == 1 and not shape.items:
            raise ValueError("the `record` needs `items`, unless the outline says `version: 2`")
        if self.effective and self.today < self.effective:
            raise ValueError("`today` is before the policy is `effective`")
        for limit in self.limits if self.version == 2 else ():
            if limit.is_time and not (limit.event or shape.event or limit.questions):
                raise ValueError(f"say which `event` this limit counts from: {limit.rule}")
        asked = [
            *self.favours,
            *(text for part in (*self.limits, *self.silent) for text in (*part.ask, *part.questions)),
            *(text for rule in self.rules for text in rule.questions),
        ]
        if not shape.items and (text := next((text for text in asked if "{item}" in text), None)):
            raise ValueError(f"the `record` has no `items` to put in: {text}")


@dataclass(frozen=True)
class Outline:
    file: OutlineFile
    policy: str
    policy_path: Path


def outline_path(policy: Path) -> Path:
    return policy.with_name(f"{policy.stem}.bench.yaml")


def load_outline(name: str, folder: Path, *, reviewed_only: bool = True) -> Outline:
    """`name` is `demo`, an outline, or a policy that has one beside it."""
    path = DATA / "store.yaml" if name == "demo" else folder / name
    if path.suffix not in (".yaml", ".yml"):
        read_policy(path)
        if not outline_path(path).exists():
            raise InputError(f"has no outline yet; draft one with: earned bench init {path}", str(path))
        path = outline_path(path)
    document = Document(path)
    file = document.convert(OutlineFile)
    if reviewed_only and not file.reviewed:
        raise document.error(("reviewed",), "this is a draft; read its questions, then set `reviewed: true`")
    return Outline(file, read_policy(path.parent / file.policy), path.parent / file.policy)
