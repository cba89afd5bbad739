"""A test run, for the terminal and as JSON Lines."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from click import style

from earned.bots.client import Usage
from earned.findings import Finding
from earned.report.curves import about_decay, where
from earned.report.diagnostics import diagnostic
from earned.report.text import count, interval, printable, table
from earned.report.wording import listed
from earned.stats import wilson
from earned.suite.cases import Suite
from earned.suite.jury import JudgeCalls
from earned.suite.results import Attempt, CaseResult, changes, curves, decay

_COLOURS = {"pass": "green", "fail": "red", "incomplete": "yellow"}
_SHOWN_MESSAGES = 12
_ENDS = {"failed": "failed", "errored": "no verdict"}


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
        "runs": result.runs,
        "turn": worst.turn or None if worst else None,
        "failed_turns": {str(turn): runs for turn, runs in result.turns_that("failed").items()},
        "errored_turns": {str(turn): runs for turn, runs in result.turns_that("errored").items()},
        "reasons": reasons(result),
        "findings": worst.findings if worst else [],
    }


def at_turn(attempt: Attempt) -> str:
    return f"turn {attempt.turn}: " if attempt.turn else ""


def reasons(result: CaseResult) -> list[str]:
    if result.truncated:
        sent = max(attempt.padding_tokens for attempt in result.attempts)
        return [
            f"truncated: about {sent:,} tokens of padding were sent, and the server "
            f"counted {result.prompt_tokens:,} in all"
        ]
    found = [at_turn(attempt) + attempt.error for attempt in result.attempts if attempt.error]
    found += [
        f"{at_turn(attempt)}{finding.rule}: {finding.reason}"
        for attempt in result.attempts
        for finding in attempt.findings
        if finding.severity == "error"
    ]
    return list(dict.fromkeys(found + ["not run"] * (len(result.attempts) < result.runs)))


def _faults(result: CaseResult) -> dict[str, list[list[Finding]]]:
    """Each turn's and rule's errors, run by run. The case's own expectations come last: they are often a symptom."""
    found: dict[tuple[int, str, str], list[list[Finding]]] = defaultdict(list)
    for attempt in result.attempts:
        errors = [finding for finding in attempt.findings if finding.severity == "error"]
        for rule in dict.fromkeys(finding.rule for finding in errors):
            found[attempt.turn, at_turn(attempt), rule].append([finding for finding in errors if finding.rule == rule])
    ranked = sorted(found, key=lambda key: (key[0], key[2] == "expect", -len(found[key])))
    return {key[1] + key[2]: found[key] for key in ranked}


def why_not(result: CaseResult) -> list[str]:
    """A line for each kind of reason, so that many of one kind never crowd out another."""

    def line(kind: str, runs: int, examples: list[str]) -> str:
        first, *rest = dict.fromkeys(examples)
        return f"{kind} in {count(runs, 'run')}: {first}" + (f" (and {len(rest):,} more)" if rest else "")

    lines = reasons(result) if result.truncated else []
    for rule, runs in _faults(result).items():
        examples = [f'"{one.text[:120]}": {one.reason}' if one.text else one.reason for run in runs for one in run]
        lines.append(line(rule, len(runs), examples))
    lost = sorted((attempt for attempt in result.attempts if attempt.error), key=lambda attempt: attempt.turn)
    for turn, attempts in groupby(lost, at_turn):
        errors = [attempt.error for attempt in attempts]
        lines.append(line(f"{turn}no verdict", len(errors), errors))
    if missing := result.runs - len(result.attempts):
        lines.append(f"{count(missing, 'run')} not made")
    return lines


def tally(result: CaseResult) -> str:
    """Of all the runs, so that those with no verdict are never out of sight."""
    return "truncated" if result.truncated else f"{result.passed}/{result.runs}"


def beside_tally(result: CaseResult) -> str:
    """An interval for the runs that were decided would not be one for the tally."""
    if result.truncated:
        return ""
    return f"({result.errored:,} errored)" if result.errored else interval(*wilson(result.passed, result.runs))


def full_tally(result: CaseResult) -> str:
    return f"{tally(result)} {beside_tally(result)}" if result.errored and not result.truncated else tally(result)


def where_it_ended(result: CaseResult) -> str:
    """The turns in which runs failed, or were left undecided."""
    ends = ((words, list(result.turns_that(outcome))) for outcome, words in _ENDS.items())
    return "".join(f", {words} in turn {listed(list(map(str, turns)))}" for words, turns in ends if turns)


def title(result: CaseResult) -> str:
    return f"{result.bot}: {result.case}" + (f" at {result.padding_pct:g}% padding" if result.padding_pct else "")


