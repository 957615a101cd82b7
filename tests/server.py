"""Segue in processes of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.conftest import environment_of

ROOT = Path(__file__).parents[1]


def start(settings, *arguments, **options):
    """Run Python with these arguments, as the leader of a process group."""
    environment = os.environ | environment_of(settings)
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)], cwd=ROOT, env=environment, start_new_session=True, **options
    )


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def serving(settings, workers=1, plain_gunicorn=False):
    """Yields the address and the process of a server that is ready."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    plain = ("gunicorn", "--bind", f"127.0.0.1:{port}", "wsgi:app")
    process = start(
        settings, "-m", *(plain if plain_gunicorn else ("scripts.serve", "--port", port, "--workers", workers))
    )
    try:
        for _ in range(1800):
            assert process.poll() is None, "The server stopped."
            with suppress(requests.ConnectionError):
                if requests.get(f"{url}/healthz", timeout=120).ok:
                    break
            time.sleep(0.1)
        yield url, process
    finally:
        kill(process)


class Session(requests.Session):
    """A visitor over real HTTP, who posts forms with their CSRF token."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.token = (
            self.get(f"{url}/party", timeout=60)
            .text.partition('name="csrf_token"')[2]
            .split('value="')[1]
            .split('"')[0]
        )

    def send_form(self, path, **fields):
        return self.post(self.url + path, {"csrf_token": self.token, **fields}, allow_redirects=False, timeout=60)
