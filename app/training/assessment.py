"""Holding playlists and listeners out, fitting models without them, and scoring the models on them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from app.training.material import Material
from models.base import Model, Training
from models.evaluation.cases import choose_held_out
from models.evaluation.listeners import FOLDS, choose_listeners, group_rankings, listener_rows, rating_errors
from models.evaluation.playlists import Exam, evaluate_model, random_good_picks
from models.evaluation.report import Evaluation
from models.registry import MODELS

STARTER_PRACTICE = 280  # its playlists are simple, and the first run should be quick


@dataclass(frozen=True)
class Effort:
    playlists: int
    listeners: int
    rating_folds: int


QUICK = Effort(playlists=100, listeners=100, rating_folds=1)
THOROUGH = Effort(playlists=1000, listeners=400, rating_folds=FOLDS)


def suited(training: Training, material: Material) -> Training:
    return replace(training, practice_playlists=STARTER_PRACTICE) if material.starter else training


def assess(
    material: Material, names: list[str], effort: Effort, training: Training
) -> tuple[Evaluation, dict[str, Model]]:
    """Score the named models, which include `popular`. Also returns them as they were fitted."""
    whole, plays, progress = material.catalog.data, material.listeners.plays, training.progress
    playlists, listeners = choose_held_out(whole, effort.playlists), choose_listeners(plays, effort.listeners)
    if not len(playlists):
        return Evaluation(material.fingerprint), {}
    data = whole.without(np.union1d(playlists, listener_rows(whole, listeners)))
    models = {}
    for name in names:
        if not MODELS[name].model.lacks(data):
            progress(f"Fitting {name}", 0)
            models[name] = MODELS[name].model.fit(data, training)

    exam = Exam.set(whole, playlists)
    reports = {
        name: evaluate_model(model, models["popular"], exam, partial(progress, f"Scoring {name}"))
        for name, model in models.items()
    }
    errors = rating_errors(plays, whole, effort.rating_folds, partial(progress, "Scoring rating models"))
    default = next(iter(models))
    groups = group_rankings(plays, listeners, models[default], MODELS[default].calibrated) if errors else {}
    evaluation = Evaluation(
        material.fingerprint,
        len(playlists),
        len(exam.challenge),
        reports,
        random_good_picks(whole, exam),
        errors,
        groups,
    )
    return evaluation, models
