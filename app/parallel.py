"""Spreading independent pieces of work over the machine's cores."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")


def map_in_order(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """Like `map`, but in other processes, and with only a few outcomes waiting in memory at a time."""
    workers = min(os.cpu_count() or 1, 8)
    if len(pieces) <= 2:
        yield from map(work, pieces)
        return
    # Spawned, because database connections and OpenMP pools do not survive a fork.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        waiting: deque[Future[Outcome]] = deque()
        for piece in pieces:
            waiting.append(pool.submit(work, piece))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
