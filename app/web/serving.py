"""The application as a server's worker starts it."""

import logging
from contextlib import suppress
from threading import Thread

from flask import Flask
from threadpoolctl import threadpool_limits

from app.engine import Engine
from app.errors import SegueError
from app.intake.rows import Music
from app.recommending.continuing import continue_playlist, rows_of
from app.recommending.results import Wishes
from app.settings import load_settings
from app.training.first_run import needs_training, ready_engine
from app.web import create_app
from models.progress import silent


def worker_app() -> Flask:
    settings = load_settings()
    app = create_app(settings)
    threadpool_limits(1)  # workers share the cores already
    if needs_training(settings):
        # In the background, since gunicorn ends a worker that takes long to start. Pages say so meanwhile.
        logging.getLogger("gunicorn.error").info("Preparing the library")
        Thread(target=ready_engine, args=(settings, silent), daemon=True).start()
    else:
        with suppress(SegueError):  # requests will report it
            _warm_up(app.extensions["segue"].engines.current())
    return app


def _warm_up(engine: Engine) -> None:
    """Load the default model and its compiled code before the first visitor needs them."""
    hit = engine.catalog.named((engine.catalog.listings * engine.catalog.data.named).argmax())
    continue_playlist(Music(rows_of([hit])), Wishes(), engine)
