"""A shell's grammar: a command line, as the simple commands that it would run. Nothing is run or expanded.

`shlex` cannot do this: it forgets what was quoted, so that the `;` in `--subject ";"` would end a command.
"""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from earned.formats.tables import column_key

_GAP = re.compile(r"(?:[ \t\r]|\\\r?\n)+|#[^\n]*")
_REDIRECTION = re.compile(r"(?:\d?|&)(<<<|<<-?|>>|>\||[<>]&|[<>](?!\())")
_SEPARATOR = re.compile(r"&&|\|\||\|&?|[;&\n()]")
_PIECE = r'(?P<quote>")|\\(?P<escaped>.?)|(?P<sum>\$\(\([^()]*\)\))|(?P<inner>\$\({})|`(?P<ticked>[^`]*)`'
_BARE = re.compile(
    _PIECE.format(r"|[<>]\(")
    + r"""|'(?P<plain>[^']*)'|\$'(?P<coded>(?:[^'\\]|\\.)*)'|(?P<text>[^ \t\r\n"'\\$`;&|()<>]+|[$`])""",
    re.S,
)
_QUOTED = re.compile(_PIECE.format("") + r'|(?P<text>[^"\\$`]+|[$`])', re.S)
_CODES = {"n": "\n", "t": "\t"}
# What may stand before a program: variables, keywords, and programs that only start another.
_LAUNCHERS = re.compile(
    r"(?:(?:\w+=\S*|do|then|else|elif|if|while|until|[!{]|command(?! -)|exec|bundle exec|python[\d.]* -m"
    r"|(?:uv|poetry|pipenv|pdm|hatch) run|pnpm (?:exec|dlx)|(?:\S*/)?(?:sudo|env|xargs|nice|time|nohup|npx|bunx|uvx)"
    r"(?: -[ugInPC] [^-\s]\S*| -\S+)*|timeout(?: -[sk] \S+| -\S+)* \S+) )+"
)
_SHELL = re.compile(r"(?:ba|z|da|k)?sh")
_INLINE = re.compile(r"-[a-z]*c[a-z]*")
_KEYS = ("command", "cmd", "command_line", "argv", "commands")
_DEEPEST = 20


@dataclass
class Command:
    #: The program and its arguments, without their quotes.
    words: list[str] = field(default_factory=list)
    #: What stands before the program, such as `sudo` or `bash -c`.
    launcher: list[str] = field(default_factory=list)
    #: The files that its output goes to.
    outputs: list[str] = field(default_factory=list)
    #: Its here-document.
    body: str = ""
    #: The sign that joins it to the command before, such as `&&`.
    after: str = ""

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""

    def __str__(self) -> str:
        return shlex.join(self.words)


class Line(NamedTuple):
    commands: list[Command]
    #: False where a quote or a bracket is never closed. `commands` then holds what could be read.
    whole: bool


def command_line(arguments: Any) -> str:
    """The line that a call's arguments hold, as text or as a list of words, or nothing."""
    given = {column_key(key): value for key, value in arguments.items()} if isinstance(arguments, dict) else {}
    key = next((key for key in _KEYS if given.get(key)), "")
    line = given.get(key, arguments)
    if isinstance(line, list):
        words = list(map(str, line))
        line = "\n".join(words) if key == "commands" or len(words) == 1 else shlex.join(words)
    if not isinstance(line, str):
        return ""
    rest = given.get("args")
    return f"{line} {shlex.join(map(str, rest))}" if isinstance(rest, list) and rest else line


def line_of(arguments: Any) -> str:
    """The same for a tool that is known to be a shell: its only argument is its line, whatever that is called."""
    given = list(arguments.values()) if isinstance(arguments, dict) else []
    return command_line(arguments) or command_line(given[0] if len(given) == 1 else "")


