"""`earned score`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from earned.cli.common import (
    DATA,
    config_option,
    encoding_option,
    format_option,
    input_format_option,
    policy_option,
    tools_option,
)
from earned.errors import InputError
from earned.report.text import count, printable

if TYPE_CHECKING:
    from earned.reward import Reward


@click.command()
@click.argument("logs", nargs=-1)
@format_option
@click.option(
    "--fixtures", metavar="FOLDER", help="Check the reward and caps of known episodes. `demo` is the bundled set."
)
@input_format_option
@encoding_option
@policy_option
@tools_option
@config_option
def score(
    logs: tuple[str, ...],
    output: str,
    fixtures: str | None,
    input_format: str | None,
    policy: str | None,
    tools: str | None,
    config: str | None,
) -> int:
    """Give each conversation a reward for training."""
    from earned.config.settings import load_settings
    from earned.formats.policy import read_policy
    from earned.reward import Reward

    if bool(logs) == bool(fixtures):
        raise click.UsageError("Give logs or --fixtures.")
    reward = Reward(load_settings(config), read_policy(policy) if policy else None)
    if fixtures:
        return _check_fixtures(DATA / "fixtures" if fixtures == "demo" else Path(fixtures), reward, output == "jsonl")
    return _score_logs(logs, input_format, tools, reward, output == "jsonl")


def _score_logs(
    logs: Sequence[str], input_format: str | None, tool_file: str | None, reward: Reward, as_json: bool
) -> int:
    from dataclasses import asdict

    from msgspec.structs import replace

    from earned.formats.folders import find_logs
    from earned.formats.logs import read_logs
    from earned.formats.tool_lists import read_tool_file, read_tools
    from earned.report.jsonl import json_line
    from earned.reward import read_expect

    scored, total, problems = 0, 0.0, 0
    tools = read_tools(read_tool_file(tool_file)) if tool_file else ()
    for entry in read_logs(find_logs(logs, filter(None, [tool_file])), input_format):
        try:
            if isinstance(entry, InputError):
                raise entry
            result = reward.score(replace(entry, tools=entry.tools or tools), read_expect(entry.expect))
        except InputError as error:
            problems += 1
            click.echo(f"error: {printable(error.at(entry.file, entry.line))}", err=True)
            continue
        scored, total = scored + 1, total + result.reward
        lines = [f"{result.reward:.2f}  {entry.id}", *(f"      {reason}" for reason in result.reasons)]
        click.echo(
            json_line({"conversation": entry.id, **asdict(result)}) if as_json else "\n".join(map(printable, lines))
        )
    if scored:
        click.echo(f"Mean reward {total / scored:.2f} over {count(scored, 'conversation')}.", err=as_json)
    return 2 if problems or not scored else 0


def _check_fixtures(folder: Path, reward: Reward, as_json: bool) -> int:
    from earned.report.jsonl import json_line
    from earned.reward.fixtures import gaps, run_fixtures

    outcomes = run_fixtures(folder, reward)
    for outcome in outcomes:
        fixture, got = outcome.fixture, outcome.score
        if as_json:
            expected = {"reward": fixture.reward, "caps": fixture.caps}
            click.echo(
                json_line(
                    {
                        "fixture": fixture.name,
                        "place": outcome.place,
                        "passed": outcome.passed,
                        "reward": got.reward,
                        "caps": got.caps,
                        "expected": expected,
                    }
                )
            )
        elif not outcome.passed:
            lines = [
                f"fail: {outcome.place}: {fixture.name}",
                f"  expected {fixture.reward:.2f} {list(fixture.caps)}, got {got.reward:.2f} {got.caps}",
                *(f"  {reason}" for reason in got.reasons),
            ]
            click.echo("\n".join(map(printable, lines)))
    for gap in gaps(outcomes):
        click.echo(f"warning: {gap}", err=as_json)
    passed = sum(outcome.passed for outcome in outcomes)
    click.echo(f"{passed} of {count(len(outcomes), 'fixture')} passed.", err=as_json)
    return int(passed < len(outcomes))
