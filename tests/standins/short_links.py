"""A stand-in for the hosts that redirect Spotify's short links."""

from typing import Self
from unittest.mock import patch
from urllib.parse import urlsplit

from requests.adapters import HTTPAdapter

from .server import Reply, Request, StandIn


class ShortLinkStandIn(StandIn):
    """No setting points at these hosts, so while this is open, `requests` in this process is diverted to it.

    Whatever is meant for a host other than 127.0.0.1 arrives here instead, with the path "/HOST/PATH".
    """

    def __init__(self):
        super().__init__()
        self._targets: dict[str, str] = {}

    def __enter__(self) -> Self:
        send = HTTPAdapter.send

        def divert(adapter, request, **options):
            if urlsplit(request.url).hostname != "127.0.0.1":
                request = request.copy()
                request.url = self.url + _path(request.url)
            return send(adapter, request, **options | {"proxies": {}})

        self._diversion = patch.object(HTTPAdapter, "send", divert)
        self._diversion.start()
        return super().__enter__()

    def __exit__(self, *_):
        self._diversion.stop()
        super().__exit__()

    def redirect(self, *stops: str) -> None:
        """Makes each address redirect to the one after it."""
        self._targets.update(zip(map(_path, stops[:-1]), stops[1:], strict=True))

    def answer(self, request: Request) -> Reply:
        if request.path not in self._targets:
            return Reply(status=404)
        return Reply(status=307, headers={"Location": self._targets[request.path]})


def _path(url: str) -> str:
    link = urlsplit(url)
    return f"/{link.netloc}{link.path}".rstrip("/")
