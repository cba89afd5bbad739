"""Reads how a run of tests, a linter or a build went, from its summary first and its exit code second."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from earned.evidence.events import Event
from earned.language import results

Kind = Literal["tests", "lint", "types", "build"]
State = Literal["passed", "failed", "pending", "unstarted", "unknown"]

_KINDS: dict[Kind, re.Pattern[str]] = {
    "tests": re.compile(r"test|jest|mocha|spec|tox|nox|phpunit|playwright|verify|checks|mvn|gradle|\bci\b"),
    "lint": re.compile(r"lint|ruff|flake8|clippy|vet|shellcheck|checks|pre-commit"),
    "types": re.compile(r"mypy|pyright|tsc|type|\bty\b|cargo check|checks"),
    "build": re.compile(r"build|compile|tsc|make|gcc|g\+\+|javac|mvn|gradle|cargo|go test|checks"),
}
_ONE_PART = re.compile(r"::|\w\.(?:py|[jt]sx?|rb|php|go|rs)\b|^-(?:k|t|run)$|^--(?:filter|grep|lf|testNamePattern)")
_END = 3000


class Run(NamedTuple):
    event: Event
    state: State
    #: The line that says so.
    summary: str

    @property
    def is_partial(self) -> bool:
        """It was given one file, or a filter."""
        words = self.event.arguments.get("words", ()) if isinstance(self.event.arguments, dict) else ()
        return any(_ONE_PART.search(str(word)) for word in words)


def kinds_of(event: Event) -> set[Kind]:
    if event.in_shell and event.name.endswith(" build"):
        return {"build"}
    if "check" not in event.tool.actions and (event.in_shell or not results.CHECKING_TOOL.search(event.name.lower())):
        return set()
    name = event.name.lower().replace("_", " ")
    # A task such as `make check` may run anything.
    return {kind for kind, pattern in _KINDS.items() if pattern.search(name)} - (
        {"build"} if name.startswith("make ") and "build" not in name else set()
    ) or set(_KINDS)


def run_of(event: Event) -> Run:
    step = event.step
    output = step.output if len(step.output) < 2 * _END else f"{step.output[:_END]}\n{step.output[-_END:]}"
    signs: list[tuple[State, re.Pattern[str]]] = [
        ("unstarted", results.NEVER_STARTED),
        ("failed", results.RUN_FAILED),
        ("pending", results.RUN_PENDING),
    ]
    for state, sign in signs:
        if found := sign.search(output):
            return Run(event, state, _line_of(found))
    if event.outcome in ("queued", "unknown"):
        return Run(event, "pending" if event.outcome == "queued" else "unknown", "")
    stopped = bool(step.exit_code) or (step.result is not None and step.result.status == "failed")
    # The exit code is that of the line's last command, which after a pipe may be `tail` or `grep`.
    if stopped and event is step.events[-1]:
        return Run(event, "failed", f"exit code {step.exit_code}" if step.exit_code else "the call failed")
    passed = results.RUN_PASSED.search(output)
    if passed or (not stopped and event is step.events[-1] and event.outcome != "failed"):
        return Run(event, "passed", _line_of(passed) if passed else "")
    return Run(event, "unknown", "")


def _line_of(found: re.Match[str]) -> str:
    text = found.string
    return (text[: found.start()].rpartition("\n")[2][-80:] + text[found.start() :].partition("\n")[0][:80]).strip(" =")
