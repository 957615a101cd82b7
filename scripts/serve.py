"""Run the site with gunicorn. If there is nothing to serve yet, the starter library is built first."""

import os
import socket
import sys
from argparse import ArgumentParser, Namespace
from wsgiref.types import WSGIApplication

from gunicorn.app.base import Application

from app.errors import SegueError
from app.settings import load_settings
from app.training.first_run import needs_training, ready_engine
from app.web import ROOT
from app.web.serving import ready_app
from scripts.console import shown_progress, tell, whole_number
from scripts.main import run_as_module


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones on your network in")
    parser.add_argument("--port", type=whole_number(1, 65535), default=8000)
    parser.add_argument("--workers", type=whole_number(1, 64), default=2)


def run(options: Namespace) -> None:
    settings = load_settings()
    address = f"[{options.host}]:{options.port}" if ":" in options.host else f"{options.host}:{options.port}"
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        socket.create_server((options.host, options.port), family=family).close()
    except OSError as error:
        raise SegueError(
            "cannot_listen", f"Cannot listen on {address}: {error}. Try another --port or --host."
        ) from error
    if needs_training(settings):
        with shown_progress() as progress:
            ready_engine(settings, progress)
        # Start afresh, because training has started thread pools that would not survive gunicorn's fork.
        os.execv(sys.executable, sys.orig_argv)
    os.environ["OMP_NUM_THREADS"] = "1"
    app = ready_app(settings)
    tell([f"Segue is at http://{address}"])
    _Gunicorn(app, address, options.workers).run()


class _Gunicorn(Application):
    """The workers are forked from a loaded application, so they start at once and share its memory."""

    def __init__(self, app: WSGIApplication, address: str, workers: int) -> None:
        self._app, self._options = app, {"bind": address, "workers": workers}
        super().__init__()

    def load_config(self) -> None:
        self.load_config_from_file(str(ROOT / "gunicorn.conf.py"))
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self._app


if __name__ == "__main__":
    run_as_module("serve")
