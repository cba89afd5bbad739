"""Holds a command against one that a user named by its program, subcommand and flags.

We do not know which of a program's flags take a value. So the word after a flag is its value, unless it is the very
word that is looked for next.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from earned.evidence.commands import INTERPRETER
from earned.evidence.shell import Command

_FLAG = re.compile(r"(--?[A-Za-z][\w.-]*)(?:=(.*))?", re.S)
_CLUSTER = re.compile(r"-[A-Za-z]{2,3}")
_NO = ("false", "no", "0", "none")


class Invocation(NamedTuple):
    #: The values of each flag, by its name without dashes. None stands for a flag with no value.
    flags: dict[str, list[str | None]]
    #: The other words, after those that were looked for.
    operands: list[str]

    def has(self, flag: str) -> bool:
        return any(value is None or value.lower() not in _NO for value in self.flags.get(flag, ()))

    @property
    def is_dry_run(self) -> bool:
        return self.has("dry_run") or self.has("dryrun")

    @property
    def fields(self) -> dict[str, Any]:
        """As if they were the arguments of a call: flags by name, and the other words by number."""
        given = {name: [True if one is None else one for one in values] for name, values in self.flags.items()}
        numbered = {str(place): word for place, word in enumerate(self.operands, 1)}
        return numbered | {name: values if len(values) > 1 else values[0] for name, values in given.items()}


class Named(NamedTuple):
    """A command as a user wrote it."""

    #: The program, then its subcommands.
    words: list[str]
    flags: dict[str, Any]


def flag_name(flag: object) -> str:
    return str(flag).lstrip("-").replace("-", "_")


@lru_cache(maxsize=1024)
def named_command(text: str) -> Named:
    program, *rest = shlex.split(text)
    switches = [letter for word in rest if _CLUSTER.fullmatch(word) for letter in word[1:]]
    given = _read([word for word in rest if not _CLUSTER.fullmatch(word)], [])
    assert given is not None
    flags = {name: given.fields[name] for name in given.flags} | dict.fromkeys(switches, True)
    return Named([program.rpartition("/")[2], *given.operands], flags)


def invocations(wanted: list[str], command: Command) -> Iterator[Invocation]:
    """Each way in which the command is this program with these subcommands."""
    words = [*command.launcher, *command.words]
    # In `python mail.py send`, the script is a program too.
    for start, word in enumerate(words[: len(command.launcher) + 1 + bool(INTERPRETER.fullmatch(command.program))]):
        if word.rpartition("/")[2] == wanted[0] and (found := _read(words[start + 1 :], wanted[1:])):
            yield found


def _read(words: list[str], wanted: list[str]) -> Invocation | None:
    found, wanted = Invocation({}, []), list(wanted)
    options = len(list(takewhile("--".__ne__, words)))
    waiting: list[list[str | None]] = []
    for place, word in enumerate(words):
        if place < options and (flag := _FLAG.fullmatch(word)):
            # `-rf` is also `-r -f`.
            names = dict.fromkeys([flag_name(flag[1]), *(word[1:] if _CLUSTER.fullmatch(word) else ())])
            for name in names:
                found.flags.setdefault(name, []).append(flag[2])
            waiting = [found.flags[name] for name in (flag_name(word), word[-1]) if name in names and flag[2] is None]
            continue
        if place == options:
            pass
        elif wanted and word == wanted[0]:
            wanted.pop(0)
        elif waiting:
            for values in waiting:
                values[-1] = word
        elif wanted:
            return None
        else:
            found.operands.append(word)
        waiting = []
    return None if wanted else found
