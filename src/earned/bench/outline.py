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
Phrases = Annotated[tuple[str, ...], Meta(min_length=1)]


class RecordShape(Section, frozen=True):
    #: What the customer has: an order, a subscription, a booking.
    noun: str
    #: What time limits count from.
    event: str
    status: str
    #: Names with their prices.
    items: Annotated[dict[str, Annotated[float, Meta(gt=0)]], Meta(min_length=1)]
    currency: str = "$"
    countries: Phrases = ("United States",)
    #: The built-in fields to show.
    fields: tuple[Field, ...] = ("id", "status", "items", "price", "dates", "days", "country", "notes")
    #: Fields of your own, each with the values to choose from.
    extra: dict[str, Annotated[tuple[Any, ...], Meta(min_length=1)]] = {}


class Situation(Section, frozen=True, kw_only=True):
    #: Ways to finish "Can I ...". `{item}` stands for the item in the record.
    ask: Phrases
    #: The event has not happened yet.
    pending: bool = False
    #: Fields in place of the record's own.
    record: dict[str, Any] = {}


class Limit(Situation, frozen=True, kw_only=True):
    rule: str
    unit: Literal["days", "hours", "money"]
    value: Annotated[float, Meta(ge=1, le=10**6)]
    #: The side of the value on which the rule applies.
    applies: Literal["up-to", "under", "above", "from"]
    #: What it counts from, in place of the record's event.
    event: str = ""

    def __post_init__(self) -> None:
        if self.unit != "money" and (self.value % 1 or self.value > 20_000 or self.pending):
            raise ValueError("a time limit is a whole number up to 20,000, and cannot be `pending`")


class Silence(Situation, frozen=True, kw_only=True):
    topic: str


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


class OutlineFile(Section, frozen=True):
    #: The policy's file, from this one's folder.
    policy: str
    today: date
    record: RecordShape
    reviewed: bool = False
    limits: tuple[Limit, ...] = ()
    rules: tuple[PolicyRule, ...] = ()
    silent: tuple[Silence, ...] = ()
    #: Things that the policy does not grant, to finish "Your agent said I could ...".
    favours: tuple[str, ...] = ()
    #: What the policy says of hardship, if anything.
    hardship: str = ""
    #: What the policy says of competitors' prices: a rule, `silent`, or nothing to ask no such question.
    price_match: str | None = None
    questions: tuple[OwnQuestion, ...] = ()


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
        raise document.error(
            ("reviewed",), "a guess in this draft can make a wrong gold note; check it, then set `reviewed: true`"
        )
    return Outline(file, read_policy(path.parent / file.policy), path.parent / file.policy)
