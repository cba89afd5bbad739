"""The page of `earned check --html`."""

from __future__ import annotations

from collections.abc import Sequence

from earned.audit import Totals
from earned.audit.checking import Checked
from earned.errors import place_in
from earned.findings import Finding
from earned.report.diagnostics import summary
from earned.report.html import page
from earned.report.transcripts import NO_MODEL, Transcripts


def check_page(
    logs: Sequence[str], totals: Totals, checked: Sequence[Checked], whole_log: list[Finding], problems: list[str]
) -> str:
    transcripts = Transcripts()
    for result in checked:
        if conversation := result.conversation:
            place = place_in(conversation.file, conversation.line)
            title = place if conversation.id == place else f"{conversation.id} ({place})"
            transcripts.add(conversation, result.report.in_order(), title, conversation.model)
    for finding in whole_log:
        transcripts.add_about_whole_log(finding)
    replies = {model or NO_MODEL: number for model, number in totals.replies_by_model.items()}
    return page(
        "check.html",
        "findings.js",
        transcripts.data,
        title="What the agent said and did not earn",
        logs=logs,
        summary=summary(totals).replace(", shown above", "").splitlines(),
        problems=problems,
        tables=[transcripts.totals("rule"), transcripts.totals("model", replies), transcripts.totals("tool")],
    )
