"""`earned test`, which is also `bot-test`."""

from __future__ import annotations

import sys
from contextlib import ExitStack, closing, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from earned.cli.common import (
    concurrency_option,
    config_option,
    encoding_option,
    html_option,
    progress,
    store_option,
    write_file,
)
from earned.errors import EarnedError
from earned.report.text import printable

if TYPE_CHECKING:
    from earned.suite.running import SuiteRun


def _levels(_: click.Context, __: click.Parameter, text: str) -> tuple[float, ...]:
    try:
        levels = sorted({float(part.strip().removesuffix("%")) for part in text.split(",")})
    except ValueError:
        levels = [-1]
    if not all(0 <= level < 100 for level in levels):
        raise click.BadParameter("give percentages from 0 to under 100, such as 50 or 0,25,50")
    return tuple(int(level) if level % 1 == 0 else level for level in levels)


def _percentage(_: click.Context, __: click.Parameter, value: float) -> float:
    if not (value == 0 or 1 <= value <= 100):
        raise click.BadParameter("give a percentage from 1 to 100, such as 80")
    return value


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("bots", nargs=-1)
@click.option("--dir", "folder", metavar="FOLDER", default="evals", show_default=True, help="Where the suites are.")
@click.option("--category", "categories", metavar="NAME", multiple=True, help="Only the cases of this category.")
@click.option("--runs", type=click.IntRange(1), default=5, show_default=True, help="How often to run each case.")
@click.option(
    "--threshold",
    type=float,
    default=75,
    callback=_percentage,
    show_default=True,
    help="The percentage of runs that each case must pass.",
)
@click.option(
    "--padding-pct",
    "levels",
    metavar="N[,N...]",
    default="0",
    callback=_levels,
    help="Earlier chat to add, as a share of the context window.",
)
@click.option("--seed", default=0, help="Chooses the padding.")
@concurrency_option
@click.option("--resume", is_flag=True, help="Finish the last run that had these suites and options.")
@click.option("--baseline", metavar="RUN", help="List what changed since an earlier run: its number, or `last`.")
@click.option(
    "--format", "output", type=click.Choice(["text", "jsonl", "junit"]), default="text", help="How to print results."
)
@click.option("--junit", "junit_file", metavar="FILE", help="Also write JUnit XML.")
@html_option
@click.option("--allow-unchecked", is_flag=True, help="Let a run pass although the rules could not check a reply.")
@click.option("--judge", "judges", metavar="NAME", multiple=True, help="Also ask `local`, or a judge from earned.yaml.")
@click.option("--judge-errors", is_flag=True, help="Let the judges lower the rules' errors to warnings, too.")
@click.option("--dry-run", is_flag=True, help="Check the suites and say what would be run, with no call.")
@store_option
@config_option
@encoding_option
def test(
    bots: tuple[str, ...],
    folder: str,
    categories: tuple[str, ...],
    runs: int,
    threshold: float,
    levels: tuple[float, ...],
    seed: int,
    concurrency: int,
    resume: bool,
    baseline: str | None,
    output: str,
    junit_file: str | None,
    html: str | None,
    allow_unchecked: bool,
    judges: tuple[str, ...],
    judge_errors: bool,
    dry_run: bool,
    store: str,
    config: str | None,
) -> int:
    """Run regression suites against live bots."""
    from earned.config.settings import load_settings
    from earned.report import suites as report
    from earned.report.diagnostics import diagnostic
    from earned.report.junit import junit
    from earned.store import Store
    from earned.suite.jury import judge_calls
    from earned.suite.loading import find_suites
    from earned.suite.results import exit_code
    from earned.suite.running import Options, SuiteRun, stored_results

    settings = load_settings(config)
    stopped = None
    with ExitStack() as stack:
        # What a Python bot prints must not end up among the results.
        stack.enter_context(redirect_stdout(sys.stderr))
        suites = find_suites(folder, bots, categories, settings, judges)
        kept = stack.enter_context(Store(":memory:" if dry_run else store))
        for suite in suites:
            stack.enter_context(closing(suite.bot))
        earlier = stored_results(kept, baseline) if baseline and not dry_run else None
        options = Options(runs, threshold, levels, seed, allow_unchecked, judge_errors)
        run = SuiteRun(suites, options, kept, resume=resume, settings_folder=Path(config or "").parent)
        stack.enter_context(closing(run))
        calls = judge_calls(suites, runs * len(levels))
        if not dry_run:
            if calls.most:
                click.echo(report.about_judges(calls), err=True)
            try:
                with progress(run.size, "Testing") as advance:
                    run.execute(concurrency, advance)
            except (KeyboardInterrupt, EarnedError) as cause:
                stopped = str(cause) or "interrupted"
    if dry_run:
        click.echo(report.forecast(suites, runs * len(levels), calls), err=output != "text")
        return 0

    aside = output != "text"
    _show(run, output)
    dead = run.dead_sources(settings)
    for finding in dead:
        click.echo(diagnostic(finding), err=aside)
    if len(levels) > 1:
        click.echo(report.sweep(run.results), err=aside)
    if earlier:
        click.echo(report.comparison(earlier[0].id, earlier[1], run.results), err=aside)
    click.echo(report.summary(run.results, run.run.id), err=aside)
    if junit_file:
        write_file(junit_file, junit(run.results))
    if html:
        from earned.report.suite_page import suite_page

        models = {suite.name: suite.settings.label for suite in suites}
        write_file(html, suite_page(run.results, run.run.id, models, dead, [f"Stopped: {stopped}."] * bool(stopped)))
        click.echo(printable(f"Report: {html}"), err=aside)
    if stopped:
        raise EarnedError(f"{stopped}. What was finished is kept; go on with --resume")
    return max(exit_code(run.results), any(finding.severity == "error" for finding in dead))


def _show(run: SuiteRun, output: str) -> None:
    from earned.bots import dropped_parameters
    from earned.report import suites as report
    from earned.report.jsonl import json_line
    from earned.report.junit import junit

    aside = output != "text"
    if output == "junit":
        click.echo(junit(run.results), nl=False)
    elif output == "jsonl":
        click.echo("\n".join(json_line(report.row(result, run.run.id)) for result in run.results))
    for suite in run.suites:
        if not aside:
            lines = report.case_lines([result for result in run.results if result.bot == suite.name])
            click.echo("\n".join([printable(f"{suite.name} ({suite.settings.label})"), *lines, ""]))
        if dropped := dropped_parameters(suite.bot):
            click.echo(
                printable(f"{suite.name}: the server refused, and was no longer sent: {', '.join(dropped)}"), err=aside
            )
    for result in run.results:
        if result.status != "pass" and result.attempts:
            click.echo(
                f"{click.style(result.status, bold=True)}: {printable(report.title(result))}\n{report.failure(result)}",
                err=aside,
            )
