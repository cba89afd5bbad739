"""1,000 one-turn cases against an instant server, beside pydantic-evals: `python -m benchmarks.suite PEER_PYTHON`.

PEER_PYTHON is an interpreter that has `pydantic-evals` and `openai`.
"""

import json
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks.measuring import EARNED, cost
from tests.server import Server

CASES = 1000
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
        ours = cost(
            [*EARNED, "test", "--dir", ".", "--runs", 1, "--concurrency", 32, "--format", "jsonl"],
            cwd=folder,
            output=output,
        )
        assert [json.loads(line)["status"] for line in output.read_text().splitlines()] == ["pass"] * CASES
        theirs = cost([sys.argv[1], Path(__file__).parent / "peers" / "evals.py", server.url, CASES, SYSTEM])
    for name, measured in (("earned", ours), ("pydantic-evals", theirs)):
        print(f"{name:15} {measured.cpu_seconds:.2f} CPU s  {measured.mib:.0f} MiB")
    print(f"CPU ratio {ours.cpu_seconds / theirs.cpu_seconds:.2f}")
