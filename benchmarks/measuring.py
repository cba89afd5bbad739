"""Times whole processes."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

EARNED = [str(Path(sys.executable).with_name("earned"))]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    #: The peak of the largest single process.
    mib: float


def cost(command: list, *, repeats: int = 3, output: Path | None = None, **options) -> Cost:
    """The median of each measure. Exit code 1 means findings, and is no fault."""
    costs = []
    for _ in range(repeats):
        with Path(output or os.devnull).open("wb") as sink:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=sink, stderr=subprocess.DEVNULL, **options)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1) or (process.returncode and command[0] != EARNED[0]):
            raise SystemExit(f"{command} exited with {process.returncode}")
        costs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))
