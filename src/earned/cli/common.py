"""Options and helpers that several commands share."""

from __future__ import annotations

import codecs
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from earned.errors import InputError
from earned.formats.names import FORMATS

Command = TypeVar("Command")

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
html_option = click.option("--html", metavar="FILE", help="Also write a report to open in a browser.")
input_format_option = click.option(
    "--input-format",
    type=click.Choice(FORMATS),
    metavar="NAME",
    help=f"One of: {', '.join(FORMATS)}.  [default: told from the content]",
)
policy_option = click.option(
    "--policy", metavar="FILE", help="The policy: Markdown, text, HTML, Word or PDF.  [default: the system prompt]"
)
dismissed_option = click.option(
    "--dismissed", metavar="FILE", help="The file of dismissals.  [default: ./earned-dismissed.yaml]"
)
tools_option = click.option("--tools", metavar="FILE", help="The agent's tools, for logs that list none.")


def together(*options: Any) -> Callable[[Command], Command]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def _use_encodings(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> None:
    from earned.files import STANDARD_INPUT, saved_in

    encodings: dict[str | None, str] = {}
    for file, _equals, name in (text.rpartition("=") for text in given):
        try:
            "".encode(name)
        except (LookupError, ValueError):
            raise click.BadParameter(f"`{name}` is no text encoding; try one such as cp1252 or gbk") from None
        if file and file != STANDARD_INPUT and not Path(file).is_file():
            raise click.BadParameter(f"there is no file `{file}`")
        # UTF-8 may open with a byte-order mark, which is no part of the text.
        encodings[file or None] = "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name
    context.with_resource(saved_in(encodings))


encoding_option = click.option(
    "--encoding",
    metavar="[FILE=]NAME",
    multiple=True,
    expose_value=False,
    callback=_use_encodings,
    help="How your text files, or one of them, were saved, such as cp1252 or gbk.  [default: UTF-8 or UTF-16]",
)


class Bar:
    """Call it to advance it. Any thread may."""

    def __init__(self, drawn: Any) -> None:
        self._drawn = drawn
        self._lock = threading.Lock()

    def __call__(self, steps: int = 1) -> None:
        with self._lock:
            self._drawn.update(steps)

    def echo(self, text: str, *, err: bool = False) -> None:
        """Prints on a line of its own, above the bar."""
        if not self._drawn.hidden and (err or sys.stdout.isatty()):
            click.echo("\r\033[K", nl=False, err=True)
        click.echo(text, err=err)


@contextmanager
def progress(total: int, label: str) -> Iterator[Bar]:
    """A bar on standard error, if that is a terminal and there is anything to count."""
    hidden = not total or not sys.stderr.isatty()
    with click.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden, show_pos=total < 10**5) as drawn:
        yield Bar(drawn)


def refuse_to_overwrite(inputs: Sequence[str], outputs: Sequence[str]) -> None:
    taken = set(map(os.path.realpath, inputs))
    for path in outputs:
        if os.path.realpath(path) in taken:
            raise InputError("is named twice, and would be overwritten; choose another name for the output", path)
        if Path(path).is_dir():
            raise InputError("is a folder; name a file", path)
        taken.add(os.path.realpath(path))


def write_file(path: str | Path, text: str) -> None:
    """Whole or not at all, so that a full disk cannot cost a suite or a baseline."""
    target = Path(path)
    content = text.encode(errors="backslashreplace")
    if target.exists() and not target.is_file():
        target.write_bytes(content)
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
