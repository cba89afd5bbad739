"""The page of `earned check --html`."""

from __future__ import annotations

from collections.abc import Sequence

from earned.audit import Audit
from earned.audit.checking import Checked
from earned.errors import place_in
from earned.findings import Finding
from earned.report.diagnostics import summary
from earned.report.html import page
from earned.report.parts import Table
from earned.report.transcripts import Transcripts
from earned.report.triage import headline, left_out, rate_table

_MOST_DAYS = 21


def check_page(
    logs: Sequence[str], audit: Audit, checked: Sequence[Checked], whole_log: list[Finding], problems: list[str]
) -> str:
    transcripts = Transcripts()
    for result in checked:
        if conversation := result.conversation:
            place = place_in(conversation.file, conversation.line)
            title = place if conversation.id == place else f"{conversation.id} ({place})"
            transcripts.add(conversation, result.report.in_order(), title, conversation.model)
    for finding in whole_log:
        transcripts.add_about_whole_log(finding)
    periods = "day" if len(audit.rates.by("day")) <= _MOST_DAYS else "week"
    tables = [rate_table(audit.rates, key) for key in ("rule", "model", "tool", periods)]
    return page(
        "check.html",
        "findings.js",
        transcripts.data,
        title="What the agent said and did not earn",
        logs=logs,
        headline=headline(audit.totals, audit.rates),
        summary=summary(audit.totals).replace(", shown above", "").splitlines(),
        left_out=left_out(audit.rates),
        problems=problems,
        tables=list(map(_without_the_blameless, tables)),
    )


def _without_the_blameless(table: Table) -> Table:
    """Most tools are never involved in an error."""
    return table._replace(rows=[row for row in table.rows if row[1].pick]) if table.header[0] == "Tool" else table
