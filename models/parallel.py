"""Spreading independent pieces of work over the machine's cores."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from threading import Thread
from typing import TypeVar

from threadpoolctl import threadpool_limits

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

WORKERS = min(os.cpu_count() or 1, 6)


def map_on_threads(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """For work that spends its time in long NumPy calls or compiled loops."""
    with threadpool_limits(1), ThreadPoolExecutor(WORKERS) as pool:
        yield from pool.map(work, pieces)


def map_on_processes(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """Outcomes come in order, and only a few wait in memory at a time."""
    if len(pieces) <= 1:
        yield from map(work, pieces)
        return
    # Spawned, because database connections and OpenMP pools do not survive a fork.
    with ProcessPoolExecutor(min(WORKERS, len(pieces)), multiprocessing.get_context("spawn"), _end_with_parent) as pool:
        waiting: deque[Future[Outcome]] = deque()
        for piece in pieces:
            waiting.append(pool.submit(work, piece))
            if len(waiting) > 2 * WORKERS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever after their parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()
