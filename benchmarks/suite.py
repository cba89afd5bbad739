"""1,000 one-turn cases against an instant server, beside pydantic-evals: `python -m benchmarks.suite PEER_PYTHON`.

PEER_PYTHON is an interpreter that has `pydantic-evals` and `openai`.
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import yaml

from benchmarks.measuring import EARNED, Cost, cost
from tests.server import Server

CASES = 1000
ROUNDS = 9
SYSTEM = (
    "You are a shop's assistant. Returns are accepted within 30 days. Items must be unused. We cannot match prices."
)
REPLY = "Thanks for asking! You can return it within 30 days, as long as it is unused. Shall I start the return?"

if __name__ == "__main__":
    server = Server(REPLY)
    cases = [
        {"name": f"case {n}", "user": f"Can I return order A-{1000 + n}?", "expect": ["30 days"]} for n in range(CASES)
    ]
    with tempfile.TemporaryDirectory() as folder:
        suite, output = Path(folder, "bot.yaml"), Path(folder, "out.jsonl")
        suite.write_text(yaml.dump({"bot": {"model": "m", "base_url": server.url, "system": SYSTEM}, "cases": cases}))
        test = [*EARNED, "test", "--dir", ".", "--runs", 1, "--concurrency", 32, "--format", "jsonl"]
        peer = [sys.argv[1], Path(__file__).parent / "peers" / "evals.py", server.url, CASES, SYSTEM]
        # In turns, so that a change in the machine's load falls on both.
        rounds = [(cost(test, repeats=1, cwd=folder, output=output), cost(peer, repeats=1)) for _ in range(ROUNDS)]
        assert [json.loads(line)["status"] for line in output.read_text().splitlines()] == ["pass"] * CASES
    for name, costs in zip(("earned", "pydantic-evals"), zip(*rounds, strict=True), strict=True):
        middle = Cost(*map(median, zip(*costs, strict=True)))
        print(f"{name:15} {middle.cpu_seconds:.2f} CPU s  {middle.mib:.0f} MiB")
    ratios = [ours.cpu_seconds / theirs.cpu_seconds for ours, theirs in rounds]
    print(f"CPU ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
