"""A tool whose branches name commands. Each command of a line gets its own answer, and none is really run."""

from __future__ import annotations

from collections.abc import Callable

from earned.config.sandbox import Behaviour, Branch, SandboxTool
from earned.evidence.commands import commands, only_reads
from earned.evidence.invocations import Invocation
from earned.evidence.matching import invoked, matches
from earned.evidence.shell import Command, command_line, line_of, read_line
from earned.formats.values import Json, as_text
from earned.sandbox.state import ToolFailed

#: Given what to do, the call's arguments and the command if a branch names it: the result, and whether it worked.
Perform = Callable[[Behaviour, Json, Invocation | None], tuple[str, bool]]


def run_line(tool: SandboxTool, arguments: Json, perform: Perform) -> tuple[str, bool] | None:
    """None if no branch names any command of the line, which is then a call like any other."""
    line = read_line(line_of(arguments))
    if not line.whole:
        raise ToolFailed("syntax error: a quote or a bracket is not closed")
    plan = [(command, *_branch(tool, arguments, command)) for command in line.commands if command.words]
    if not any(found for _, _, found in plan):
        return None
    answers: list[tuple[str, bool]] = []
    worked = runs = True
    for command, branch, found in plan:
        # A pipeline runs whole or not at all.
        runs = runs if command.after.rstrip("&") == "|" else command.after != ("||" if worked else "&&")
        if runs and branch is None and _is_plumbing(command):
            worked = command.program != "false"
        elif runs:
            own = _alone(arguments, command) | ({"command": str(command)} if found else {})
            try:
                answers.append(perform(branch or tool, own, found))
            except ToolFailed as failure:
                answers.append((as_text({"error": str(failure)}), False))
            worked = answers[-1][1]
    return "\n".join(text for text, _ in answers), all(ok for _, ok in answers)


def _branch(tool: SandboxTool, arguments: Json, command: Command) -> tuple[Branch | None, Invocation | None]:
    own = _alone(arguments, command)
    for branch in tool.when:
        found = invoked(branch.command, branch.flags, command) if branch.command else None
        if (found or not branch.command) and matches(branch.arguments, own):
            return branch, found
    return None, None


def _alone(arguments: Json, command: Command) -> Json:
    """The arguments of a call that ran this command and no other."""
    return {
        key: str(command) if len(arguments) == 1 or command_line({key: value}) else value
        for key, value in arguments.items()
        if key != "args"
    }


def _is_plumbing(command: Command) -> bool:
    """Such as `cd`, or a filter after a pipe."""
    if command.after == "|":
        return all(operation.tool.effect != "write" for operation in commands(str(command), lambda _: None))
    return only_reads(command.program) or command.program in ("for", "done", "fi", "}")
