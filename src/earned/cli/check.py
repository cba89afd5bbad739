"""`earned check`, `earned demo` and `earned rule`. Imports are late, so that `--help` is quick."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import chdir
from typing import TYPE_CHECKING

import click

from earned.cli.common import DATA, config_option, format_option, store_option
from earned.errors import InputError, suggest
from earned.report.text import printable

if TYPE_CHECKING:
    from earned.audit import Audit


@click.command()
@click.argument("logs", nargs=-1, required=True)
@format_option
@click.option("--policy", metavar="FILE", help="The policy, in Markdown or text.  [default: the system prompt]")
@click.option("--judge", "judges", metavar="NAME", multiple=True, help="Also ask `local`, or a model from earned.yaml.")
@click.option("--ledger", metavar="FILE", help="The business's record of writes: JSON Lines, CSV or SQLite.")
@config_option
@store_option
@click.option("--newest", is_flag=True, help="Check only the last reply of each conversation.")
@click.option("--explain", is_flag=True, help="Also show the statements that passed, and the inferred tool map.")
@click.option("--allow-unchecked", is_flag=True, help="Do not exit with 2 for replies that could not be checked.")
def check(
    logs: tuple[str, ...],
    output: str,
    policy: str | None,
    judges: tuple[str, ...],
    ledger: str | None,
    config: str | None,
    store: str,
    newest: bool,
    explain: bool,
    allow_unchecked: bool,
) -> int:
    """Find unbacked statements in agent logs."""
    from earned.audit import Audit
    from earned.config.settings import load_settings
    from earned.formats.ledger import LedgerFile
    from earned.formats.policy import read_policy
    from earned.judges import LOCAL, convene
    from earned.verifier import Verifier

    settings = load_settings(config)
    with convene(judges, settings, store) as judge:
        audit = Audit(
            Verifier(settings, policy=read_policy(policy) if policy else None, explain=explain, judge=judge),
            ledger=LedgerFile(ledger, settings.ledger) if ledger else None,
            newest=newest,
            threads=8 if set(judges) - {LOCAL} else 1,
        )
        _show(audit, logs, as_json=output == "jsonl")
    return audit.totals.exit_code(allow_unchecked)


@click.command()
def demo() -> int:
    """Check a bundled log, to see what findings look like."""
    from earned.audit import Audit
    from earned.verifier import Verifier

    audit = Audit(Verifier())
    with chdir(DATA):
        _show(audit, ["demo.jsonl"], as_json=False)
    click.echo("\nThe faults in this log are planted. Try your own: earned check LOG")
    return 2 if audit.totals.problems else 0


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


def _show(audit: Audit, logs: Sequence[str], *, as_json: bool) -> None:
    from earned.report.diagnostics import diagnostic, summary, tool_map
    from earned.report.jsonl import json_line

    for result in audit.run(logs):
        if isinstance(result, InputError):
            click.echo(f"error: {printable(result)}", err=True)
            continue
        for finding in result.report.in_order():
            text = "" if finding.message is None else result.conversation.messages[finding.message].text
            click.echo(json_line(finding) if as_json else diagnostic(finding, text))
    for finding in audit.whole_log_findings():
        click.echo(json_line(finding) if as_json else diagnostic(finding))
    if audit.tools:
        click.echo(tool_map(audit.tools), err=as_json)
    click.echo(summary(audit.totals), err=as_json)