def read_line(line: str, depth: int = 0) -> Line:
    reader = _Reader(line)
    reader.read(depth)
    commands, whole = [], reader.whole
    for command in reader.found:
        _set_launcher_aside(command)
        script = _script_of(command)
        if script is None:
            commands.append(command)
            continue
        inner = read_line(script, depth + 1)
        for place, one in enumerate(inner.commands):
            one.launcher[:0] = [*command.launcher, command.program]
            one.after = one.after if place else command.after
            one.outputs += command.outputs if one is inner.commands[-1] else []
        commands += inner.commands
        whole &= inner.whole
    return Line(commands, whole)


def _set_launcher_aside(command: Command) -> None:
    if found := _LAUNCHERS.match("".join(re.sub(r"\s", "_", word[:200]) + " " for word in command.words[:24])):
        size = found[0].count(" ")
        command.launcher, command.words = command.words[:size], command.words[size:]


def _script_of(command: Command) -> str | None:
    """The line that it hands to another shell."""
    rest = command.words[1:]
    if command.program == "eval":
        return " ".join(rest)
    if not _SHELL.fullmatch(command.program):
        return None
    for place, word in enumerate(rest):
        if _INLINE.fullmatch(word):
            return next((text for text in rest[place:] if not text.startswith("-")), None)
        if not word.startswith("-") and not (place and rest[place - 1].endswith("o")):
            return None
    return command.body or None


class _Reader:
    def __init__(self, line: str) -> None:
        self._line = line
        self._at = 0
        self.found: list[Command] = []
        self.whole = True

    def read(self, depth: int, *, in_brackets: bool = False) -> None:
        command, redirection, brackets = Command(), "", int(in_brackets)
        awaited: list[tuple[Command, str]] = []
        if depth > _DEEPEST:
            self._give_up()
        while self._at < len(self._line) and (brackets or not in_brackets):
            if self._take(_GAP):
                continue
            if sign := self._take(_REDIRECTION):
                redirection = sign[1]
            elif sign := self._take(_SEPARATOR):
                brackets += (sign[0] == "(") - (sign[0] == ")")
                if command.words or command.outputs:
                    self.found.append(command)
                    command = Command()
                command.after = command.after or sign[0].strip("()")
                while awaited and sign[0] == "\n":
                    self._read_body(*awaited.pop(0))
            else:
                word = self._word(depth)
                if not redirection:
                    command.words.append(word)
                elif redirection == "<<<":
                    command.body = word
                elif redirection.startswith("<<"):
                    awaited.append((command, word))
                elif redirection in (">", ">>", ">|") and word != "/dev/null":
                    command.outputs.append(word)
                redirection = ""
        self.whole &= not (in_brackets and brackets)
        if command.words or command.outputs:
            self.found.append(command)

    def _word(self, depth: int) -> str:
        pieces, quoted = [], False
        while piece := self._take(_QUOTED if quoted else _BARE):
            kind = piece.lastgroup or ""
            text = piece[kind]
            if kind == "quote":
                quoted, text = not quoted, ""
            elif kind == "escaped":
                text = "" if text == "\n" else piece[0] if quoted and text not in '"\\$`' else text
            elif kind == "coded":
                text = re.sub(r"\\(.)", lambda code: _CODES.get(code[1], code[1]), text)
            elif kind == "inner":
                self.read(depth + 1, in_brackets=True)
                text = self._line[piece.start() : self._at]
            elif kind == "ticked":
                inner = _Reader(text)
                inner.read(depth + 1)
                self.found += inner.found
                text = piece[0]
            pieces.append(text)
        if quoted or self._line.startswith("'", self._at):
            self._give_up()
        return "".join(pieces)

    def _read_body(self, command: Command, mark: str) -> None:
        end = re.compile(rf"^[ \t]*{re.escape(mark)}(?=\r?$|\))|\Z", re.M).search(self._line, self._at)
        assert end is not None
        command.body, self._at = self._line[self._at : end.start()].removesuffix("\n"), end.end()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._line, self._at):
            self._at = found.end()
        return found

    def _give_up(self) -> None:
        self.whole, self._at = False, len(self._line)
