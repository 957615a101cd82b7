"""Holding playlists and listeners out, fitting models without them, and scoring the models on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.errors import SegueError
from app.training.material import Material
from models import store
from models.base import Model, Training
from models.dataset import Dataset
from models.evaluation.cases import Case, choose_held_out
from models.evaluation.listeners import FOLDS, choose_listeners, group_rankings, listener_rows, rating_errors
from models.evaluation.moods import mood_playlists, mood_scores
from models.evaluation.playlists import Answer, Exam, answer_cases, evaluate_model, mark, random_good_picks
from models.evaluation.report import Evaluation, ModelReport
from models.parallel import Spread
from models.progress import Progress
from models.registry import MODELS

STARTER_PRACTICE = 1150  # its playlists are simple, and the first run should be quick
CASES_AT_ONCE = 100


@dataclass(frozen=True)
class Effort:
    playlists: int
    listeners: int
    rating_folds: int
    moods: Sequence[str] = ()  # words in the titles of playlists for the mood test


QUICK = Effort(playlists=100, listeners=100, rating_folds=1)
THOROUGH = Effort(playlists=1000, listeners=400, rating_folds=FOLDS)


@dataclass(frozen=True)
class Helpers:
    """Other processes that answer the queries."""

    spread: Spread
    folder: Path  # one that they all see, where they will find the fitted models


def suited(training: Training, material: Material) -> Training:
    return replace(training, practice_queries=STARTER_PRACTICE) if material.starter else training


def assess(
    material: Material, names: list[str], effort: Effort, training: Training, helpers: Helpers | None = None
) -> tuple[Evaluation, dict[str, Model]]:
    """Score the named models, which include `popular`. Also returns them as they were fitted."""
    whole, plays, progress = material.catalog.data, material.listeners.plays, training.progress
    playlists, listeners = choose_held_out(whole, effort.playlists), choose_listeners(plays, effort.listeners)
    if not len(playlists):
        return Evaluation(material.fingerprint), {}
    moods = mood_playlists(whole, effort.moods)
    for mood, rows in moods.items():
        if not len(rows):
            raise SegueError("no_such_mood", f"No playlist of five or more tracks has “{mood}” in its title.")
    data = whole.without(np.concatenate([playlists, listener_rows(whole, listeners), *moods.values()]))
    models = {}
    for name in names:
        if not MODELS[name].model.lacks(data):
            progress(f"Fitting {name}", 0)
            models[name] = MODELS[name].model.fit(data, training)

    exam = Exam.set(whole, playlists)
    if helpers:
        reports = _evaluate_with(helpers, models, exam, progress)
    else:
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
        {name: mood_scores(model, whole, moods) for name, model in models.items() if moods},
    )
    return evaluation, models


def _evaluate_with(
    helpers: Helpers, models: dict[str, Model], exam: Exam, progress: Progress
) -> dict[str, ModelReport]:
    data, cases = models["popular"].data, exam.cases
    starts = range(0, len(cases), CASES_AT_ONCE)
    pieces = [(name, cases[start : start + CASES_AT_ONCE]) for name in models for start in starts]

    def answered(folder: Path) -> Iterator[list[Answer]]:
        for number, answers in enumerate(helpers.spread(partial(_answer_saved, folder), pieces)):
            progress(f"Scoring {pieces[number][0]}", number % len(starts) / len(starts))
            yield answers

    with TemporaryDirectory(prefix="evaluating-", dir=helpers.folder) as scratch:
        folder = Path(scratch).absolute()
        store.save(data, folder / "data")
        for name, model in models.items():
            model.save(folder / "models" / name)
        answers = chain.from_iterable(answered(folder))
        return {name: mark(data, exam, answers) for name in models}


def _answer_saved(folder: Path, piece: tuple[str, list[Case]]) -> list[Answer]:
    name, cases = piece
    return answer_cases(*_saved(folder, name), cases)


@lru_cache(maxsize=1)
def _saved(folder: Path, name: str) -> tuple[Model, Model]:
    """The named model and `popular`, which a worker keeps from one piece to the next."""
    data = store.load(Dataset, folder / "data")
    model, popular = (MODELS[each].model.load(folder / "models" / each, data) for each in (name, "popular"))
    return model, popular
