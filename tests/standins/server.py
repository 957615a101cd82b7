"""The server under every stand-in, and the faults that it can be told to have."""

import json
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Self
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # without the query or a final slash
    query: dict[str, str]
    headers: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class Reply:
    body: object = b""  # bytes are sent as they are, anything else as JSON
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


_FAULTS = {
    "timeout": Reply(),
    "disconnect": Reply(),
    "stall": Reply({"cut": "short"}),
    "garbled": Reply(b"<html>Sign in to this network</html>"),
    "wrong_shape": Reply(["unexpected"]),
    "server_error": Reply(b"Bad gateway", 502),
    "rate_limit": Reply({"error": {"status": 429, "message": "Too many requests"}}, 429, {"Retry-After": "30"}),
    "quota": Reply({"error": {"status": 429, "reason": "QUOTA_EXCEEDED"}}, 429, {"Retry-After": "82800"}),
}


@dataclass
class _Fault:
    kind: str | Reply
    reply: Reply
    pattern: str
    nth: int | None
    takes_effect: bool
    seen: int = 0

    def strikes(self, request: Request) -> bool:
        if not re.search(self.pattern, f"{request.method} {request.path}"):
            return False
        self.seen += 1
        return self.nth in (None, self.seen)


class StandIn:
    """A context manager that serves `answer` at `url`, on 127.0.0.1 and a free port."""

    def __init__(self):
        self.requests: list[Request] = []
        self._faults: list[_Fault] = []
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request: Request) -> Reply:
        raise NotImplementedError

    def fail(self, kind: str | Reply, on: str = "", *, nth: int | None = None, takes_effect: bool = False) -> None:
        """Spoils the requests whose "METHOD /path" matches the regex `on`: all of them, or only the `nth` from now.

        `kind` is a `Reply` to send, or one of: timeout (no answer), stall (headers, then nothing), disconnect,
        garbled (HTML under 200), wrong_shape, server_error (502), rate_limit (30 seconds), quota (23 hours).
        With `takes_effect` the request is carried out first, and only its answer is lost.
        """
        self._faults.append(_Fault(kind, _FAULTS[kind] if isinstance(kind, str) else kind, on, nth, takes_effect))

    def recover(self) -> None:
        self._faults.clear()

    def calls(self, on: str = "") -> list[Request]:
        """The requests so far whose "METHOD /path" matches the regex `on`."""
        return [request for request in self.requests if re.search(on, f"{request.method} {request.path}")]

    def _serve(self, request: Request, handler: "_Handler") -> None:
        with self._lock:
            self.requests.append(request)
            striking = [fault for fault in self._faults if fault.strikes(request)]
            fault = striking[0] if striking else None
            if fault and fault.takes_effect:
                self.answer(request)
            kind, reply = (fault.kind, fault.reply) if fault else (None, self.answer(request))
        if kind not in ("timeout", "disconnect"):
            handler.send(reply, with_body=kind != "stall")
        if kind in ("timeout", "stall"):
            self._stopped.wait()


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128
    stand_in: StandIn


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, url.path.rstrip("/"), dict(parse_qsl(url.query)), self.headers, body)
        with suppress(ConnectionError):  # the client gave up
            self.server.stand_in._serve(request, self)

    do_POST = do_GET

    def send(self, reply: Reply, with_body: bool) -> None:
        raw = isinstance(reply.body, bytes)
        body = reply.body if raw else json.dumps(reply.body).encode()
        headers = {"Content-Type": "text/plain" if raw else "application/json", "Content-Length": str(len(body))}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if with_body:
            self.wfile.write(body)

    def log_message(self, *_):
        pass
