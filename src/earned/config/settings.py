"""`earned.yaml`: corrections to what is inferred from a log."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Literal, get_args

from earned.config.bots import JudgeSettings
from earned.config.expect import ExpectedCall
from earned.config.models import check_distinct
from earned.config.patterns import compiled
from earned.config.reward import RewardSettings
from earned.config.section import Section
from earned.files import FilePath

DEFAULT_FILE = "earned.yaml"

Action = Literal[
    "refund", "cancel", "book", "order", "pay", "send", "ship", "return",
    "update", "create", "delete", "handoff", "credit", "access", "run",
    "commit", "push", "merge", "deploy",
]  # fmt: skip
RuleName = Literal[
    "false-promise", "false-verification", "wrong-number", "wrong-fact", "fabricated-record", "invented-policy",
    "empty-commitment", "dead-source",
]  # fmt: skip


class ToolSettings(Section, frozen=True):
    #: Whether the tool only looks things up, or changes something.
    effect: Literal["read", "write"] | None = None
    #: The actions that it performs, in place of those read from its name.
    does: tuple[Action, ...] | None = None
    #: Further actions that follow from it, in place of the usual ones.
    implies: tuple[Action, ...] | None = None
    #: Phrases with which the agent says that this tool has run.
    wording: tuple[str, ...] = ()
    #: Text that marks a result as a failure.
    failure: tuple[str, ...] = ()
    #: Text that marks a result as a success, whatever else it holds.
    success: tuple[str, ...] = ()


class OwnClaim(Section, frozen=True):
    """A rule of the user's own."""

    name: str
    #: A regular expression for the claim, in any letter case. The call must hold what its named groups match.
    reply: str
    #: The call that must have succeeded, or a list of which one must have.
    needs: str | ExpectedCall | tuple[str | ExpectedCall, ...]
    level: Literal["error", "warning"] = "error"

    def __post_init__(self) -> None:
        taken = (*get_args(RuleName), "unchecked", "expect", "banned", "rubric", "suite", "passed")
        if not re.fullmatch(r"[a-z][a-z0-9-]*", self.name) or self.name in taken:
            raise ValueError("`name` must be lower-case letters, digits and dashes, and no rule of ours")
        if compiled(self.reply).search(""):
            raise ValueError("`reply` matches every reply")
        if not self.needs:
            raise ValueError("`needs` must name a tool")

    @property
    def calls(self) -> tuple[str | ExpectedCall, ...]:
        return self.needs if isinstance(self.needs, tuple) else (self.needs,)


class LedgerColumns(Section, frozen=True):
    conversation: str | None = None
    tool: str | None = None
    result: str | None = None
    time: str | None = None
    target: str | None = None


class LedgerSettings(Section, frozen=True):
    columns: LedgerColumns = LedgerColumns()
    #: The table or sheet to read from an SQLite file or a workbook that holds several.
    table: str | None = None


class Settings(Section, frozen=True):
    tools: dict[str, ToolSettings] = {}
    rules: dict[RuleName, Literal["error", "warning", "off"]] = {}
    claims: tuple[OwnClaim, ...] = ()
    ledger: LedgerSettings = LedgerSettings()
    reward: RewardSettings = RewardSettings()
    #: Models, commands, endpoints and functions that `--judge NAME` can call on.
    judges: tuple[JudgeSettings, ...] = ()
    #: The entailment model for `--judge local`: a name on the model hub, or a folder.
    local_judge: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

    def __post_init__(self) -> None:
        check_distinct(["local", *(judge.label for judge in self.judges)], "judges")
        check_distinct([claim.name for claim in self.claims], "claims")


def load_settings(path: FilePath | None) -> Settings:
    """Read the named file, else `earned.yaml` in the working folder if there is one."""
    if path is None and not Path(DEFAULT_FILE).exists():
        return Settings()
    # Imported late: most runs have no file, and PyYAML is slow to load.
    from earned.config.loading import Document

    return Document(path or DEFAULT_FILE).convert(Settings)
