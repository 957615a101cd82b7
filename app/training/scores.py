"""The thorough evaluation. It is kept beside the bundles, since a bundle never changes."""

from contextlib import suppress
from pathlib import Path

import msgspec

from app.engine import Engine
from app.settings import Settings
from models.evaluation.report import Evaluation


def save_evaluation(settings: Settings, evaluation: Evaluation) -> None:
    settings.bundles.mkdir(parents=True, exist_ok=True)
    pending = _path(settings).with_suffix(".new")
    pending.write_bytes(msgspec.json.encode(evaluation))
    pending.replace(_path(settings))


def best_evaluation(settings: Settings, engine: Engine) -> Evaluation:
    """The thorough one if it covers the engine's library and models, or else the short one from training."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        saved = msgspec.json.decode(_path(settings).read_bytes(), type=Evaluation)
        if saved.library == engine.manifest.library and saved.models.keys() >= engine.evaluation.models.keys():
            return saved
    return engine.evaluation


def _path(settings: Settings) -> Path:
    return settings.bundles / "evaluation.json"
