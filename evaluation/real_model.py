"""Runs the examples against a real model: `python -m evaluation.real_model suite|study BASE_URL`.

docs/development.md says how to start a server. The exit code is that of the last command.
"""

import argparse
import json
import re
import sys
from contextlib import chdir
from pathlib import Path

from earned.cli import earned, run
from earned.cli.common import DATA


def suite(model: dict) -> int:
    keys = "".join(f"  {key}: {json.dumps(value)}\n" for key, value in {**model, "max_steps": 5}.items())
    text = re.sub(
        r"(?m)^  python: .*\n  name: .*\n", lambda _: keys, (DATA / "basecamp.yaml").read_text(encoding="utf-8")
    )
    Path("evals").mkdir(exist_ok=True)
    Path("evals/basecamp.yaml").write_text(text, encoding="utf-8")
    common = ["test", "--runs", "3", "--concurrency", "1"]
    run(earned, common)
    return run(earned, [*common, "--category", "meetings", "--padding-pct", "0,25,50"])


def study(model: dict) -> int:
    # At temperature 0 a small model may repeat itself until it is cut off, and such a reply cannot be scored.
    model = {**model, "parameters": {"repeat_penalty": 1.15, "repeat_last_n": 128}}
    Path("study.yaml").write_text(json.dumps({"policy": "demo", "seed": 1, "questions": 70, "models": [model]}))
    return run(earned, ["bench", "run", "study.yaml", "--out", "study", "--concurrency", "1"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["suite", "study"])
    parser.add_argument("base_url")
    parser.add_argument("--model", default="SmolLM2-360M-Instruct")
    parser.add_argument("--out", type=Path, default=Path(".earned/real-model"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with chdir(options.out):
        settings = {"model": options.model, "base_url": options.base_url, "timeout": 900, "max_tokens": 300}
        sys.exit({"suite": suite, "study": study}[options.what](settings))
