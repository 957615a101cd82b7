"""Spreading independent pieces of work over the machine's cores, or over a Dask cluster."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import Any, Protocol, TypeVar

from threadpoolctl import threadpool_limits

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

WORKERS = min(os.cpu_count() or 1, 6)
CLUSTER_WAIT_SECONDS = 15
CLUSTER_HELP = (
    "a Dask scheduler, such as tcp://host:8786, whose workers share this machine's files (default: its cores)"
)


class WorkerError(OSError):
    """The work could not be handed out, or a worker died. The message says what to do."""


class Spread(Protocol):
    """`map` on other processes. Outcomes come in order, and only a few wait in memory at a time."""

    def __call__(self, work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]: ...


def map_on_threads(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """For work that spends its time in long NumPy calls or compiled loops."""
    with threadpool_limits(1), ThreadPoolExecutor(WORKERS) as pool:
        yield from pool.map(work, pieces)


def map_on_processes(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """The `Spread` over this machine's cores."""
    if len(pieces) <= 1:
        yield from map(work, pieces)
        return
    # Spawned, because database connections and OpenMP pools do not survive a fork.
    with ProcessPoolExecutor(min(WORKERS, len(pieces)), multiprocessing.get_context("spawn"), _end_with_parent) as pool:
        try:
            yield from _in_order(pool.submit, WORKERS, work, pieces)
        except (BrokenExecutor, MemoryError) as error:
            advice = "The usual cause is too little memory. Free some, and run the command again."
            raise WorkerError(f"A worker process was killed or crashed. {advice}") from error


@contextmanager
def workers_at(cluster: str | None) -> Iterator[Spread]:
    """The workers of the Dask scheduler at the address `cluster`, or without one, this machine's cores."""
    if cluster is None:
        yield map_on_processes
        return
    try:
        from distributed import Client  # optional, and slow to import
    except ImportError as error:
        advice = "Install Segue with its `cluster` extra: run `pip install '.[cluster]'` in its folder."
        raise WorkerError(f"--cluster needs Dask. {advice}") from error
    try:
        client = Client(cluster, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"No Dask scheduler answers at {cluster}. Check the address, and that it runs.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
        except TimeoutError as error:
            raise WorkerError(f"The cluster has no workers. Start some with `dask worker {cluster}`.") from error
        yield partial(_map_on_cluster, client)


def _map_on_cluster(client: Any, work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        # The scheduler hands the pieces of a worker that dies to the others.
        yield from _in_order(partial(client.submit, pure=False), sum(client.nthreads().values()), work, pieces)
    except KilledWorker as error:
        raise WorkerError("One piece of work kept ending the cluster's workers. Give them more memory.") from error
    except (CancelledError, CommClosedError) as error:
        raise WorkerError("The connection to the Dask scheduler was lost. Run the command again.") from error


def _in_order(
    submit: Callable[..., Any], workers: int, work: Callable[[Piece], Outcome], pieces: Sequence[Piece]
) -> Iterator[Outcome]:
    waiting: deque[Any] = deque()
    for piece in pieces:
        waiting.append(submit(partial(work, piece)))  # bound, or Dask would search the piece for tasks of its own
        if len(waiting) > 2 * workers:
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
