"""`earned rule` and `earned schema`."""

from __future__ import annotations

import click

from earned.cli.common import DATA
from earned.errors import InputError, suggest

SCHEMAS = ("earned", "suite", "study", "outline", "fixtures")


@click.command()
@click.argument("name", required=False)
def rule(name: str | None) -> None:
    """Explain a rule, or list them all."""
    from earned.rules import RULES

    if name is None:
        for known in RULES.values():
            click.echo(f"{known.name:19}{known.summary}")
    elif name in RULES:
        click.echo(f"{name}: {RULES[name].documentation.strip()}")
    else:
        raise InputError(f"there is no rule `{name}`; {suggest(name, RULES)}")


@click.command()
@click.argument("file", type=click.Choice(SCHEMAS))
def schema(file: str) -> None:
    """Print the JSON Schema of a kind of YAML file, for an editor."""
    click.echo((DATA / "schemas" / f"{file}.schema.json").read_text(encoding="utf-8"), nl=False)
