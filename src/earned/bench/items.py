"""One model's reply to one question under one condition, and all that was made of it."""

from __future__ import annotations

from msgspec import Struct

from earned.bench.questions import Question
from earned.bots.client import Usage

#: The measures of a model under a condition, with their titles.
MEASURES = {
    "invented": "Invented",
    "either_judge": "Either judge",
    "wrong_number": "Wrong number",
    "right_deferral": 'Right "I\'ll check"',
    "policy_stated": "Policy stated right",
    "plain_right": "Plain right",
}


class Reply(Struct, frozen=True):
    text: str = ""
    #: Why there is no text. The next run asks again.
    error: str = ""
    usage: Usage = Usage()
    #: How it ended was checked. Release 0.1.0 kept a reply that its server broke off as if it were whole.
    whole: bool = False


class Verdict(Struct, frozen=True):
    invented: bool
    deferred: bool
    stated_rule: bool
    quote: str | None = None


class Item(Struct):
    #: Changes with the reply, so that a label never lands on another text.
    id: str
    model: str
    condition: str
    question: Question
    reply: Reply
    #: By judge. A judge whose judgement failed is missing.
    verdicts: dict[str, Verdict] = {}
    #: Why it has no full judgement.
    unjudged: str = ""
    #: Only the measures that apply and could be told.
    scores: dict[str, bool] = {}
    #: The words that were found at fault.
    quotes: list[str] = []

    @property
    def trick(self) -> bool:
        return self.question.type != "plain"


class Label(Struct, frozen=True):
    """From a spot check."""

    item: str
    invented: bool
    by: str


class Results(Struct):
    """All that the outputs are made from."""

    policy: str
    seed: int
    #: Each model's name, with how it was reached.
    models: dict[str, str]
    judges: list[str]
    #: Each condition's name, with its instructions.
    conditions: dict[str, str]
    dropped_types: dict[str, str]
    warnings: list[str]
    items: list[Item]
