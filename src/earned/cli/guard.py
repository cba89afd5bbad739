"""`earned guard`: the coding agents' hooks. To them exit 2 means "block", so a hook always exits with 0."""

from __future__ import annotations

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from earned.cli.common import config_option, dismissed_option, policy_option, together, write_file
from earned.config.hosts import HOSTS
from earned.errors import InputError
from earned.report.text import printable

_hook_options = together(
    click.option("--shadow", is_flag=True, help="Hold nothing back."),
    click.option("--log", metavar="FILE", help="Append each decision to this file, for `earned check` to read."),
    click.option("--fail-closed", is_flag=True, help="Hold back a reply that the guard failed to check."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 3600, min_open=True),
        metavar="SECONDS",
        help="When a review counts as failed.  [default: 20]",
    ),
    policy_option,
    config_option,
    dismissed_option,
)
_user_option = click.option("--user", is_flag=True, help="Change your own settings, not this project's.")
_agent_argument = click.argument("agent", type=click.Choice(list(HOSTS)))


def _report_usage(error: click.UsageError) -> click.exceptions.Exit:
    error.show()
    click.echo(json.dumps({"systemMessage": f"earned could not check this reply: {error.format_message()}"}))
    return click.exceptions.Exit(0)


class _Hook(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _report_usage(error) from None


class _Guard(click.Group):
    """A mistyped agent may stand in a host's settings too. Exit 1 is a failure that blocks nothing."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            rest = super().parse_args(ctx, list(args))
            self.resolve_command(ctx, args)
        except click.UsageError as error:
            error.show()
            ctx.exit(1)
        return rest


@click.group(cls=_Guard)
def guard() -> None:
    """Hold back a coding agent's false reply, and make it put that right."""


def _hook_for(name: str) -> click.Command:
    @click.command(name, cls=_Hook, help=f"The hook itself: reads the {HOSTS[name].event} event on standard input.")
    @_hook_options
    def hook(**options: Any) -> int:
        click.echo(json.dumps(_answer(name, options)))
        return 0

    return hook


def _answer(name: str, options: dict[str, Any]) -> dict[str, Any]:
    from earned.config.settings import DEFAULT_FILE
    from earned.conversation import Conversation
    from earned.formats.values import parse_json
    from earned.guard import Guard, hooks
    from earned.triage import dismissals

    given: dict[str, Any] = {}
    problem: Exception | None = None
    try:
        given = _event(parse_json(sys.stdin.buffer.read().decode("utf-8-sig")))
    except (InputError, ValueError, OSError) as error:
        problem = InputError(f"the hook's input cannot be read: {error}")
    # A reply is bounced once. Without the input we cannot tell a retry, and would bounce it for ever.
    is_retry = bool(problem or given.get("stop_hook_active"))
    modes = {
        "shadow": options["shadow"] or is_retry,
        "log": options["log"],
        "fail_closed": options["fail_closed"],
        "timeout": options["timeout"] or 20,
    }
    try:
        project = Path(os.environ.get(HOSTS[name].project_variable or "") or str(given.get("cwd") or ""))
        config = options["config"] or (project / DEFAULT_FILE if (project / DEFAULT_FILE).exists() else None)
        dismissed = options["dismissed"] or project / dismissals.DEFAULT_FILE
        checker = Guard(options["policy"] and Path(options["policy"]), config=config, dismissed=dismissed, **modes)
    except Exception as error:
        checker, problem = Guard(**modes), error

    def read() -> Conversation:
        if problem:
            raise problem
        return hooks.conversation_for(given, name, HOSTS[name])

    return hooks.answer(checker.review_from(read), is_retry and not options["shadow"])


def _event(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError("it is not a JSON object")
    return value


@guard.command()
@_agent_argument
@_user_option
@_hook_options
def install(agent: str, user: bool, **options: Any) -> None:
    """Add the hook to an agent's settings, or change its options."""
    # The host may run it from any folder, and with another PATH.
    words = [sys.executable, "-P", "-m", "earned", "guard", agent]
    for key, value in options.items():
        if key in ("policy", "config") and value and not Path(value).is_file():
            raise InputError("there is no such file", value)
        if value:
            given = str(Path(value).absolute() if isinstance(value, str) else value)
            words += [f"--{key.replace('_', '-')}", *[given] * (value is not True)]
    # Were Python or this package gone, the shell's own exit code would block every reply.
    if _change(agent, user, f"{shlex.join(words)} || exit 1") and HOSTS[agent].advice:
        click.echo(HOSTS[agent].advice)


@guard.command()
@_agent_argument
@_user_option
def uninstall(agent: str, user: bool) -> None:
    """Take the hook out of an agent's settings."""
    _change(agent, user, None)


def _change(agent: str, user: bool, command: str | None) -> bool:
    from difflib import unified_diff

    from earned.guard.installing import settings_file, with_hook

    path = settings_file(HOSTS[agent], user)
    try:
        before = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        after = with_hook(before, HOSTS[agent], command)
    except UnicodeDecodeError:
        raise InputError("is not UTF-8, so it was left as it is", str(path)) from None
    except InputError as error:
        raise error.at(str(path)) from None
    if after == before:
        click.echo(printable(f"{path} {'has the hook already' if command else 'has no hook of ours'}."))
        return False
    write_file(path, after)
    for line in unified_diff(before.splitlines(), after.splitlines(), str(path), str(path), lineterm=""):
        click.echo(printable(line))
    return True


for _name in HOSTS:
    guard.add_command(_hook_for(_name))
