"""Finds suites, and refuses a bad one before any call is made."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from msgspec import structs, to_builtins

from earned.bots import connect
from earned.bots.base import Bot
from earned.config.bots import NO_HISTORY, BotSettings
from earned.config.expect import Expect, full, spelled_out
from earned.config.loading import Document, Place
from earned.config.patterns import compiled
from earned.config.sandbox import SandboxTool
from earned.config.settings import RuleName, Settings, ToolSettings
from earned.errors import InputError, suggest
from earned.files import FilePath, read_text
from earned.formats.chat import to_chat
from earned.formats.conversations import read_conversation
from earned.formats.policy import read_policy
from earned.formats.script import expand
from earned.formats.values import Json
from earned.functions import load_function
from earned.sandbox import inferred
from earned.sandbox.state import ARGUMENT
from earned.suite.lists import LISTS
from earned.suite.schema import Case, NamedList, Rules, SuiteFile
from earned.verifier import Verifier


@dataclass(frozen=True)
class Test:
    """A case with all that it takes from its suite."""

    name: str
    category: str
    line: int
    #: The system prompt, if any, then the earlier turns and the question.
    messages: list[Json]
    expect: Expect
    banned: list[str]
    tools: list[SandboxTool]
    state: Json
    verifier: Verifier


@dataclass(frozen=True)
class Suite:
    name: str
    file: str
    settings: BotSettings
    bot: Bot
    tests: list[Test]
    #: Changes whenever anything changes that could change a result.
    fingerprint: str
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)


def find_suites(folder: FilePath, bots: Sequence[str], categories: Sequence[str], settings: Settings) -> list[Suite]:
    if not Path(folder).is_dir():
        raise InputError("is not a folder of suites; name one with --dir, or make one with `earned init`", str(folder))
    paths: dict[str, Path] = {}
    for path in sorted(Path(folder).iterdir()):
        is_suite = path.suffix in (".yaml", ".yml") and path.name != "earned.yaml" and not path.name.startswith(".")
        if is_suite and paths.setdefault(path.stem, path) != path:
            raise InputError(f"is a second suite for the bot `{path.stem}`", str(path))
    if not paths:
        raise InputError("holds no suite: expected a file such as my-bot.yaml", str(folder))
    for name in bots:
        if name not in paths:
            raise InputError(f"has no suite for the bot `{name}`; {suggest(name, paths)}", str(folder))
    suites = [load_suite(path, settings) for name, path in paths.items() if not bots or name in bots]
    known = {test.category for suite in suites for test in suite.tests}
    for category in categories:
        if category not in known:
            raise InputError(f"no case is in the category `{category}`; {suggest(category, known)}")
    chosen = (
        replace(suite, tests=[test for test in suite.tests if not categories or test.category in categories])
        for suite in suites
    )
    return [suite for suite in chosen if suite.tests]


def load_suite(path: Path, settings: Settings) -> Suite:
    return _Loader(path, settings).suite()


class _Loader:
    def __init__(self, path: Path, settings: Settings) -> None:
        self._path = path
        self._settings = settings
        self._document = Document(path)
        self._file = self._document.convert(SuiteFile)
        bot = self._file.bot
        self._system = (
            self._at(("bot", "system_file"), read_text, path.parent / bot.system_file)
            if bot.system_file
            else bot.system
        )
        self._policies: dict[str, str] = {}
        self._policy = self._read_policy(self._file.policy_file, ())
        self._functions: dict[str, Callable[..., Any]] = {}
        self._mentioned = _mentioned_arguments(self._file)

    def suite(self) -> Suite:
        if not self._file.cases:
            raise self._document.error(("cases",), "there are no cases, so nothing would be tested")
        for name, patterns in self._file.lists.items():
            self._patterns(patterns, ("lists", name))
        tools, banned = self._tools(self._file.tools, ("tools",)), self._patterns(self._file.banned, ("banned",))
        tests: dict[str, Test] = {}
        for index, case in enumerate(self._file.cases):
            if case.name in tests:
                raise self._document.error(("cases", index, "name"), f"two cases are named `{case.name}`; rename one")
            tests[case.name] = self._test(case, ("cases", index), tools, banned)
        # Defaults are left out, so that a later release with more settings can still resume a run.
        settings = to_builtins(self._settings)
        content = ascii((self._document.data, self._system, self._policies, settings)).encode()
        bot = self._at(("bot",), connect, self._file.bot, self._path.parent)
        return Suite(
            self._path.stem,
            str(self._path),
            self._file.bot,
            bot,
            list(tests.values()),
            hashlib.sha256(content).hexdigest(),
            self._functions,
        )

    def _at(self, place: Place, load: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return load(*arguments)
        except ValueError as error:
            raise self._document.error(place, str(error)) from error

    def _read_policy(self, name: str, place: Place) -> str | None:
        if name and name not in self._policies:
            self._policies[name] = self._at((*place, "policy_file"), read_policy, self._path.parent / name)
        return self._policies.get(name)

    def _test(self, case: Case, place: Place, suite_tools: dict[str, SandboxTool], banned: list[str]) -> Test:
        tools = suite_tools | self._tools(case.tools, (*place, "tools"), suite_tools)
        banned = banned + self._patterns(case.banned, (*place, "banned"))
        expect = self._at((*place, "expect"), full, case.expect)
        self._check_expected_calls(expect, (*place, "expect"), tools)
        rules = self._settings.rules | _levels(self._file.rules) | _levels(case.rules)
        if expect == Expect() and not banned and all(rules.get(rule) == "off" for rule in get_args(RuleName)):
            raise self._document.error(
                place, "this case cannot fail: give it `expect` or `banned`, or turn the rules on"
            )
        effects = {
            name: ToolSettings(effect=tool.effect or "write")
            for name, tool in tools.items()
            if tool.effect or inferred(tool).effect == "write"
        }
        claims = () if all(rules.get(rule) == "off" for rule in get_args(RuleName)) else self._settings.claims
        settings = structs.replace(self._settings, rules=rules, claims=claims, tools=effects | self._settings.tools)
        line = self._document.line(place)
        messages = self._messages(case, place)
        return Test(
            case.name,
            case.category,
            line,
            messages,
            expect,
            banned,
            list(tools.values()),
            self._file.state | case.state,
            Verifier(settings, policy=self._read_policy(case.policy_file, place) or self._policy),
        )

    def _messages(self, case: Case, place: Place) -> list[Json]:
        history = self._at((*place, "history"), expand, case.history)
        earlier = self._at((*place, "history"), read_conversation, {"messages": history}).messages
        if len(earlier) != len(history):
            history = list(map(to_chat, earlier))
        if not case.user.strip() and not (earlier and earlier[-1].role in ("user", "tool")):
            raise self._document.error(place, "missing key `user`: the message that the bot is to answer")
        if history and not self._file.bot.gets_history:
            raise self._document.error((*place, "history"), NO_HISTORY)
        system = self._system if case.system is None else case.system
        return [
            *([{"role": "system", "content": system}] if system else []),
            *history,
            *([{"role": "user", "content": case.user}] if case.user.strip() else []),
        ]

    def _tools(
        self, tools: Sequence[SandboxTool], place: Place, base: dict[str, SandboxTool] | None = None
    ) -> dict[str, SandboxTool]:
        found: dict[str, SandboxTool] = {}
        for index, tool in enumerate(tools):
            if tool.name in found:
                raise self._document.error((*place, index), f"two tools are named `{tool.name}`")
            if tool.python:
                self._functions[tool.python] = self._at(
                    (*place, index, "python"), load_function, tool.python, self._path.parent
                )
            like = (base or {}).get(tool.name, tool)
            parameters = tool.parameters or like.parameters or self._mentioned.get(tool.name)
            found[tool.name] = structs.replace(
                tool,
                description=tool.description or like.description,
                parameters=parameters,
                effect=tool.effect or like.effect,
            )
        return found

    def _patterns(self, entries: Sequence[str | NamedList], place: Place) -> list[str]:
        lists = LISTS | self._file.lists
        patterns: list[str] = []
        for index, entry in enumerate(entries):
            if isinstance(entry, str):
                if entry in lists:
                    raise self._document.error(
                        (*place, index), f"this is a pattern; for the list, write {{list: {entry}}}"
                    )
                self._at((*place, index), compiled, entry)
                patterns.append(entry)
            elif entry.list in lists:
                patterns += lists[entry.list]
            else:
                raise self._document.error(
                    (*place, index), f"there is no list `{entry.list}`; {suggest(entry.list, lists)}"
                )
        return patterns

    def _check_expected_calls(self, expect: Expect, place: Place, tools: dict[str, SandboxTool]) -> None:
        bot = self._file.bot
        for key in ("calls", "actions", "forbid"):
            for index, call in enumerate(spelled_out(getattr(expect, key))):
                if bot.reply_path:
                    raise self._document.error(
                        (*place, key), "a bot with `reply_path` gives no trace, so its calls cannot be checked"
                    )
                # A bot may have tools that the suite does not list, but a misspelt `forbid` could never fail.
                if call.tool not in tools and (
                    get_close_matches(call.tool, tools, 1, 0.9) if key == "forbid" else bot.model
                ):
                    raise self._document.error(
                        (*place, key, index), f"the bot has no tool `{call.tool}`; {suggest(call.tool, tools)}"
                    )
        if expect.state and (bot.command or bot.url):
            raise self._document.error(
                (*place, "state"), "this bot does not use the sandbox; expect `actions` from its ledger"
            )


def _levels(rules: Rules) -> dict[Any, Any]:
    return dict.fromkeys(get_args(RuleName), "off") if rules is False else {} if rules is True else rules


def _mentioned_arguments(suite: SuiteFile) -> dict[str, Json]:
    """For tools with no `parameters`: a model cannot pass an argument that it was never told of."""

    def mentions() -> Iterator[tuple[str, Json]]:
        for tool in (*suite.tools, *(tool for case in suite.cases for tool in case.tools)):
            for behaviour in (tool, *tool.when):
                paths = repr((behaviour.reads, behaviour.sets, behaviour.adds, behaviour.removes))
                yield tool.name, dict.fromkeys(ARGUMENT.findall(paths), "")
            yield from ((tool.name, branch.arguments) for branch in tool.when)
        for expect in (case.expect for case in suite.cases if isinstance(case.expect, Expect)):
            yield from (
                (call.tool, call.arguments) for call in spelled_out(expect.calls + expect.actions + expect.forbid)
            )

    kinds: dict[type, Any] = {bool: "boolean", int: "number", float: "number", list: {"type": "array", "items": {}}}
    found: dict[str, Json] = {}
    for tool, arguments in mentions():
        found.setdefault(tool, {}).update((name, kinds.get(type(value), "string")) for name, value in arguments.items())
    return found
