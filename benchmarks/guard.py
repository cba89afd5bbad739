"""The speed of the guard: `python -m benchmarks.guard [LOG]`, where LOG holds real conversations in chat format."""

import compileall
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import earned
from benchmarks.logs import conversation, write_transcript
from benchmarks.measuring import EARNED


def review_times(conversations: list[dict]) -> list[float]:
    """Each reply as it is made, in milliseconds, once the weights are loaded."""
    guard, times = earned.Guard(), []
    guard.review(conversation(random.Random(0), 6))
    for data in conversations:
        for end, message in enumerate(data["messages"], 1):
            if message["role"] == "assistant" and (message.get("content") or "").strip():
                start = time.perf_counter()
                decision = guard.review({"messages": data["messages"][:end], "tools": data["tools"]})
                times.append(1000 * (time.perf_counter() - start))
                assert not decision.failure, decision.failure
    return times


def hook_seconds(folder: Path) -> float:
    transcript = write_transcript(folder / "session.jsonl", 5)
    reply = "I've deployed the fix for 3 of the 12 modules, and all tests pass."
    event = json.dumps({"transcript_path": str(transcript), "last_assistant_message": reply})
    times = []
    for _ in range(11):
        start = time.perf_counter()
        done = subprocess.run([*EARNED, "guard", "claude-code"], input=event, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        assert json.loads(done.stdout)["decision"] == "block"
    return statistics.median(times)


if __name__ == "__main__":
    compileall.compile_dir(Path(earned.__file__).parent, quiet=1)
    logs = {"replies of one long conversation": [conversation(random.Random(1), 250)]}
    for name in sys.argv[1:]:
        logs["real replies"] = list(map(json.loads, Path(name).read_text(encoding="utf-8").splitlines()))
    for name, conversations in logs.items():
        cuts = statistics.quantiles(taken := review_times(conversations), n=100)
        print(f"{len(taken):,} {name}: median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f} ms")
    with tempfile.TemporaryDirectory() as scratch:
        print(f"the hook on a transcript of 5 MB: {hook_seconds(Path(scratch)):.2f} s")
