"""Using every core. NumPy, SciPy, torch and onnxruntime release the interpreter lock while they compute."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_AT_ONCE = 4  # each holds its own arrays, and past a few the interpreter lock is the limit


def thread_count() -> int:
    setting = os.environ.get("OMP_NUM_THREADS", "")
    if setting.isdecimal() and int(setting):
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def shared_pool() -> ThreadPoolExecutor:
    """A thread for each core, however many callers there are. A forked process gets threads of its own."""
    return _pool(os.getpid(), thread_count())


def rest_idle_threads() -> None:
    """Idle OpenBLAS threads spin, on cores that the encoder needs. Call this before NumPy is imported;
    child processes inherit it."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def collect_seldom() -> None:
    """For a process that runs one analysis. Looking for cycles stops all threads, for a tenth of a short run."""
    gc.set_threshold(50_000)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Items are drawn in the calling thread, and only just before their turn."""
    threads, remaining = min(thread_count(), MOST_AT_ONCE), iter(items)
    first = list(islice(remaining, 2))
    if len(first) < 2:  # most often, the caller is one of several threads already
        yield from map(work, first)
        return
    remaining = chain(iter(first), remaining)
    del first  # an item may be large, and a list's iterator lets go of it at its end
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in remaining:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        for future in running:
            yield future.result()
