"""Timing calls and commands, and running a server to time."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import psutil
import requests

T = TypeVar("T")


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the peak, summed over the command's processes

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


def milliseconds(call: Callable[[T], object], inputs: Iterable[T], percentile: int = 50) -> float:
    times = []
    for each in inputs:
        started = time.perf_counter()
        call(each)
        times.append(time.perf_counter() - started)
    return 1000 * float(np.percentile(times, percentile))


def run_segue(home: Path, command: str, *arguments: object) -> Cost:
    started, peak = time.perf_counter(), 0
    process = _start(home, command, *arguments)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"segue {command} failed.")
    return Cost(time.perf_counter() - started, peak / 2**30)


@contextmanager
def server(home: Path, workers: int = 2) -> Iterator[tuple[str, psutil.Process]]:
    """Yields its address and its process, once it has given its first recommendation."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, process = f"http://127.0.0.1:{port}", _start(home, "serve", "--port", port, "--workers", workers)
    try:
        while process.poll() is None:
            with suppress(requests.ConnectionError):
                requests.post(f"{url}/api/v1/recommendations", json={"title": "party"}, timeout=60).raise_for_status()
                break
            time.sleep(0.05)
        yield url, process
    finally:
        process.terminate()
        process.wait()


def private_megabytes(process: psutil.Process) -> list[int]:
    """Each worker's own memory, without the bundle's files, which all of them share."""
    maps = (worker.memory_maps() for worker in process.children())
    return [sum(part.private_dirty for part in parts if "bundles" not in part.path) >> 20 for parts in maps]


def _start(home: Path, command: str, *arguments: object) -> psutil.Popen:
    environment = os.environ | {"SEGUE_HOME": str(home), "SEGUE_RATE_LIMIT": "off"}
    line = [sys.executable, "-m", f"scripts.{command}", *map(str, arguments)]
    return psutil.Popen(
        line, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL if command == "serve" else None
    )
