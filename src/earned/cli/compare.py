"""`earned compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from earned.cli.auditing import announce_calls, audit_for, audit_options
from earned.cli.common import format_option
from earned.errors import InputError
from earned.report.text import printable, table

if TYPE_CHECKING:
    from earned.audit import Audit
    from earned.audit.comparing import Faults


@click.command()
@click.argument("before")
@click.argument("after")
@format_option
@audit_options
def compare(before: str, after: str, **options: Any) -> int:
    """Tell whether errors are rarer in one log or folder than in another. Exit code 1 means worse, beyond chance."""
    from earned.audit.comparing import differences
    from earned.formats.folders import find_logs
    from earned.report.jsonl import json_line
    from earned.report.triage import comparison, conclusion, left_out

    audits = audit_for(options), audit_for(options)
    if set(options["judges"]) - {"local"}:
        announce_calls(audits[0].plan, find_logs([before, after]))
    found = differences(_faults(audits[0], before), _faults(audits[1], after))
    as_json, shown = options["output"] == "jsonl", comparison(found)
    click.echo("\n".join(map(json_line, found)) if as_json else f"{shown.title}:\n{table(shown.header, shown.rows)}\n")
    click.echo(conclusion(found[0]), err=as_json)
    for log, audit in zip((before, after), audits, strict=True):
        for line in left_out(audit.rates):
            click.echo(printable(f"{log}: {line}"), err=as_json)
    if any(audit.totals.exit_code(options["allow_unchecked"]) == 2 for audit in audits):
        return 2
    return int(found[0].verdict == "worse")


def _faults(audit: Audit, log: str) -> list[Faults]:
    from earned.audit.comparing import Faults
    from earned.formats.folders import find_logs

    found = []
    for result in audit.run(find_logs([log])):
        if isinstance(result, InputError):
            click.echo(f"error: {printable(result)}", err=True)
        elif result.is_settled:
            found.append(Faults(result.id, frozenset(error.rule for error in result.report.errors)))
    if not found:
        raise InputError("holds no conversation that could be checked, so there is nothing to compare", log)
    return found
