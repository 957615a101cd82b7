"""The application as a server starts it."""

import gc
import logging
from threading import Thread

from flask import Flask
from threadpoolctl import threadpool_limits

from app.intake.rows import Music
from app.recommending.continuing import continue_playlist, rows_of
from app.recommending.results import Wishes
from app.settings import Settings, load_settings
from app.training.first_run import needs_training, ready_engine
from app.web import create_app
from models.progress import silent


def ready_app(settings: Settings) -> Flask:
    """With the models that a result page uses, and their compiled code, loaded before the first visitor needs them."""
    app = create_app(settings)
    engine = app.extensions["segue"].engines.current()
    threadpool_limits(1)  # workers share the cores already
    hit = engine.catalog.named((engine.catalog.listings * engine.catalog.data.named).argmax())
    continue_playlist(Music(rows_of([hit])), Wishes(), engine, portrait=True)
    gc.freeze()  # collections then pass over all that is loaded, so they are short and leave its pages shared
    return app


def self_preparing_app() -> Flask:
    """Trains in the background if need be, since gunicorn ends a worker that is slow to start. Pages say so."""
    settings = load_settings()
    if not needs_training(settings):
        return ready_app(settings)
    logging.getLogger("gunicorn.error").info("Preparing the library")
    Thread(target=ready_engine, args=(settings, silent), daemon=True).start()
    return create_app(settings)
