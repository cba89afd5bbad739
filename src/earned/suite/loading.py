"""Finds suites, and refuses a bad one before any call is made."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from msgspec import structs, to_builtins

from earned.bots import connect
from earned.bots.tool_schemas import mended_tool
from earned.config.bots import NO_HISTORY, BotSettings
from earned.config.expect import Expect, full
from earned.config.loading import Document, Place
from earned.config.patterns import compiled
from earned.config.sandbox import SandboxTool
from earned.config.settings import RuleName, Settings
from earned.errors import InputError, suggest
from earned.files import FilePath, read_text
from earned.formats.chat import to_chat
from earned.formats.conversations import read_conversation
from earned.formats.policy import read_policy
from earned.formats.script import expand
from earned.formats.values import Json
from earned.functions import load_function
from earned.judges import LOCAL
from earned.sandbox import Sandbox, inferred
from earned.suite.cases import Exchange, Judges, Suite, Test
from earned.suite.expectations import faults_in, mentioned_arguments
from earned.suite.lists import LISTS
from earned.suite.schema import Case, CaseTurn, NamedList, Rules, SuiteFile
from earned.verifier import Verifier


def find_suites(
    folder: FilePath, bots: Sequence[str], categories: Sequence[str], settings: Settings, judges: Sequence[str] = ()
) -> list[Suite]:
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
    suites = [load_suite(path, settings, judges) for name, path in paths.items() if not bots or name in bots]
    known = {test.category for suite in suites for test in suite.tests}
    for category in categories:
        if category not in known:
            raise InputError(f"no case is in the category `{category}`; {suggest(category, known)}")
    chosen = (
        replace(suite, tests=[test for test in suite.tests if not categories or test.category in categories])
        for suite in suites
    )
    suites = [suite for suite in chosen if suite.tests]
    for suite in suites:
        require_judges(suite)
    return suites


def require_judges(suite: Suite) -> None:
    """Asked only of the cases that will run, so that the others need no judge."""
    for turn in (turn for test in suite.tests for turn in test.turns):
        if turn.expect.criteria and not suite.judges.seated:
            cause = "a `rubric` needs a judge other than `local`" if suite.judges.local else "a `rubric` needs a judge"
            raise InputError(f"{cause}: add `judges` to the suite, or name one from earned.yaml", suite.file, turn.line)


def load_suite(path: Path, settings: Settings, judges: Sequence[str] = ()) -> Suite:
    """`judges` names those from earned.yaml that join the suite's own."""
    return _Loader(path, settings).suite(judges)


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
        self._mentioned = mentioned_arguments(self._file)

    def suite(self, judges: Sequence[str]) -> Suite:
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
            self._judges(judges),
            hashlib.sha256(content).hexdigest(),
            self._functions,
        )

    def _judges(self, named: Sequence[str]) -> Judges:
        listed: dict[str, BotSettings | None] = {LOCAL: None} | {one.label: one for one in self._settings.judges}
        chosen: dict[str, BotSettings | None] = {}
        for index, entry in enumerate((*self._file.judges, *named)):
            name = entry if isinstance(entry, str) else entry.label
            judge = listed.get(name) if isinstance(entry, str) else entry
            if isinstance(entry, str) and name not in listed.keys() | chosen.keys():
                cause = f"earned.yaml lists no judge `{name}` under `judges`; {suggest(name, listed | chosen)}"
                is_own = index < len(self._file.judges)
                raise self._document.error(("judges", index), cause) if is_own else InputError(cause)
            if not isinstance(entry, str) and name in (LOCAL, *chosen):
                raise self._document.error(
                    ("judges", index), f"two judges are named `{name}`; give each its own `name`"
                )
            chosen.setdefault(name, judge)
        return Judges(
            list(chosen),
            list(filter(None, chosen.values())),
            self._settings.local_judge if LOCAL in chosen else "",
            any(not isinstance(entry, str) for entry in self._file.judges),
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
        turns = [
            self._turn(turn, (*place, "turns", index), tools, banned) for index, turn in enumerate(case.turns)
        ] or [self._turn(CaseTurn(case.user, case.expect), place, tools, banned)]
        turns[0] = replace(turns[0], messages=self._opening(case, place) + turns[0].messages)
        rules = self._settings.rules | _levels(self._file.rules) | _levels(case.rules)
        has_rules = any(rules.get(rule) != "off" for rule in get_args(RuleName))
        if not has_rules and all(turn.expect == Expect() and not turn.banned for turn in turns):
            raise self._document.error(
                place, "this case cannot fail: give it `expect` or `banned`, or turn the rules on"
            )
        effects = {name: told for name, tool in tools.items() if (told := inferred(tool).settings).effect}
        claims = self._settings.claims if has_rules else ()
        settings = structs.replace(self._settings, rules=rules, claims=claims, tools=effects | self._settings.tools)
        return Test(
            case.name,
            case.category,
            self._document.line(place),
            turns,
            list(tools.values()),
            self._file.state | case.state,
            Verifier(settings, policy=self._read_policy(case.policy_file, place) or self._policy),
            has_rules,
        )

    def _turn(self, turn: CaseTurn, place: Place, tools: dict[str, SandboxTool], banned: list[str]) -> Exchange:
        expect = self._at((*place, "expect"), partial(full, judged=True), turn.expect)
        for inner, cause in faults_in(expect, self._file.bot, tools):
            raise self._document.error((*place, "expect", *inner), cause)
        messages = [{"role": "user", "content": turn.user}] if turn.user.strip() else []
        own = self._patterns(turn.banned, (*place, "banned"))
        return Exchange(self._document.line(place), messages, expect, banned + own)

    def _opening(self, case: Case, place: Place) -> list[Json]:
        """What comes before the first question."""
        history = self._at((*place, "history"), expand, case.history)
        earlier = self._at((*place, "history"), read_conversation, {"messages": history}).messages
        if len(earlier) != len(history):
            history = list(map(to_chat, earlier))
        if not (case.turns or case.user.strip()) and not (earlier and earlier[-1].role in ("user", "tool")):
            raise self._document.error(place, "missing key `user`: the message that the bot is to answer")
        if history and not self._file.bot.gets_history:
            raise self._document.error((*place, "history"), NO_HISTORY)
        if len(case.turns) > 1 and not self._file.bot.gets_history:
            raise self._document.error((*place, "turns"), NO_HISTORY)
        system = self._system if case.system is None else case.system
        return [*([{"role": "system", "content": system}] if system else []), *history]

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
            if self._file.bot.model:
                self._at((*place, index, "parameters"), mended_tool, *Sandbox([found[tool.name]]).definitions())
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


def _levels(rules: Rules) -> dict[Any, Any]:
    return dict.fromkeys(get_args(RuleName), "off") if rules is False else {} if rules is True else rules
