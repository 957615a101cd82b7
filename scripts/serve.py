"""Run the site with gunicorn. If there is nothing to serve yet, the starter library is built first."""

import os
import socket
import sys
from argparse import ArgumentParser, Namespace

from app.errors import SegueError
from app.settings import load_settings
from app.training.first_run import ready_engine
from app.web import ROOT, create_app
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
    create_app(settings)  # so that a wrong setting is one message here, and not a traceback from each worker
    with shown_progress() as progress:
        ready_engine(settings, progress)
    tell([f"Segue is at http://{address}"])
    # A new process, because training may have started thread pools that would not survive gunicorn's fork.
    gunicorn = ["-m", "gunicorn", "--bind", address, "--workers", str(options.workers), "--pythonpath", str(ROOT)]
    gunicorn += ["--config", str(ROOT / "gunicorn.conf.py")]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    os.execve(sys.executable, [sys.executable, "-P", *gunicorn, "wsgi:app"], environment)


if __name__ == "__main__":
    run_as_module("serve")
