"""The speed of `earned check`: `python -m benchmarks.check [MEASURE...] [--log LOG --peer PYTHON]`.

LOG holds real conversations in chat format, and PYTHON is an interpreter that has `toolreceipt`.
"""

import argparse
import compileall
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import earned
from benchmarks.logs import write_log, write_transcript
from benchmarks.measuring import EARNED, cost

CHECK = [*EARNED, "check", "--allow-unchecked", "--format", "jsonl"]


def peer(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    if not (options.log and options.peer):
        yield "skipped: it needs --log and --peer"
        return
    commands = [*CHECK, options.log], [options.peer, Path(__file__).parent / "peers" / "receipts.py", options.log]
    # In turns, so that both meet the same load.
    rounds = [[cost(command, repeats=1).seconds for command in commands] for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield f"earned {ours:.2f} s, toolreceipt {theirs:.2f} s: {theirs / ours:.1f} times as fast"


def start(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    yield f"earned --help: {cost([*EARNED, '--help'], repeats=11).seconds:.2f} s"


def scaling(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    def seconds(conversations: int, turns: int) -> float:
        return cost([*CHECK, write_log(folder / "log.jsonl", conversations, turns)]).cpu_seconds

    yield f"20,000 conversations against 2,000: {seconds(20_000, 1) / seconds(2000, 1):.1f} times the time"
    yield f"10,000 turns in one conversation against 1,000: {seconds(1, 10_000) / seconds(1, 1000):.1f} times the time"


def reply(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    chance = random.Random(1)
    words = "the refund has been sent and I cancelled order A-1001 for Corvin Talvik in 5 days at $12".split()
    kinds = {
        "English with no punctuation": lambda size: " ".join(chance.choices(words, k=10 * size)),
        "Chinese claims": lambda size: "".join(f"已为您退款{number}.5元，" for number in range(size)),
    }
    for kind, text_of in kinds.items():
        times = []
        for size in (10, 400, 4000):
            began = time.process_time()
            earned.check([{"role": "user", "content": "Refund it"}, {"role": "assistant", "content": text_of(size)}])
            times.append(time.process_time() - began)
        yield f"{kind}, ten times as long: {times[2] / times[1]:.1f} times the time"


def large(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    spent = cost([*CHECK, write_log(folder / "log.jsonl", 100_000)], repeats=1)
    yield f"100,000 conversations: {spent.seconds:.0f} s, {spent.mib:.0f} MiB"


def transcript(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    small, big = (cost([*CHECK, write_transcript(folder / "log.jsonl", size)], repeats=1) for size in (5, 50))
    growth = big.cpu_seconds / small.cpu_seconds
    yield f"50 MB of Claude Code: {big.seconds:.0f} s, {big.mib:.0f} MiB, {growth:.1f} times the time of 5 MB"


def jobs(folder: Path, options: argparse.Namespace) -> Iterator[str]:
    log = write_log(folder / "log.jsonl", 20_000)
    rounds = [
        [cost([*CHECK, log, "--jobs", count], repeats=1, output=folder / f"{count}.out").seconds for count in (1, 2)]
        for _ in range(5)
    ]
    assert (folder / "1.out").read_bytes() == (folder / "2.out").read_bytes(), "two jobs gave other output than one"
    gains = sorted(one / two for one, two in rounds)
    yield f"two jobs are {gains[2]:.2f} times as fast as one ({gains[0]:.2f} to {gains[-1]:.2f}), with the same output"


MEASURES = {measure.__name__: measure for measure in (peer, start, scaling, reply, large, transcript, jobs)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--log", type=Path)
    parser.add_argument("--peer")
    given = parser.parse_args()
    # As pip does for an installed package, the peer included.
    compileall.compile_dir(Path(earned.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for chosen in given.measures or MEASURES:
            for line in MEASURES[chosen](Path(scratch), given):
                print(f"{chosen}: {line}", flush=True)
