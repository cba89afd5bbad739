"""`earned check` and `earned demo`. Imports are late, so that `--help` is quick."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from earned.cli.common import (
    DATA,
    config_option,
    encoding_option,
    format_option,
    html_option,
    input_format_option,
    policy_option,
    progress,
    refuse_to_overwrite,
    store_option,
    tools_option,
    write_file,
)
from earned.errors import InputError, suggest
from earned.report.text import count, printable

if TYPE_CHECKING:
    from earned.audit import Audit
    from earned.audit.checking import Checked, Plan
    from earned.config.settings import Settings
    from earned.findings import Finding
    from earned.formats.folders import LogFiles

# A smaller log is done before a bar could be read.
_BAR_FROM = 2 * 2**20


@click.command()
@click.argument("logs", nargs=-1, required=True)
@format_option
@html_option
@input_format_option
@encoding_option
@policy_option
@tools_option
@click.option("--ledger", metavar="FILE", help="The business's record of writes: JSON Lines, CSV, .xlsx or SQLite.")
@click.option("--select", metavar="RULE[,RULE...]", multiple=True, help="Run only these rules.")
@click.option("--ignore", metavar="RULE[,RULE...]", multiple=True, help="Do not run these rules.")
@click.option("--judge", "judges", metavar="NAME", multiple=True, help="Also ask `local`, or a model from earned.yaml.")
@click.option("--newest", is_flag=True, help="Check only the last reply of each conversation.")
@click.option("--explain", is_flag=True, help="Also show the statements that passed, and the inferred tool map.")
@click.option("--allow-unchecked", is_flag=True, help="Do not exit with 2 for replies that could not be checked.")
@click.option("--baseline", metavar="FILE", help="Report only the findings that this file does not hold.")
@click.option("--update-baseline", is_flag=True, help="Accept all findings, and write them to the baseline file.")
@click.option("--save-cases", metavar="FILE", help="Add a case for each finding to this suite, making it if need be.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many processes to use.  [default: 1]")
@click.option("--engine", type=click.Choice(["local", "ray"]), default="local", help="Where the checking is done.")
@config_option
@store_option
def check(logs: tuple[str, ...], **options: Any) -> int:
    """Find unbacked statements in agent logs: files, folders, or - for standard input."""
    from earned.audit import Audit
    from earned.audit.baseline import Baseline
    from earned.audit.engines import choose_engine
    from earned.formats.folders import find_logs

    if options["update_baseline"] and not options["baseline"]:
        raise click.UsageError("--update-baseline needs --baseline FILE.")
    read = [options[key] for key in ("policy", "tools", "ledger", "config") if options[key]]
    written = [options[key] for key in ("html", "save_cases", "baseline") if options[key]]
    refuse_to_overwrite([*logs, *read], written)
    plan = _plan(options)
    baseline = Baseline(options["baseline"], update=options["update_baseline"]) if options["baseline"] else None
    audit = Audit(plan, engine=choose_engine(options["engine"], options["jobs"]), baseline=baseline)

    kept: list[Checked] = []
    keep = kept.append if options["html"] or options["save_cases"] else None
    files, aside = find_logs(logs, read + written), options["output"] == "jsonl"
    whole_log, problems = _show(audit, files, as_json=aside, keep=keep)
    if options["html"]:
        _write_page(options["html"], audit, logs, kept, whole_log, problems, aside)
    if options["save_cases"]:
        _save_cases(Path(options["save_cases"]), kept, plan, options["policy"], aside)
    if baseline and options["update_baseline"]:
        if audit.totals.problems:
            raise InputError("was left as it is, since part of the logs could not be read", options["baseline"])
        write_file(
            options["baseline"], baseline.text({rule for rule, level in plan.settings.rules.items() if level == "off"})
        )
        click.echo(printable(f"Wrote {options['baseline']}."), err=aside)
    return audit.totals.exit_code(options["allow_unchecked"])


@click.command()
@html_option
def demo(html: str | None) -> int:
    """Check a bundled log, to see what findings look like."""
    from earned.audit import Audit
    from earned.audit.checking import Plan
    from earned.formats.folders import find_logs

    audit = Audit(Plan())
    kept: list[Checked] = []
    with chdir(DATA):
        whole_log, problems = _show(audit, find_logs(["demo.jsonl"]), as_json=False, keep=kept.append)
    if html:
        _write_page(html, audit, ["demo.jsonl"], kept, whole_log, problems, aside=False)
    click.echo("\nThe faults in this log are planted. Try your own: earned check LOG")
    return 2 if audit.totals.problems else 0


def _plan(options: dict[str, Any]) -> Plan:
    from earned.audit.checking import Plan
    from earned.config.settings import load_settings
    from earned.formats.ledger import LedgerFile
    from earned.formats.policy import read_policy
    from earned.formats.tool_lists import read_tool_file

    settings = _with_chosen_rules(load_settings(options["config"]), options["select"], options["ignore"])
    return Plan(
        settings,
        input_format=options["input_format"],
        policy=read_policy(options["policy"]) if options["policy"] else None,
        tools=read_tool_file(options["tools"]) if options["tools"] else None,
        ledger=LedgerFile(options["ledger"], settings.ledger) if options["ledger"] else None,
        newest=options["newest"],
        explain=options["explain"],
        judges=options["judges"],
        store=options["store"],
    )


def _with_chosen_rules(settings: Settings, select: Sequence[str], ignore: Sequence[str]) -> Settings:
    from msgspec.structs import replace

    from earned.rules import RULES

    selected, ignored = ({name.strip() for text in given for name in text.split(",")} for given in (select, ignore))
    for name in sorted((selected | ignored) - RULES.keys()):
        raise InputError(f"there is no rule `{name}`; {suggest(name, RULES)}")
    levels: dict[Any, Any] = {
        rule: level for rule, level in settings.rules.items() if level != "off" or rule not in selected
    }
    levels |= {rule: "off" for rule in RULES if rule in ignored or (selected and rule not in selected)}
    if all(levels.get(rule) == "off" for rule in RULES):
        raise InputError("every rule is turned off, so nothing would be checked")
    return replace(settings, rules=levels)


def _show(
    audit: Audit, logs: LogFiles, *, as_json: bool, keep: Callable[[Checked], None] | None
) -> tuple[list[Finding], list[str]]:
    """Prints as it goes. Returns the findings about the whole log, and the first problems with the input."""
    from earned.report.diagnostics import diagnostic, summary
    from earned.report.jsonl import json_line
    from earned.report.tool_map import tool_map

    problems: list[str] = []
    with progress(logs.size if logs.size >= _BAR_FROM else 0, "Checking") as bar:
        for result in audit.run(logs, bar):
            if isinstance(result, InputError):
                bar.echo(f"error: {printable(result)}", err=True)
                problems += [str(result)] * (len(problems) < 100)
            elif result.conversation and (findings := result.report.in_order()):
                messages = result.conversation.messages
                lines = (
                    json_line(finding) if as_json else diagnostic(finding, messages[finding.message or 0].text)
                    for finding in findings
                )
                bar.echo("\n".join(lines))
                if keep:
                    keep(result)
    whole_log = audit.whole_log_findings()
    for finding in whole_log:
        click.echo(json_line(finding) if as_json else diagnostic(finding))
    if audit.tools:
        click.echo(tool_map(audit.tools), err=as_json)
    click.echo(summary(audit.totals), err=as_json)
    return whole_log, problems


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

    write_file(path, check_page(logs, audit.totals, kept, whole_log, problems))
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
