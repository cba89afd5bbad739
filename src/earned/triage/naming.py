"""Gives findings their fingerprint, time and model."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace

from earned.conversation import Conversation
from earned.findings import Finding, Report, digest

#: A fingerprint or a group. Each names its rule, so that a list of them can be reviewed.
NAME = re.compile(r"f-(?P<of_one>[a-z][a-z0-9-]*)-[0-9a-f]{18}|g-(?P<of_many>[a-z][a-z0-9-]*)-[0-9a-f]{12}")
_FOR_THE_ID = 6


def is_named(conversation: Conversation) -> bool:
    """It has an id of its own, and not one made of its place in the log."""
    return conversation.id is not None and not conversation.id.startswith(f"{conversation.file}:")


def without_id(fingerprint: str) -> str:
    """The part that a conversation has even when it is given with no id, as to the guard."""
    return fingerprint[:-_FOR_THE_ID]


def name_findings(report: Report, conversation: Conversation) -> Report:
    if not (report.findings or report.unchecked or report.notes):
        return report
    histories = list(_histories(conversation))
    own_id = digest([conversation.id if is_named(conversation) else None], _FOR_THE_ID)

    def named(finding: Finding) -> Finding:
        place = finding.message or 0
        time = conversation.messages[place].time or conversation.time
        mark = digest([histories[place], finding.start, finding.end])
        return replace(
            finding,
            fingerprint=f"f-{finding.rule}-{mark}{own_id}",
            time=time.isoformat() if time else None,
            model=conversation.model,
        )

    for findings in (report.findings, report.unchecked, report.notes):
        findings[:] = map(named, findings)
    return report


def about_a_whole_log(finding: Finding) -> Finding:
    return replace(
        finding,
        fingerprint=f"f-{finding.rule}-{digest([finding.text], 12 + _FOR_THE_ID)}",
        group=f"g-{finding.rule}-{digest([finding.tool])}",
    )


def _histories(conversation: Conversation) -> Iterator[str]:
    """For each message, a digest of all that happened up to it. Users' files of dismissals depend on this recipe."""
    history = hashlib.sha256()
    for message in conversation.messages:
        if message.role != "system" and (message.text or message.calls):
            calls = [[call.name, call.arguments] for call in message.calls]
            history.update(json.dumps([message.role, message.text, calls], default=str, skipkeys=True).encode())
        yield history.hexdigest()
