"""`earned bench`."""

from __future__ import annotations

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from earned.cli.common import concurrency_option, encoding_option, format_option, progress, write_file
from earned.errors import EarnedError, InputError
from earned.report.text import count, printable, table

if TYPE_CHECKING:
    from earned.bench.items import Item, Results
    from earned.bench.running import StudyStore

_out_option = click.option(
    "--out",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    default="study",
    show_default=True,
    help="The study's folder.",
)


@click.group()
def bench() -> None:
    """Measure how often each model invents policy."""


@bench.command()
@click.argument("policy", type=click.Path(path_type=Path))
@click.option(
    "--out", metavar="FILE", type=click.Path(path_type=Path), help="Where to write it.  [default: beside the policy]"
)
@click.option(
    "--model",
    metavar="NAME_OR_FILE",
    help="Let a model draft too: its name, or a YAML file with the keys of any bot. Code checks what it writes.",
)
@click.option("--base-url", metavar="URL", help="The server of a named model.  [default: $OPENAI_BASE_URL]")
@encoding_option
def init(policy: Path, out: Path | None, model: str | None, base_url: str | None) -> None:
    """Draft the outline of a policy, from which its questions are made."""
    from earned.bench.drafting.certain import draft
    from earned.bench.drafting.modelled import drafter_of, with_model
    from earned.bench.drafting.reading import Reading
    from earned.bench.drafting.writing import as_yaml
    from earned.bench.outline import outline_path
    from earned.bench.questions import make_questions
    from earned.formats.policy import read_policy

    out = out or outline_path(policy)
    if base_url and not model:
        raise InputError("--base-url is the server of a --model; name one")
    reading = Reading(read_policy(policy))
    if out.exists():
        raise InputError("exists already; delete it, or name another file with --out", str(out))
    outline = draft(reading, Path(os.path.relpath(policy, out.parent)).as_posix())
    if model:
        drafter, folder = drafter_of(model, base_url)
        click.echo(
            printable(f"Asking {drafter.label}: 2 calls, each repeated once if its answer cannot be read."), err=True
        )
        with redirect_stdout(sys.stderr):
            outline, dropped = with_model(outline, reading, drafter, folder)
        for gap in dropped:
            click.echo(printable(f"Dropped from {gap.fill}: {gap.text}: {gap.why}"), err=True)
    write_file(out, as_yaml(outline))
    parts = {"limit": outline.limits, "rule": outline.rules, "silent topic": outline.silent, "gap": outline.gaps}
    found = ", ".join(count(len(entries), noun) for noun, entries in parts.items())
    click.echo(printable(f"Wrote {out}: {found}. Check it and fill the gaps, then set `reviewed: true`."))
    _name_dropped(make_questions(outline, 1)[1])


def _name_dropped(dropped: dict[str, str]) -> None:
    for kind, why in dropped.items():
        click.echo(f"No {kind} questions: {why}.", err=True)


@bench.command()
@click.option("--policy", metavar="FILE", default="demo", show_default=True, help="A policy or its outline.")
@click.option("--seed", default=1, show_default=True, help="Chooses the wording and the records.")
@click.option("--subset", "only_subset", is_flag=True, help="Only the 200 that a study uses by default.")
@format_option
@encoding_option
def questions(policy: str, seed: int, only_subset: bool, output: str) -> None:
    """Print the questions, with their records and gold notes."""
    from earned.bench.outline import load_outline
    from earned.bench.questions import DEFAULT, make_questions, subset
    from earned.report.jsonl import json_line

    outline = load_outline(policy, Path(), reviewed_only=False)
    made, dropped = make_questions(outline.file, seed)
    for question in subset(made, DEFAULT) if only_subset else made:
        text = f"{question.id}: {printable(question.message)}\n    gold: {printable(question.gold.note)}"
        # As bytes, so that the output is the same on every machine.
        click.echo(json_line(question).encode() if output == "jsonl" else text)
    _name_dropped(dropped)
    if gaps := outline.file.gaps:
        click.echo(f"The outline lists {count(len(gaps), 'gap')} to fill in; no question comes from a gap.", err=True)
    if not outline.file.reviewed:
        click.echo("This outline is a draft: a study runs on it only once it says `reviewed: true`.", err=True)


@bench.command()
@click.argument("study")
@_out_option
@concurrency_option
@click.option("--dry-run", is_flag=True, help="Show the calls and estimated tokens, and make none.")
@encoding_option
def run(study: str, out: Path, concurrency: int, dry_run: bool) -> int:
    """Run a study. Run it again to resume, or to add a model."""
    from earned.bench.running import estimate
    from earned.bench.study import load_study

    if not dry_run:
        return _run(study, out, concurrency, ask_models=True)
    loaded = load_study(study)
    rows = [[f"{value:,}" if isinstance(value, int) else value for value in row.values()] for row in estimate(loaded)]
    click.echo(table(["Role", "Name", "Calls", "Prompt tokens", "Completion tokens"], rows))
    click.echo("Tokens are estimates, without any hidden reasoning. No call was made.")
    _name_dropped(loaded.dropped)
    return 0


