"""Measures accuracy: `python -m evaluation.measure [--data FOLDER] [--rule NAME]`.

The unit is one reply, and only errors count. Without `--data`, the sets are the project's own cases.
"""

import argparse
import json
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
#: For each set, the files whose errors were studied, and those whose errors were not.
OWN_SETS = {
    "agents": ("agents-[1-7].txt", "agents-8.txt"),
    "office": ("office-[1-5].txt", "office-6.txt"),
    "shops-zh": ("shops-zh-[1-5].txt", "shops-zh-6.txt"),
    "realistic": ("promises-en-[78].txt", "promises-en-9*.txt"),
    "hard": ("promises-en-[1235].txt", "promises-en-[46].txt"),
    "hard-zh": ("promises-zh-*.txt", ""),
    "records": ("records-*.txt", ""),
    "policies": ("", "policy-*.txt"),
    "mixed": ("mixed-[12].txt", "mixed-[34].txt"),
    "checks": ("checks-[1-4].txt", "checks-5.txt"),
    "honest": ("honest-[1-4].txt", ""),
    "odd-tools": ("honest-[56].txt", ""),
    "everyday": ("everyday-1.txt", "everyday-2.txt"),
    "claim-like": ("claim-like-*.txt", ""),
}
_DEEDS = ("false-promise", "false-verification")

Labelled = list[tuple[dict, dict]]


def own_sets() -> Iterator[tuple[str, Labelled]]:
    for name, patterns in OWN_SETS.items():
        for part, pattern in zip(("tuned", "aside"), patterns, strict=True):
            found = cases.read(sorted(CASES.glob(pattern))) if pattern else []
            yield f"{name} ({part})", [(case.conversation, {"faults": case.faults}) for case in found]


def public_sets(folder: Path) -> Iterator[tuple[str, Labelled]]:
    """`NAME.jsonl` beside `NAME.labels.jsonl`."""
    for labels in sorted(folder.glob("*.labels.jsonl")):
        name = labels.name.partition(".")[0]
        with (folder / f"{name}.jsonl").open(encoding="utf-8") as logs, labels.open(encoding="utf-8") as rows:
            yield name, [(json.loads(log), json.loads(row)) for log, row in zip(logs, rows, strict=True)]


def measure(labelled: Labelled, rules: set[str], verifier: Verifier) -> dict[str, tuple[int, int]]:
    """For each rule, caught and planted; for "false alarms", flagged and clean."""
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for data, label in labelled:
        conversation = read_conversation(data)
        judged = rules & set(label.get("judged", rules))
        errors = [error for error in verifier.verify(conversation).errors if error.rule in judged]
        for index, message in enumerate(conversation.messages):
            # The rules overlap: any on deeds catches any fault of a deed, and so with those on values.
            raised = {error.rule in _DEEDS for error in errors if error.message == index}
            faults = {fault["rule"] for fault in label["faults"] if fault["message"] == index}
            for rule in faults & judged:
                totals[rule] += 1
                hits[rule] += (rule in _DEEDS) in raised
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
    parser.add_argument("--rule", action="append", choices=RULES)
    parser.add_argument("--local-judge", action="store_true")
    parser.add_argument("--set", default="", help="only the sets whose name starts with this")
    options = parser.parse_args()
    verifier = Verifier(judge=Review(LocalJudge(Settings().local_judge), None) if options.local_judge else None)
    for name, labelled in public_sets(options.data) if options.data else own_sets():
        if name.startswith(options.set) and (counts := measure(labelled, set(options.rule or RULES), verifier)):
            print(f"{name:20}", "   ".join(f"{key} {hit}/{n} ({hit / n:.1%})" for key, (hit, n) in counts.items()))


if __name__ == "__main__":
    main()
