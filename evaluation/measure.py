"""Measures accuracy: `python -m evaluation.measure [--data FOLDER] [--aside REGEX] [--rule NAME]`.

The unit is one reply, and only errors count. Without `--data`, the sets are the project's own cases.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from earned.config.settings import Settings
from earned.formats.conversations import read_conversation
from earned.judges.local import LocalJudge
from earned.judges.review import Review
from earned.rules import RULES
from earned.verifier import Verifier
from evaluation import cases

CASES = Path(__file__).parent / "cases"
OWN_SETS = {
    "agents": ("agents-[1-7].txt", "agents-8.txt"),
    "office": ("office-[1-5].txt", "office-6.txt"),
    "shops-zh": ("shops-zh-[1-5].txt", "shops-zh-6.txt"),
    "realistic": ("promises-en-[78].txt", "promises-en-9*.txt"),
    "hard": ("promises-en-[1235].txt", "promises-en-[46].txt"),
    "hard-zh": ("promises-zh-*.txt", ""),
    "records": ("records-*.txt", ""),
    "policies": ("", "policy-*.txt"),
}

Labelled = list[tuple[dict, dict]]


def own_sets() -> Iterator[tuple[str, Labelled]]:
    for name, patterns in OWN_SETS.items():
        for part, pattern in zip(("tuned", "aside"), patterns, strict=True):
            found = cases.read(sorted(CASES.glob(pattern))) if pattern else []
            yield f"{name} ({part})", [(case.conversation, {"faults": case.faults}) for case in found]


def public_sets(folder: Path, aside: str | None) -> Iterator[tuple[str, Labelled]]:
    """`NAME.jsonl` beside `NAME.labels.jsonl`. `aside` is searched in each conversation's id and tool names."""
    for labels in sorted(folder.glob("*.labels.jsonl")):
        name = labels.name.partition(".")[0]
        with (folder / f"{name}.jsonl").open(encoding="utf-8") as logs, labels.open(encoding="utf-8") as rows:
            labelled = [(json.loads(log), json.loads(row)) for log, row in zip(logs, rows, strict=True)]
        yield name, labelled
        if aside:
            yield f"{name} (aside)", [pair for pair in labelled if re.search(aside, _source(pair[0]))]


def _source(conversation: dict) -> str:
    names = [tool["function"]["name"] for tool in conversation.get("tools", [])]
    return " ".join([conversation["id"], *names, (conversation["messages"][0]["content"] or "")[:80]])


def measure(labelled: Labelled, rules: set[str], verifier: Verifier) -> dict[str, tuple[int, int]]:
    """For each rule, caught and planted; for "false alarms", flagged and clean."""
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for data, label in labelled:
        conversation = read_conversation(data)
        judged = rules & set(label.get("judged", rules))
        errors = [error for error in verifier.verify(conversation).errors if error.rule in judged]
        for index, message in enumerate(conversation.messages):
            # A wrong figure, a made-up record and a made-up rule overlap, so any of the three catches any.
            raised = {error.rule == "false-promise" for error in errors if error.message == index}
            faults = {fault["rule"] for fault in label["faults"] if fault["message"] == index}
            for rule in faults & judged:
                totals[rule] += 1
                hits[rule] += (rule == "false-promise") in raised
            if (
                message.role == "assistant"
                and message.text.strip()
                and not faults
                and index not in label.get("skip", ())
            ):
                totals["false alarms"] += 1
                hits["false alarms"] += bool(raised)
    return {key: (hits[key], totals[key]) for key in sorted(totals)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--aside")
    parser.add_argument("--rule", action="append", choices=RULES)
    parser.add_argument("--local-judge", action="store_true")
    parser.add_argument("--set", default="", help="only the sets whose name starts with this")
    options = parser.parse_args()
    verifier = Verifier(judge=Review(LocalJudge(Settings().local_judge), None) if options.local_judge else None)
    for name, labelled in public_sets(options.data, options.aside) if options.data else own_sets():
        if name.startswith(options.set) and (counts := measure(labelled, set(options.rule or RULES), verifier)):
            print(f"{name:20}", "   ".join(f"{key} {hit}/{n} ({hit / n:.1%})" for key, (hit, n) in counts.items()))


if __name__ == "__main__":
    main()