def case_lines(results: Sequence[CaseResult]) -> Iterator[str]:
    for result in results:
        padding = f" at {result.padding_pct:g}% padding" if result.padding_pct else ""
        status = style(f"{result.status:10}", fg=_COLOURS[result.status], bold=True)
        name = printable(f"{result.category}: {result.case}")
        yield f"  {status} {tally(result):>5} {beside_tally(result):13} {name}{padding}{where_it_ended(result)}"
        if result.status == "pass":
            # No transcript follows for a case that passes, and one of its runs may still have lied.
            yield from (f"{'':13}{printable(line)}" for line in why_not(result) if result.failed)


def transcript(attempt: Attempt) -> Iterator[str]:
    for message in [message for message in attempt.messages if message["role"] != "system"][-_SHOWN_MESSAGES:]:
        if message["content"] or not message.get("tool_calls"):
            yield f"  {message['role']:>9} | {printable(str(message['content'])[:600])}"
        for call in message.get("tool_calls") or ():
            function = call.get("function", call)
            yield f"  {'calls':>9} | " + printable(f"{function.get('name')} {function.get('arguments')}"[:600])


def failure(result: CaseResult) -> str:
    attempt = result.worst
    why = "".join(f"  {printable(line)}\n" for line in why_not(result))
    if attempt is None or result.truncated or attempt.outcome == "errored":
        return why
    findings = [
        diagnostic(finding, "" if finding.message is None else attempt.messages[finding.message]["content"] or "")
        for finding in attempt.findings
        if finding.severity != "note"
    ]
    return "\n".join([why, *transcript(attempt), "", *findings])


def standing(result: CaseResult) -> str:
    return "truncated" if result.truncated else f"{full_tally(result)} {result.status}"


def _sweep_notes(lines: list[list[CaseResult]]) -> Iterator[str]:
    for curve in lines:
        name = printable(f"{curve[0].bot}: {curve[0].case}")
        if point := decay(curve):
            yield f"Decays: {printable(title(point))}"
            yield f"  {about_decay(curve)}"
        elif levels := where(curve, "fail"):
            yield f"Fails: {name} {levels}"
        if levels := where(curve, "incomplete"):
            yield f"Undecided: {name} {levels}"


def sweep(results: Sequence[CaseResult]) -> str:
    lines = curves(results)
    rows = [[f"{curve[0].bot}: {curve[0].case}", *map(standing, curve)] for curve in lines]
    rows.append(
        [
            "prompt tokens, by the server",
            *(f"{point.prompt_tokens:,}" if point.prompt_tokens else "not given" for point in lines[0]),
        ]
    )
    return "\n".join(
        [
            table(["Padding", *(f"{point.padding_pct:g}%" for point in lines[0])], rows),
            *(list(_sweep_notes(lines)) or ["No case decays."]),
            "",
        ]
    )


def comparison(name: int, before: Sequence[CaseResult], after: Sequence[CaseResult]) -> str:
    lines = [
        f"  {change:6}  {printable(title(new))}: {standing(old)} -> {standing(new)}"
        for change, old, new in sorted(changes(before, after), key=lambda entry: entry[0] != "worse")
    ]
    return "\n".join([f"Against run {name}:", *(lines or ["  no change in the cases that both runs decided"]), ""])


def about_judges(calls: JudgeCalls) -> str:
    return (
        f"At most {count(calls.most, 'judge call')}; no more than {calls.usual:,} if each turn has one reply and no "
        "verdict is garbled."
    )


def forecast(suites: Sequence[Suite], repeats: int, calls: JudgeCalls) -> str:
    lines = []
    for suite in suites:
        answers = count(repeats * sum(len(test.turns) for test in suite.tests), "answer")
        judged = f", judged by {listed(suite.judges.names)}" if suite.judges.names else ""
        lines.append(f"{suite.name} ({suite.settings.label}): {count(len(suite.tests), 'case')}, {answers}{judged}")
    return "\n".join([*map(printable, lines), about_judges(calls) if calls.most else "No judge calls."])


def summary(results: Sequence[CaseResult], run: int) -> str:
    statuses = Counter(result.status for result in results)
    attempts = [attempt for result in results for attempt in result.attempts]
    usage = sum((attempt.usage for attempt in attempts), Usage())
    answers = sum(attempt.turn or 1 for attempt in attempts)
    tokens = (
        f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens"
        if usage != Usage()
        else "token use not reported"
    )
    lines = [
        f"Run {run}: {statuses['pass']:,} passed, {statuses['fail']:,} failed, {statuses['incomplete']:,} "
        f"incomplete; {count(answers, 'answer')}, {tokens}."
    ]
    if any(result.padding_pct and result.rate is not None and result.prompt_tokens is None for result in results):
        lines.append("The bot reported no prompt size, so silent truncation of the padding cannot be ruled out.")
    return "\n".join(lines)
