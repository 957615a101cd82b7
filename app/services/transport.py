"""What every client shares: bounded waits, checked replies, and plain words for the ways a service fails."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import msgspec
import requests
from urllib3.exceptions import ReadTimeoutError

from app.errors import SegueError
from app.settings import Settings

T = TypeVar("T")
R = TypeVar("R")

BRIEF_WAIT = 2  # seconds: a rate limit this short is waited out, once, and not reported
_THREADS = 6
_TIMEOUTS_PER_JOB = 6  # a job of many calls gets this many times the timeout of one


@dataclass(frozen=True)
class Service:
    """An outside service, as its errors present it."""

    code: str  # starts each error code
    name: str
    way_round: str  # ends each message: what the listener can do without the service

    def error(self, kind: str, cause: str, status: int = 503) -> SegueError:
        return SegueError(f"{self.code}_{kind}", f"{cause} {self.way_round}", status)

    def timeout(self) -> SegueError:
        return self.error("timeout", f"{self.name} took too long to answer. Try again in a moment.")

    def garbled(self) -> SegueError:
        return self.error("garbled", f"{self.name} sent an answer that Segue could not read. Try again in a moment.")

    def failed(self, status: int, headers: Mapping[str, str]) -> SegueError:
        """The error for an HTTP status that has no more particular meaning."""
        if status == 429:
            return self.busy(retry_after(headers))
        return self.error("failed", f"{self.name} answered with an error ({status}). Try again in a moment.")

    def busy(self, seconds: int | None) -> SegueError:
        return self.error("rate_limited", f"{self.name} asked Segue to slow down. Try again {when(seconds)}.")

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """Turns network failures into errors, dropping the originals: their text can quote a request's headers."""
        try:
            yield
        except requests.RequestException as failure:
            # requests calls it a ConnectionError when a reply stalls after its headers.
            stalled = any(isinstance(cause, ReadTimeoutError) for cause in failure.args)
            if stalled or isinstance(failure, requests.Timeout):
                raise self.timeout() from None
            if isinstance(failure, requests.JSONDecodeError):
                raise self.garbled() from None
            raise self.error("unreachable", f"Segue could not reach {self.name}. Try again in a moment.") from None

    def parse(self, reply: object, shape: type[T]) -> T:
        try:
            return msgspec.convert(reply, shape)
        except msgspec.ValidationError:
            raise self.garbled() from None

    def get(self, settings: Settings, url: str, query: Mapping[str, str], shape: type[T]) -> T:
        """The JSON at `url`, checked against `shape`."""
        with self.reaching():
            response = requests.get(url, query, timeout=settings.service_timeout)
            if waited_out(response.status_code, response.headers):
                response = requests.get(url, query, timeout=settings.service_timeout)
            if not response.ok:
                raise self.failed(response.status_code, response.headers)
            return self.parse(response.json(), shape)

    def in_parallel(self, settings: Settings, call: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
        """The results of `call`, in order. A failure, or running out of time, cancels the calls not yet made."""
        pool = ThreadPoolExecutor(_THREADS)
        try:
            yield from pool.map(call, inputs, timeout=settings.service_timeout * _TIMEOUTS_PER_JOB)
        except TimeoutError:
            raise self.timeout() from None
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def join(base: str, path: str = "") -> str:
    """`path` under `base`, whether or not the operator ended `base` with a slash."""
    return f"{base.rstrip('/')}/{path}"


def retry_after(headers: Mapping[str, str]) -> int | None:
    seconds = headers.get("Retry-After", "").strip()
    return int(seconds) if seconds.isdecimal() else None


def waited_out(status: int, headers: Mapping[str, str]) -> bool:
    """Sleeps through a brief rate limit, and says whether there was one."""
    seconds = retry_after(headers)
    if status != 429 or seconds is None or seconds > BRIEF_WAIT:
        return False
    time.sleep(seconds)
    return True


def when(seconds: int | None) -> str:
    """A wait in words, to follow "Try again"."""
    if seconds is None:
        return "later"
    if seconds <= 60:
        return "in a minute"
    if seconds <= 90 * 60:
        return f"in {math.ceil(seconds / 60)} minutes"
    return f"in {math.ceil(seconds / 3600)} hours"
