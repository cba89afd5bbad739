"""What to fix first, in words and tables that the terminal and the page share."""

from __future__ import annotations

from collections.abc import Sequence

from earned.audit import Totals
from earned.audit.comparing import Difference
from earned.audit.groups import Groups
from earned.audit.rates import Rates
from earned.report.diagnostics import diagnostic
from earned.report.parts import Cell, Table
from earned.report.text import count, interval, printable
from earned.stats import wilson

_MOST_GROUPS = 20
_HEADERS = {"day": "Day", "week": "Week of", "model": "Model", "tool": "Tool", "rule": "Rule"}


def headline(totals: Totals, rates: Rates) -> str:
    if not rates.faulty:
        return "No error was found" + (" in what could be checked." if rates.left_out or totals.problems else ".")
    holds = "holds" if rates.faulty == 1 else "hold"
    share = rates.faulty / totals.conversations
    text = f"{rates.faulty:,} of {count(totals.conversations, 'conversation')} ({share:.0%}) {holds} an error."
    rule = rates.by("rule")[0]
    text += f" The commonest fault is {rule.name}, in {rule.faulty:,}."
    for tool in (tool for tool in rates.by("tool")[:1] if tool.faulty):
        text += f" The tool most often involved is {tool.name}, in {tool.faulty:,}."
    return text


def grouped(groups: Groups) -> str:
    ranked = groups.ranked()
    blocks = [
        f"{count(group.conversations, 'conversation')}, {count(group.findings, 'finding')}: {group.example.group}\n"
        + diagnostic(group.example, group.said, named=False)
        for group in ranked[:_MOST_GROUPS]
    ]
    shown = f", of which these are the first {_MOST_GROUPS}" * (len(ranked) > _MOST_GROUPS)
    findings = count(sum(group.findings for group in ranked), "finding")
    closing = (
        f"{findings} in {count(len(ranked), 'group')}{shown}. --group NAME lists one group, and --all every finding."
    )
    return "\n".join([*blocks, closing])


def rate_table(rates: Rates, key: str) -> Table:
    rows = [
        [
            Cell(rate.name),
            Cell(
                f"{rate.faulty:,} of {rate.conversations:,}",
                pick={key: rate.name, "severity": "error"}
                if rate.faulty and key in ("rule", "model", "tool")
                else None,
            ),
            _share(rate.faulty, rate.conversations),
        ]
        for rate in rates.by(key)
    ]
    return Table(f"By {key}", [_HEADERS[key], "Conversations with an error", "Rate"], rows)


def left_out(rates: Rates) -> list[str]:
    return [f"The rates leave out {count(rates.left_out, 'conversation')} not fully checked."] * bool(rates.left_out)


def comparison(differences: Sequence[Difference]) -> Table:
    rows = [
        [
            Cell(one.rule),
            Cell(f"{one.before:,} of {one.before_of:,},", str(_share(one.before, one.before_of))),
            Cell(f"{one.after:,} of {one.after_of:,},", str(_share(one.after, one.after_of))),
            Cell(f"{one.p:.2g}"),
            Cell(one.verdict),
        ]
        for one in differences
    ]
    return Table("Conversations with an error", ["Rule", "Before", "After", "p", "Change"], rows)


def conclusion(overall: Difference) -> str:
    test = "McNemar's exact test, paired by id" if overall.test == "mcnemar" else "Fisher's exact test"
    said = {
        "better": "Fewer conversations hold an error than before, and that is unlikely to be chance",
        "worse": "More conversations hold an error than before, and that is unlikely to be chance",
    }.get(overall.verdict, "The difference could be chance")
    return printable(f"{said} (p = {overall.p:.2g}, {test}).")


def _share(faulty: int, conversations: int) -> Cell:
    return Cell(f"{faulty / conversations:.0%}", interval(*wilson(faulty, conversations)))
