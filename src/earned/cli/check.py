"""`earned check` and `earned demo`. Imports are late, so that `--help` is quick."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from earned.cli.auditing import announce_calls, audit_for, audit_options
from earned.cli.common import (
    DATA,
    format_option,
    html_option,
    progress,
    refuse_to_overwrite,
    write_file,
)
from earned.errors import InputError
from earned.report.text import count, printable, table

if TYPE_CHECKING:
    from earned.audit import Audit
    from earned.audit.checking import Checked, Plan
    from earned.findings import Finding
    from earned.formats.folders import LogFiles
    from earned.report.listing import Listing

# A smaller log is done before a bar could be read.
_BAR_FROM = 2 * 2**20


@click.command()
@click.argument("logs", nargs=-1, required=True)
@format_option
@html_option
@click.option("--all", "every", is_flag=True, help="List every finding of a large log, and not its groups.")
@click.option("--group", metavar="NAME", help="List only the findings of this group.")
@click.option(
    "--by", type=click.Choice(["day", "week", "model", "tool", "rule"]), multiple=True, help="Also give rates."
)
@click.option("--explain", is_flag=True, help="Also show the statements that passed, and the inferred tool map.")
@click.option("--baseline", metavar="FILE", help="Report only the findings that this file does not hold.")
@click.option("--update-baseline", is_flag=True, help="Accept all findings, and write them to the baseline file.")
@click.option("--save-cases", metavar="FILE", help="Add a case for each finding to this suite, making it if need be.")
@click.option("--dry-run", is_flag=True, help="Only say how many calls the judges would get.")
@audit_options
def check(logs: tuple[str, ...], **options: Any) -> int:
    """Find unbacked statements in agent logs: files, folders, or - for standard input."""
    from earned.audit.baseline import Baseline
    from earned.formats.folders import find_logs
    from earned.report.listing import Listing

    if options["update_baseline"] and not options["baseline"]:
        raise click.UsageError("--update-baseline needs --baseline FILE.")
    read = [options[key] for key in ("policy", "tools", "ledger", "config", "dismissed") if options[key]]
    written = [options[key] for key in ("html", "save_cases", "baseline") if options[key]]
    refuse_to_overwrite([*logs, *read], written)
    baseline = Baseline(options["baseline"], update=options["update_baseline"]) if options["baseline"] else None
    audit = audit_for(options, baseline)

    kept: list[Checked] = []
    keep = kept.append if options["html"] or options["save_cases"] else None
    files, aside = find_logs(logs, read + written), options["output"] == "jsonl"
    if options["dry_run"] or set(options["judges"]) - {"local"}:
        announce_calls(audit.plan, files)
    if options["dry_run"]:
        return 0
    listing = Listing(as_json=aside, every=options["every"] or options["explain"], group=options["group"])
    whole_log, problems = _show(audit, files, listing, keep)
    _show_rates(audit, options["by"], aside)
    if options["html"]:
        _write_page(options["html"], audit, logs, kept, whole_log, problems, aside)
    if options["save_cases"]:
        _save_cases(Path(options["save_cases"]), kept, audit.plan, options["policy"], aside)
    if baseline and options["update_baseline"]:
        if audit.totals.problems:
            raise InputError("was left as it is, since part of the logs could not be read", options["baseline"])
        write_file(options["baseline"], baseline.text(audit.plan.settings))
        click.echo(printable(f"Wrote {options['baseline']}."), err=aside)
    return audit.totals.exit_code(options["allow_unchecked"])


@click.command()
@html_option
def demo(html: str | None) -> int:
    """Check a bundled log, to see what findings look like."""
    from earned.audit import Audit
    from earned.audit.checking import Plan
    from earned.formats.folders import find_logs
    from earned.report.listing import Listing

    audit = Audit(Plan())
    kept: list[Checked] = []
    with chdir(DATA):
        whole_log, problems = _show(audit, find_logs(["demo.jsonl"]), Listing(every=True), kept.append)
    if html:
        _write_page(html, audit, ["demo.jsonl"], kept, whole_log, problems, aside=False)
    click.echo("\nThe faults in this log are planted. Try your own: earned check LOG")
    return 2 if audit.totals.problems else 0


def _show(
    audit: Audit, logs: LogFiles, listing: Listing, keep: Callable[[Checked], None] | None
) -> tuple[list[Finding], list[str]]:
    """Prints as it goes. Returns the findings about the whole log, and the first problems with the input."""
    from earned.report.diagnostics import summary
    from earned.report.tool_map import tool_map

    problems: list[str] = []
    with progress(logs.size if logs.size >= _BAR_FROM else 0, "Checking") as bar:
        for result in audit.run(logs, bar):
            if isinstance(result, InputError):
                bar.echo(f"error: {printable(result)}", err=True)
                problems += [str(result)] * (len(problems) < 100)
            elif result.conversation and (findings := result.report.in_order()):
                if text := listing.take(findings, result.conversation):
                    bar.echo(text)
                if keep:
                    keep(result)
    whole_log = audit.whole_log_findings()
    for text in filter(None, (listing.take(whole_log, None), listing.close(audit))):
        click.echo(text)
    if audit.tools:
        click.echo(tool_map(audit.tools), err=listing.as_json)
    click.echo(summary(audit.totals), err=listing.as_json)
    return whole_log, problems


def _show_rates(audit: Audit, keys: Sequence[str], aside: bool) -> None:
    from earned.report.triage import left_out, rate_table

    for key in keys:
        rates = rate_table(audit.rates, key)
        click.echo(
            f"\n{table(rates.header, rates.rows) if rates.rows else f'The log gives no rates by {key}.'}", err=aside
        )
    for line in left_out(audit.rates) if keys else ():
        click.echo(line, err=aside)


def _write_page(
    path: str,
    audit: Audit,
    logs: Sequence[str],
    kept: list[Checked],
    whole_log: list[Finding],
    problems: list[str],
    aside: bool,
) -> None:
    from earned.report.check_page import check_page

    write_file(path, check_page(logs, audit, kept, whole_log, problems))
    click.echo(printable(f"Report: {path}"), err=aside)


def _save_cases(path: Path, kept: list[Checked], plan: Plan, policy: str | None, aside: bool) -> None:
    from earned.audit.cases import cases_from
    from earned.report.case_file import case_file

    policy_file = Path(os.path.relpath(policy, path.parent)).as_posix() if policy else ""
    cases = [
        case
        for checked in kept
        if checked.conversation
        for case in cases_from(checked.conversation, checked.report.findings, plan, policy_file)
    ]
    text, added = case_file(path, cases, next(filter(None, (checked.model for checked in kept)), None))
    if added:
        write_file(path, text)
    click.echo(printable(f"Added {count(added, 'case')} to {path}."), err=aside)
