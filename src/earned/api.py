"""The functions behind `import earned`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from earned.config.settings import load_settings
from earned.errors import InputError
from earned.files import FilePath
from earned.findings import Report
from earned.formats.chat import read_conversation
from earned.verifier import Verifier, newest_reply


def check(
    messages: Sequence[Any],
    *,
    tools: Sequence[Any] | None = None,
    policy: str | None = None,
    ledger: Sequence[Mapping[str, Any]] | None = None,
    newest: bool = False,
    explain: bool = False,
    config: FilePath | None = None,
) -> Report:
    """Check what the assistant said in one conversation.

    Args:
        messages: The conversation, in OpenAI chat format.
        tools: The tools that the agent was offered. Without them, tools are known from their calls.
        policy: The text of the policy, in place of the system prompt.
        ledger: The business's own record of writes. If given, even empty, it must confirm each claim.
        newest: Check only the last reply, as before sending it.
        explain: Also fill `Report.notes` with the statements that passed.
        config: The path of an `earned.yaml`. None is read unless it is named.

    Raises:
        InputError: The conversation cannot be read, or holds no reply.
    """
    conversation = read_conversation({"messages": messages, "tools": tools, "ledger": ledger})
    verifier = Verifier(load_settings(config) if config else None, policy=policy, explain=explain)
    report = verifier.verify(conversation, start=newest_reply(conversation) if newest else 0)
    if not report.replies:
        raise InputError("the conversation holds no assistant text to check")
    return report
