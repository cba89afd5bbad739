"""The options that `earned check` and `earned compare` share, and the audit that they describe."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from earned.cli.common import (
    config_option,
    dismissed_option,
    encoding_option,
    input_format_option,
    policy_option,
    store_option,
    together,
    tools_option,
)
from earned.errors import InputError, suggest
from earned.report.text import count

if TYPE_CHECKING:
    from earned.audit import Audit
    from earned.audit.baseline import Baseline
    from earned.audit.checking import Plan
    from earned.config.settings import Settings
    from earned.formats.folders import LogFiles

audit_options = together(
    input_format_option,
    encoding_option,
    policy_option,
    tools_option,
    click.option("--ledger", metavar="FILE", help="The business's record of writes: JSON Lines, CSV, .xlsx or SQLite."),
    click.option("--select", metavar="RULE[,RULE...]", multiple=True, help="Run only these rules."),
    click.option("--ignore", metavar="RULE[,RULE...]", multiple=True, help="Do not run these rules."),
    click.option(
        "--judge", "judges", metavar="NAME", multiple=True, help="Also ask `local`, or a judge from earned.yaml."
    ),
    click.option("--judge-errors", is_flag=True, help="Let the judges lower errors to warnings, too."),
    click.option("--newest", is_flag=True, help="Check only the last reply of each conversation."),
    click.option("--allow-unchecked", is_flag=True, help="Do not exit with 2 for replies that could not be checked."),
    click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many processes to use.  [default: 1]"),
    click.option("--engine", type=click.Choice(["local", "ray"]), default="local", help="Where the checking is done."),
    config_option,
    dismissed_option,
    store_option,
)


def audit_for(options: dict[str, Any], baseline: Baseline | None = None) -> Audit:
    from earned.audit import Audit
    from earned.audit.engines import choose_engine
    from earned.triage.dismissals import DEFAULT_FILE, Dismissals

    if options["dismissed"] and not Path(options["dismissed"]).exists():
        raise InputError("there is no such file", options["dismissed"])
    return Audit(
        _plan(options),
        engine=choose_engine(options["engine"], options["jobs"]),
        baseline=baseline,
        dismissals=Dismissals(options["dismissed"] or DEFAULT_FILE),
    )


def announce_calls(plan: Plan, logs: LogFiles) -> None:
    from earned.audit.forecast import judge_calls
    from earned.judges import convene
    from earned.judges.review import CALLS_PER_REPLY

    # Convening makes no call, and refuses a wrong name before a long log is read.
    with convene(plan.judges, plan.settings, ":memory:", plan.folder, errors=plan.judge_errors):
        calls = judge_calls(plan, logs)
    told = f"{count(calls.judges * calls.questions, 'call')} to {count(calls.judges, 'judge')}"
    if calls.uncounted and calls.judges:
        told += f", and up to {calls.judges * CALLS_PER_REPLY} for each reply from a pipe"
    click.echo(f"This takes {told}. A cached verdict is not asked for again; a garbled one is, once.", err=True)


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
        explain=options.get("explain", False),
        judges=options["judges"],
        judge_errors=options["judge_errors"],
        folder=Path(options["config"] or "").parent,
        store=options["store"],
    )


def _with_chosen_rules(settings: Settings, select: Sequence[str], ignore: Sequence[str]) -> Settings:
    from msgspec.structs import replace

    from earned.rules import RULES

    selected, ignored = ({name.strip() for text in given for name in text.split(",")} for given in (select, ignore))
    known = {*RULES, *(claim.name for claim in settings.claims)}
    for name in sorted((selected | ignored) - known):
        raise InputError(f"there is no rule `{name}`; {suggest(name, known)}")
    claims = tuple(claim for claim in settings.claims if claim.name in (selected or known) - ignored)
    levels: dict[Any, Any] = {
        rule: level for rule, level in settings.rules.items() if level != "off" or rule not in selected
    }
    levels |= {rule: "off" for rule in RULES if rule in ignored or (selected and rule not in selected)}
    if not claims and all(levels.get(rule) == "off" for rule in RULES):
        raise InputError("every rule is turned off, so nothing would be checked")
    return replace(settings, rules=levels, claims=claims)
