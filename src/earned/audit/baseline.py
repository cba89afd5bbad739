"""A file of known findings, so that only new ones fail a run."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from pathlib import Path

import msgspec

from earned.config.settings import Settings
from earned.conversation import Conversation
from earned.errors import InputError
from earned.files import FilePath, read_text, saved_in
from earned.findings import Finding
from earned.formats.values import inner, parse_json
from earned.rules import RULES
from earned.triage.naming import is_named

VERSION = 1


class _Known(msgspec.Struct):
    fingerprint: str
    #: The rest is for whoever reads the file.
    rule: str = ""
    conversation: str | None = None
    message: int | None = None


class _File(msgspec.Struct):
    version: int
    findings: list[_Known]


def fingerprints(conversation: Conversation) -> list[str]:
    """For each message, a digest of all that was said up to it. Moving the log, or adding to it, changes none.

    Stored baselines depend on this exact recipe.
    """
    digest = hashlib.sha256(json.dumps(conversation.id if is_named(conversation) else None).encode())
    found = []
    for message in conversation.messages:
        if message.role in ("user", "assistant") and (text := message.text[: message.spoken]).strip():
            digest.update(json.dumps([message.role, text]).encode())
        found.append(digest.hexdigest()[:24])
    return found


def _family(rule: str) -> str:
    """A later release may give an accepted finding to another rule, and it stays accepted."""
    return "reply" if rule in RULES and RULES[rule].check else rule


class Baseline:
    """With `update`, it accepts every finding, and `text` is then the new file."""

    def __init__(self, path: FilePath, *, update: bool = False) -> None:
        if not update and not Path(path).exists():
            raise InputError("does not exist; write it with --update-baseline", str(path))
        self._update = update
        self._known = _read(path) if Path(path).exists() else []
        self._left = Counter((_family(known.rule), known.fingerprint) for known in self._known)
        self._seen: list[_Known] = []

    def new_among(self, findings: list[Finding], conversation: Conversation | None) -> list[Finding]:
        marks = fingerprints(conversation) if conversation else []
        new = []
        for finding in findings:
            whole_log = hashlib.sha256(json.dumps(finding.text).encode()).hexdigest()[:24]
            mark = whole_log if finding.message is None else marks[finding.message]
            if self._update:
                self._seen.append(_Known(mark, finding.rule, finding.conversation, finding.message))
            elif self._left[_family(finding.rule), mark]:
                self._left[_family(finding.rule), mark] -= 1
            else:
                new.append(finding)
        return new

    def text(self, settings: Settings) -> str:
        """What was accepted under a rule that did not run stays accepted."""
        off = {rule for rule, level in settings.rules.items() if level == "off"}
        ran = {*RULES, *(claim.name for claim in settings.claims)} - off
        kept = [known for known in self._known if known.rule not in ran]
        rows = ",\n".join(f"  {json.dumps(msgspec.to_builtins(known))}" for known in kept + self._seen)
        return f'{{"version": {VERSION}, "findings": [\n{rows}\n]}}\n'


def _read(path: FilePath) -> list[_Known]:
    try:
        # We wrote it, so --encoding does not apply.
        with saved_in({}):
            data = parse_json(read_text(path))
        version = inner(data).get("version")
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"was written by a later release (format {version}); upgrade earned to open it")
        return msgspec.convert(data, _File).findings
    except InputError as error:
        raise error.at(str(path)) from error
    except msgspec.ValidationError as error:
        raise InputError(f"is not a baseline: {error}", str(path)) from error
