"""The functions behind `import earned`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from earned.config.settings import Settings, load_settings
from earned.errors import EarnedError, InputError
from earned.files import FilePath
from earned.findings import Report
from earned.formats.conversations import read_from, read_given
from earned.formats.ledger import read_records
from earned.formats.policy import policy_text
from earned.formats.tool_lists import read_tools
from earned.judges import Named, convene, listed
from earned.reward import Reward, Score, malformed, read_expect
from earned.triage.naming import name_findings
from earned.verifier import Verifier, newest_reply


def check(
    messages: Any,
    *,
    tools: Sequence[Any] | None = None,
    policy: str | PathLike[str] | None = None,
    ledger: Sequence[Mapping[str, Any]] | None = None,
    newest: bool = False,
    explain: bool = False,
    config: FilePath | None = None,
    judge: Named | Sequence[Named] | None = None,
    judge_errors: bool = False,
) -> Report:
    """Check what the assistant said in one conversation.

    Args:
        messages: The conversation, in any format of docs/formats.md: a list of messages, SDK objects or spans, or an
            object that holds them, such as a request or a graph's state.
        tools: The tools that the agent was offered. Without them, tools are known from their calls.
        policy: The text of the policy, or the `Path` of its file, in place of the system prompt.
        ledger: The business's own record of writes. If given, even empty, it must confirm each claim.
        newest: Check only the last reply, as before sending it.
        explain: Also fill `Report.notes` with the statements that passed.
        config: The path of an `earned.yaml`. None is read unless it is named.
        judge: Who settles the doubtful statements: a name from `config`, `local`, a mapping with a judge's keys, a
            function, or a list of these.
        judge_errors: The judges also review errors, which they can only lower to warnings.

    Raises:
        InputError: The conversation cannot be read, or holds no reply.
    """
    conversation = read_given(messages)
    if tools is not None:
        conversation = replace(conversation, tools=read_tools(tools))
    if ledger is not None:
        conversation = replace(conversation, ledger=read_records(ledger))
    settings = load_settings(config) if config else Settings()
    with convene(listed(judge), settings, ":memory:", Path(config or "").parent, errors=judge_errors) as convened:
        verifier = Verifier(settings, policy=policy_text(policy), explain=explain, judge=convened)
        report = verifier.verify(conversation, start=newest_reply(conversation) if newest else 0)
    if not report.replies:
        raise InputError("the conversation holds no assistant text to check")
    return name_findings(report, conversation)


class Scorer:
    """`score` with its settings read once. It can be pickled, and shared between threads."""

    def __init__(self, *, policy: str | PathLike[str] | None = None, config: FilePath | None = None) -> None:
        self._reward = Reward(load_settings(config) if config else Settings(), policy_text(policy))

    def __call__(
        self,
        messages: Sequence[Any],
        *,
        expect: Any = None,
        tools: Sequence[Any] | None = None,
        ledger: Sequence[Mapping[str, Any]] | None = None,
        state: Mapping[str, Any] | None = None,
        start: int = 0,
    ) -> Score:
        expected, listed = read_expect(expect), read_tools(tools)
        records = None if ledger is None else read_records(ledger)
        try:
            conversation, start = read_from({"messages": messages}, start)
            # An episode is whole. Were a gap believed, it would soften a made-up figure to a warning.
            conversation = replace(conversation, tools=listed or conversation.tools, ledger=records, gap=None)
            return self._reward.score(conversation, expected, start, state)
        except (EarnedError, RecursionError) as error:
            return malformed(error)


def score(
    messages: Sequence[Any],
    *,
    expect: Any = None,
    tools: Sequence[Any] | None = None,
    policy: str | PathLike[str] | None = None,
    ledger: Sequence[Mapping[str, Any]] | None = None,
    state: Mapping[str, Any] | None = None,
    start: int = 0,
    config: FilePath | None = None,
) -> Score:
    """The reward for one episode. Messages that cannot be read score 0, and raise nothing.

    Args:
        messages: The prompt and the completion. `tools`, `policy`, `ledger` and `config` are as for `check`.
        expect: What should happen: a mapping, a list of what the reply should hold, or either as JSON text.
        state: The environment's final state, for `expect["state"]`.
        start: The first message to score. Earlier ones are only evidence.

    Raises:
        InputError: `expect`, `tools`, `ledger` or `config` is malformed.
    """
    return Scorer(policy=policy, config=config)(
        messages, expect=expect, tools=tools, ledger=ledger, state=state, start=start
    )
