"""Asking a publisher's or a mirror's server what it has."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit

import requests
from urllib3.exceptions import HTTPError

from app.errors import SegueError

TIMEOUT_SECONDS = 60
CONNECTION_LOST = "connection_lost"
_DIGEST_LENGTHS = {"sha256": 64, "md5": 32}
_ABSENT = (403, 404, 410)  # object stores answer 403 for a file that is not there


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    digest: str


@dataclass(frozen=True)
class RemoteFile:
    url: str
    size: int | None
    version: str  # changes when the file does; empty if the server does not say
    checksum: Checksum | None

    @property
    def name(self) -> str:
        return name_in(self.url)


def name_in(url: str) -> str:
    return unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]


@contextmanager
def get(url: str, start: int = 0) -> Iterator[requests.Response | None]:
    """The reply with its body still unread, or None if there is no such file. A server may ignore `start`."""
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            if not reply.ok and reply.status_code not in _ABSENT:
                raise SegueError(
                    "server_error", f"{url} answered with an error ({reply.status_code}). Try again later."
                )
            yield reply if reply.ok else None
    except (requests.RequestException, HTTPError) as error:
        advice = "Run the command again to go on from where it stopped, or name a mirror with --from."
        raise SegueError(CONNECTION_LOST, f"The connection to {url} failed. {advice}") from error


def text_at(url: str) -> str | None:
    with get(url) as reply:
        return reply.content.decode(errors="replace") if reply else None


def links_at(folder: str) -> list[str]:
    """The addresses in a folder's listing that lie within it. The visible names are cut short, so only links count."""
    links = (urljoin(folder, link) for link in re.findall(r"""href=["']([^"'?#]+)""", text_at(folder) or "", re.I))
    return [link for link in dict.fromkeys(links) if link.startswith(folder)]


def look_at(url: str) -> RemoteFile | None:
    """The file at `url`, with the checksum that lies beside it, if any."""
    with get(url) as reply:
        if reply is None:
            return None
        length, version = (
            reply.headers.get("Content-Length", ""),
            reply.headers.get("ETag") or reply.headers.get("Last-Modified", ""),
        )
    return RemoteFile(url, int(length) if length.isdecimal() else None, version, _checksum_beside(url))


def _checksum_beside(url: str) -> Checksum | None:
    for algorithm, length in _DIGEST_LENGTHS.items():
        if found := re.match(rf"\s*([0-9a-f]{{{length}}})\b", (text_at(f"{url}.{algorithm}") or "").lower()):
            return Checksum(algorithm, found[1])
    return None
