"""Where the checking is done: in this process, in several, or on a Ray cluster. All keep the order of the log."""

from __future__ import annotations

import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

from earned.audit.checking import Checked, Checker, Plan, checker
from earned.caching import collect_garbage_seldom
from earned.errors import EarnedError, InputError, missing_extra
from earned.formats.records import Entry, Record
from earned.judges import LOCAL
from earned.workers import in_threads

Result = Checked | InputError
Engine = Callable[[Plan, Iterable[Entry]], Iterator[Result]]

_BATCH_ENTRIES = 200
_BATCH_CHARACTERS = 400_000
_CALLS_AT_ONCE = 8
# So much of a log is in Ray's object store at a time.
_RAY_WINDOW = 1024

# A worker keeps its judges until it ends.
_kept = ExitStack()
_own_plan: list[bytes] = []


def in_this_process(plan: Plan, entries: Iterable[Entry]) -> Iterator[Result]:
    with checker(plan) as own:
        singly = ([entry] for entry in entries)
        waits = set(plan.judges) - {LOCAL}
        results = in_threads(own.check, singly, _CALLS_AT_ONCE, 4 * _CALLS_AT_ONCE) if waits else map(own.check, singly)
        yield from chain.from_iterable(results)


def in_processes(jobs: int, plan: Plan, entries: Iterable[Entry]) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (pickle.dumps(plan),))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for batch in _batches(plan, entries):
            pending.append(pool.submit(_check_in_worker, batch))
            while len(pending) > 4 * jobs or (pending and pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise EarnedError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
    finally:
        pool.shutdown(wait=not pending, cancel_futures=True)


def _start_worker(plan: bytes) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(2)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    collect_garbage_seldom()
    _own_plan.append(plan)


@lru_cache(maxsize=1)
def _checker_for(plan: bytes) -> Checker:
    return _kept.enter_context(checker(pickle.loads(plan)))


def _check_in_worker(batch: list[Entry]) -> list[Result]:
    return _checker_for(_own_plan[0]).check(batch)


def _batches(plan: Plan, entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    # A judge takes far longer than the rules, so the work is shared out more finely.
    most = 4 if plan.judges else _BATCH_ENTRIES
    for entry in entries:
        batch.append(entry)
        size += len(entry.text) if isinstance(entry, Record) and entry.text else 10_000
        if len(batch) >= most or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def on_ray(jobs: int | None, plan: Plan, entries: Iterable[Entry]) -> Iterator[Result]:
    """On the cluster at $RAY_ADDRESS, or else on one that lasts for this run."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray.data
    except ImportError as error:
        raise missing_extra("--engine ray", "ray") from error

    with ExitStack() as stack:
        if not ray.is_initialized():
            own: dict[str, Any] = {
                "address": "local",
                "num_cpus": jobs,
                "include_dashboard": False,
                "_node_ip_address": "127.0.0.1",
            }
            ray.init(logging_level="ERROR", log_to_driver=False, **({} if os.environ.get("RAY_ADDRESS") else own))
            stack.callback(ray.shutdown)
        _quieten(ray.data.DataContext.get_current())
        work = partial(_check_on_ray, ray.put(pickle.dumps(plan)))
        batches = enumerate(map(pickle.dumps, _batches(plan, entries)))
        while window := [{"place": place, "batch": batch} for place, batch in islice(batches, _RAY_WINDOW)]:
            rows = ray.data.from_items(window, override_num_blocks=len(window)).map(work).take_all()
            for row in sorted(rows, key=lambda row: row["place"]):
                results = pickle.loads(row["results"])
                if isinstance(results, EarnedError):
                    raise results
                yield from results


def _quieten(context: Any) -> None:
    import logging

    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)


def _check_on_ray(plan: Any, row: dict[str, Any]) -> dict[str, Any]:
    import ray

    results: list[Result] | EarnedError
    try:
        results = _checker_for(ray.get(plan)).check(pickle.loads(row["batch"]))
    except EarnedError as error:
        results = error
    return {"place": row["place"], "results": pickle.dumps(results)}


def choose_engine(name: str, jobs: int | None) -> Engine:
    if name == "ray":
        return partial(on_ray, jobs)
    return partial(in_processes, jobs) if jobs and jobs > 1 else in_this_process
