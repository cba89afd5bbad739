"""Options and helpers that several commands share."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

DATA = Path(__file__).parent.parent / "data"

config_option = click.option(
    "--config", metavar="FILE", help="Corrections to what is inferred.  [default: ./earned.yaml, if any]"
)
store_option = click.option(
    "--store",
    metavar="FILE",
    default=".earned/runs.sqlite",
    show_default=True,
    help="Where results and verdicts are kept.",
)
concurrency_option = click.option(
    "--concurrency", type=click.IntRange(1, 256), default=4, show_default=True, help="The most calls at a time."
)
format_option = click.option(
    "--format", "output", type=click.Choice(["text", "jsonl"]), default="text", help="How to print results."
)


@contextmanager
def progress(total: int, label: str) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. Any thread may advance it."""
    lock = threading.Lock()
    with click.progressbar(
        length=total, label=label, file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=total < 10**5
    ) as bar:

        def advance(steps: int = 1) -> None:
            with lock:
                bar.update(steps)

        yield advance


def write_file(path: str | Path, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
