"""The command line: parse, call, print."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence

import click

from earned import __version__
from earned.caching import collect_garbage_seldom
from earned.cli.bench import bench
from earned.cli.check import check, demo
from earned.cli.compare import compare
from earned.cli.dismiss import dismiss
from earned.cli.guard import guard
from earned.cli.init import init
from earned.cli.reference import rule, schema
from earned.cli.score import score
from earned.cli.test import test
from earned.errors import EarnedError
from earned.report.text import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="earned")
def earned() -> None:
    """Check whether an AI agent earned what it said.

    Exit codes: 0 clean, 1 errors found or a case failed, 2 could not run or could not finish.
    """


for _command in (check, compare, dismiss, guard, test, bench, score, demo, init, rule, schema):
    earned.add_command(_command)


def run(command: click.Command, arguments: Sequence[str] | None = None) -> int:
    """Run a command, and turn whatever goes wrong into a message and exit code 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return int(command.main(arguments, standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
    except SystemExit:
        # click's way out when the reader of our output has gone.
        pass
    except (EarnedError, OSError) as error:
        click.echo(f"error: {printable(error)}", err=True)
    except Exception as error:
        if os.environ.get("EARNED_DEBUG"):
            raise
        click.echo(f"error: a fault in earned itself: {printable(repr(error))}; EARNED_DEBUG=1 shows where", err=True)
    return 2


def main(command: click.Command = earned) -> None:
    collect_garbage_seldom()
    code = run(command)
    # Python would otherwise walk all that is cached once more on its way out.
    gc.freeze()
    sys.exit(code)


def bot_test() -> None:
    main(test)
