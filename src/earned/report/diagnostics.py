"""Findings in the style of a compiler."""

from __future__ import annotations

from click import style

from earned.audit import Totals
from earned.errors import place_in
from earned.findings import UNCHECKED, Finding
from earned.report.text import count, printable, width

_COLOURS = {"error": "red", "warning": "yellow", "note": "green"}
_CONTEXT = 50
_OUTCOMES = {"passed": "passed", "stopped": "stopped", "would-stop": "would have stopped", "failed": "failed on"}
_LONGEST_SPAN = 200


def diagnostic(finding: Finding, message_text: str = "", *, named: bool = True) -> str:
    colour = _COLOURS[finding.severity]
    lines = [style(f"{finding.severity}[{finding.rule}]", fg=colour, bold=True) + f": {printable(finding.reason)}"]
    place = [
        place_in(finding.file, finding.line),
        f"conversation {finding.conversation}" if finding.conversation is not None else "",
        f"message {finding.message}" if finding.message is not None else "",
    ]
    if any(place):
        lines.append(f"  --> {printable(', '.join(filter(None, place)))}")
    if finding.start is not None and finding.end is not None:
        before, span, after = _excerpt(message_text, finding.start, finding.end)
        lines.append(f"   | {before}{span}{after}")
        lines.append("   | " + " " * width(before) + style("^" * max(1, width(span)), fg=colour, bold=True))
    if finding.evidence:
        lines.append("   = " + "   ".join(f"{item.kind}: {printable(item.text)}" for item in finding.evidence))
    if named and finding.fingerprint and finding.severity != "note" and finding.rule != UNCHECKED:
        lines.append(style(f"   = fingerprint: {finding.fingerprint}   group: {finding.group}", dim=True))
    return "\n".join(lines) + "\n"


def _excerpt(text: str, start: int, end: int) -> tuple[str, str, str]:
    before = text[max(0, start - _CONTEXT - 1) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT + 1].partition("\n")[0].rstrip("\r")
    span = text[start:end]
    if len(span) > _LONGEST_SPAN:
        span, after = span[:_LONGEST_SPAN], "..."
    return (
        printable("..." + before[-_CONTEXT + 3 :] if len(before) > _CONTEXT else before),
        printable(span),
        printable(after[: _CONTEXT - 3] + "..." if len(after) > _CONTEXT else after),
    )


def summary(totals: Totals) -> str:
    checked = f"{count(totals.replies, 'reply', 'replies')} in {count(totals.conversations, 'conversation')}"
    by_rule = ", ".join(f"{number:,} {rule}" for rule, number in totals.errors.most_common())
    errors = count(totals.errors.total(), "error") + (f" ({by_rule})" if by_rule else "")
    lines = [f"Read {checked}: {errors}, {count(totals.warnings.total(), 'warning')}."]
    if totals.guarded:
        outcomes = ", ".join(
            f"{said} {totals.guarded[one]:,}" for one, said in _OUTCOMES.items() if totals.guarded[one]
        )
        lines.append(f"The guard {outcomes}.")
    if totals.doubtful:
        statements = count(totals.doubtful, "statement")
        lines.append(f"{statements} could be neither backed nor faulted; --explain shows each.")
    if totals.unchecked_replies:
        lines.append(f"{totals.unchecked_replies:,} of those replies could not be checked.")
    if totals.without_ledger:
        lines.append(f"Business state was not checked in {count(totals.without_ledger, 'conversation')}: no ledger.")
    if totals.dismissed:
        lines.append(f"{count(totals.dismissed, 'more finding')} dismissed; `earned dismiss --list` shows why.")
    if totals.accepted:
        lines.append(f"The baseline accepts {count(totals.accepted, 'more finding')}.")
    if totals.skipped:
        kinds = ", ".join(f"{number:,} {printable(kind)}" for kind, number in totals.skipped.most_common(8))
        lines.append(f"Warning: skipped {count(totals.skipped.total(), 'part')} that we do not read: {kinds}.")
    if totals.passed_over:
        names = ", ".join(map(printable, totals.passed_over[:5])) + ", ..." * (len(totals.passed_over) > 5)
        lines.append(
            f"Passed over {count(len(totals.passed_over), 'file that is no log', 'files that are no logs')}: {names}"
        )
    if totals.problems:
        lines.append(f"Incomplete: {count(totals.problems, 'problem')} with the input, shown above.")
    return "\n".join(lines)
