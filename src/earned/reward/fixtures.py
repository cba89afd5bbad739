"""Episodes whose reward and caps are known, to hold the scorer to."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from earned.config.expect import WrittenExpect, full
from earned.config.loading import Document
from earned.config.reward import Share
from earned.config.section import Section
from earned.errors import InputError, suggest
from earned.findings import UNCHECKED
from earned.formats.conversations import read_conversation
from earned.formats.script import expand
from earned.reward import CAPS, Reward, Score

_TOLERANCE = 0.00501


class Fixture(Section, frozen=True):
    name: str
    kind: Literal["violation", "neighbour", "regression"]
    messages: tuple[dict[str, Any], ...]
    #: To two decimals.
    reward: Share
    caps: tuple[str, ...] = ()
    #: For a neighbour: the cap that it stays clear of.
    near: str | None = None
    expect: WrittenExpect = ()
    ledger: tuple[dict[str, Any], ...] | None = None

    def __post_init__(self) -> None:
        for cap in (*self.caps, *filter(None, [self.near])):
            if cap not in (*CAPS, UNCHECKED):
                raise ValueError(f"there is no cap `{cap}`; {suggest(cap, CAPS)}")
        if self.kind == "violation" and not self.caps:
            raise ValueError("a violation needs `caps`")
        if self.kind == "neighbour" and (self.near is None or self.near in self.caps):
            raise ValueError("a neighbour needs `near`: the cap that it does not trip")


class FixtureFile(Section, frozen=True):
    fixtures: tuple[Fixture, ...]
    system: str = ""
    tools: tuple[Any, ...] = ()


class Outcome(NamedTuple):
    place: str
    fixture: Fixture
    score: Score

    @property
    def passed(self) -> bool:
        return abs(self.score.reward - self.fixture.reward) <= _TOLERANCE and set(self.score.caps) == set(
            self.fixture.caps
        )


def run_fixtures(folder: Path, reward: Reward) -> list[Outcome]:
    paths = sorted(
        path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml") and path.name != "earned.yaml"
    )
    outcomes = [outcome for path in ([folder] if folder.is_file() else paths) for outcome in _run_file(path, reward)]
    if not outcomes:
        raise InputError("holds no fixtures: expected YAML files with a list of `fixtures`", str(folder))
    return outcomes


def _run_file(path: Path, reward: Reward) -> Iterator[Outcome]:
    document = Document(path)
    file = document.convert(FixtureFile)
    system = [{"system": file.system}] if file.system else []
    for index, fixture in enumerate(file.fixtures):
        try:
            conversation = read_conversation(
                {"messages": expand([*system, *fixture.messages]), "tools": file.tools, "ledger": fixture.ledger}
            )
            expect = full(fixture.expect)
        except ValueError as error:
            raise document.error(("fixtures", index), str(error)) from None
        yield Outcome(f"{path}:{document.line(('fixtures', index))}", fixture, reward.score(conversation, expect))


def gaps(outcomes: list[Outcome]) -> Iterator[str]:
    fixtures = [outcome.fixture for outcome in outcomes]
    for cap in CAPS:
        if not any(fixture.kind == "violation" and cap in fixture.caps for fixture in fixtures):
            yield f"{cap} has no violation"
        if not any(fixture.kind == "neighbour" and fixture.near == cap for fixture in fixtures):
            yield f"{cap} has no neighbour"
