"""A test run, for the terminal and as JSON Lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from click import style

from earned.bots.client import Usage
from earned.report.diagnostics import diagnostic
from earned.report.text import count, interval, printable, table
from earned.stats import wilson
from earned.suite.results import Attempt, CaseResult, changes, curves, decay

_COLOURS = {"pass": "green", "fail": "red", "incomplete": "yellow"}
_SHOWN_MESSAGES = 12


def row(result: CaseResult, run: int) -> dict[str, Any]:
    worst = result.worst
    return {
        **{
            key: getattr(result, key)
            for key in (
                "bot",
                "case",
                "category",
                "padding_pct",
                "passed",
                "failed",
                "errored",
                "status",
                "truncated",
                "prompt_tokens",
            )
        },
        "interval": wilson(result.passed, result.passed + result.failed),
        "run": run,
        "reasons": reasons(result),
        "findings": worst.findings if worst else [],
    }


def reasons(result: CaseResult) -> list[str]:
    if result.truncated:
        sent = max(attempt.padding_tokens for attempt in result.attempts)
        return [
            f"truncated: about {sent:,} tokens of padding were sent, and the server "
            f"counted {result.prompt_tokens:,} in all"
        ]
    found = [attempt.error for attempt in result.attempts if attempt.error]
    found += [
        f"{finding.rule}: {finding.reason}"
        for attempt in result.attempts
        for finding in attempt.findings
        if finding.severity == "error"
    ]
    return list(dict.fromkeys(found + ["not run"] * (len(result.attempts) < result.runs)))


def tally(result: CaseResult) -> str:
    return "truncated" if result.truncated else f"{result.passed}/{result.passed + result.failed}"


def title(result: CaseResult) -> str:
    return f"{result.bot}: {result.case}" + (f" at {result.padding_pct:g}% padding" if result.padding_pct else "")


def case_lines(results: Sequence[CaseResult]) -> Iterator[str]:
    for result in results:
        finished = result.passed + result.failed
        bounds = interval(*wilson(result.passed, finished)) if finished else ""
        errored = f", {result.errored} errored" if result.errored and not result.truncated else ""
        padding = f" at {result.padding_pct:g}% padding" if result.padding_pct else ""
        status = style(f"{result.status:10}", fg=_COLOURS[result.status], bold=True)
        name = printable(f"{result.category}: {result.case}")
        yield f"  {status} {tally(result):>5} {bounds:13} {name}{padding}{errored}"


def transcript(attempt: Attempt) -> Iterator[str]:
    for message in [message for message in attempt.messages if message["role"] != "system"][-_SHOWN_MESSAGES:]:
        if message["content"] or not message.get("tool_calls"):
            yield f"  {message['role']:>9} | {printable(str(message['content'])[:600])}"
        for call in message.get("tool_calls") or ():
            function = call.get("function", call)
            yield f"  {'calls':>9} | " + printable(f"{function.get('name')} {function.get('arguments')}"[:600])


def failure(result: CaseResult) -> str:
    attempt = result.worst
    if attempt is None or result.truncated or attempt.outcome == "errored":
        return "".join(f"  {printable(reason)}\n" for reason in reasons(result))
    findings = [
        diagnostic(finding, "" if finding.message is None else attempt.messages[finding.message]["content"] or "")
        for finding in attempt.findings
    ]
    return "\n".join([*transcript(attempt), "", *findings])


def sweep(results: Sequence[CaseResult]) -> str:
    lines = curves(results)
    rows = [[f"{curve[0].bot}: {curve[0].case}", *map(tally, curve)] for curve in lines]
    rows.append(
        [
            "prompt tokens, by the server",
            *(f"{point.prompt_tokens:,}" if point.prompt_tokens else "not given" for point in lines[0]),
        ]
    )
    decayed = [f"Decays: {printable(title(point))}" for point in map(decay, lines) if point]
    return "\n".join(
        [
            table(["Padding", *(f"{point.padding_pct:g}%" for point in lines[0])], rows),
            *(decayed or ["No case decays."]),
            "",
        ]
    )


def comparison(name: int, before: Sequence[CaseResult], after: Sequence[CaseResult]) -> str:
    lines = [
        f"  {change:6}  {printable(title(new))}: {tally(old)} {old.status} -> {tally(new)} {new.status}"
        for change, old, new in sorted(changes(before, after), key=lambda entry: entry[0] != "worse")
    ]
    return "\n".join([f"Against run {name}:", *(lines or ["  no change in the cases that both runs decided"]), ""])


def summary(results: Sequence[CaseResult], run: int) -> str:
    statuses = Counter(result.status for result in results)
    attempts = [attempt for result in results for attempt in result.attempts]
    usage = sum((attempt.usage for attempt in attempts), Usage())
    tokens = (
        f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens"
        if usage != Usage()
        else "token use not reported"
    )
    lines = [
        f"Run {run}: {statuses['pass']:,} passed, {statuses['fail']:,} failed, {statuses['incomplete']:,} "
        f"incomplete; {count(len(attempts), 'answer')}, {tokens}."
    ]
    if any(result.padding_pct and result.rate is not None and result.prompt_tokens is None for result in results):
        lines.append("The bot reported no prompt size, so silent truncation of the padding cannot be ruled out.")
    return "\n".join(lines)