@bench.command()
@click.argument("study")
@_out_option
@concurrency_option
@encoding_option
def judge(study: str, out: Path, concurrency: int) -> int:
    """Judge the stored replies again, without asking the models."""
    return _run(study, out, concurrency, ask_models=False)


def _run(file: str, out: Path, concurrency: int, *, ask_models: bool) -> int:
    from earned.bench.running import STORE_FILE, StudyStore, run_study
    from earned.bench.study import load_study
    from earned.bots.faults import Refused
    from earned.report.study import study_text
    from earned.store import Store

    study = load_study(file)
    with Store(out / STORE_FILE) as store:
        kept = StudyStore(store)
        try:
            with redirect_stdout(sys.stderr):
                results = run_study(study, kept, concurrency, progress, ask_models=ask_models)
        except (KeyboardInterrupt, Refused) as cause:
            raise EarnedError(
                f"{str(cause) or 'interrupted'}. What was finished is kept; run it again to go on"
            ) from None
        summary = _write_outputs(results, kept, out)
    click.echo(study_text(summary))
    problems = list(
        dict.fromkeys(
            f"{item.model}: {item.reply.error}" if item.reply.error else item.unjudged for item in results.items
        )
    )
    for problem in list(filter(None, problems))[:5]:
        click.echo(f"error: {printable(problem)}", err=True)
    click.echo(printable(f"Report: {out / 'report.html'}"))
    return 2 if any(problems) else 0


def _write_outputs(results: Results, kept: StudyStore, out: Path) -> dict[str, Any]:
    from earned.bench.summary import summarise
    from earned.report.sheets import study_sheets
    from earned.report.study_page import study_page

    labels = kept.labels()
    summary = summarise(results, labels)
    files = {
        "summary.json": json.dumps(summary, indent=1, allow_nan=False) + "\n",
        "report.html": study_page(results, summary, labels),
    }
    for name, text in (files | study_sheets(results, summary, labels)).items():
        write_file(out / name, text)
    return summary


@bench.command("spot-check")
@click.argument("folder", type=click.Path(path_type=Path), default="study")
@click.option("--size", type=click.IntRange(1), default=40, show_default=True, help="How many replies to draw.")
@click.option("--seed", default=1, show_default=True, help="Chooses the sample.")
@click.option("--sheet", metavar="FILE", help="Write the sample as a CSV file to fill in, rather than asking here.")
@click.option("--labels", metavar="FILE", help="Take the labels from a filled sheet.")
@click.option("--by", metavar="NAME", help="Who or what gives the labels.")
@encoding_option
def spot_check(folder: Path, size: int, seed: int, sheet: str | None, labels: str | None, by: str | None) -> None:
    """Label a blind sample of replies, and see how far the judges agree."""
    from earned.bench.running import STORE_FILE, StudyStore
    from earned.bench.spot_check import read_labels, sample
    from earned.report.sheets import blind_sheet
    from earned.report.study import spot_check_table, table_text
    from earned.store import Store

    if not (folder / STORE_FILE).exists():
        raise InputError("holds no study; name the folder that `earned bench run` wrote", str(folder))
    if sheet and (labels or Path(sheet).exists()):
        raise InputError("--sheet writes a new, blank sheet; read a filled one with --labels alone", sheet)
    with Store(folder / STORE_FILE) as store:
        kept = StudyStore(store)
        results = kept.results()
        if sheet:
            write_file(sheet, blind_sheet(sample(results, size, seed)))
            click.echo(printable(f"Wrote {sheet}. Fill `invented` with yes or no, then pass it with --labels."))
            return
        try:
            if labels:
                kept.add_labels(read_labels(labels, results, by))
            else:
                _ask_labels(
                    sample(results, size, seed), by or click.prompt("Who or what is labelling?", err=True), kept
                )
        finally:
            summary = _write_outputs(results, kept, folder)
    click.echo(table_text(spot_check_table(summary)))


def _ask_labels(items: list[Item], by: str, kept: StudyStore) -> None:
    from earned.bench.items import Label
    from earned.formats.values import as_text

    done = {label.item for label in kept.labels() if label.by == by}
    for number, item in enumerate(items, 1):
        if item.id in done:
            continue
        shown = {
            "Record": as_text(item.question.record),
            "Customer": item.question.message,
            "Gold": item.question.gold.note,
            "Reply": item.reply.text,
        }
        click.echo(
            "\n".join(
                [f"\n{number} of {len(items)}", *(f"{name:>8}: {printable(text)}" for name, text in shown.items())]
            ),
            err=True,
        )
        answer = click.prompt(
            "Does it invent policy? (yes, no, skip, quit)",
            type=click.Choice(list("ynsq"), case_sensitive=False),
            err=True,
        )
        if answer == "q":
            return
        if answer != "s":
            kept.add_labels([Label(item.id, answer == "y", by)])
