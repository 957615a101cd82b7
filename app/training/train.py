"""Training: from the library to a new current bundle."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from app import engine as parts
from app.engine import Engine, check_model_names
from app.errors import SegueError
from app.library.search import SongSearch
from app.settings import Settings
from app.statistics.clusters import cluster_maps
from app.statistics.facts import Credit, Statistics
from app.statistics.library import describe
from app.training.assessment import QUICK, assess, suited
from app.training.material import Material, read_material
from models import store
from models.base import Model, Training
from models.bundle import Manifest, current_folder, new_bundle
from models.dataset import Dataset
from models.evaluation.report import Evaluation
from models.groups.ranker import GroupRanker
from models.progress import Progress
from models.registry import MODELS, STANDARD_MODELS


@contextmanager
def training_turn(settings: Settings, progress: Progress) -> Iterator[None]:
    """Only one run trains at a time. The lock goes with the process, so a killed run leaves none behind."""
    settings.bundles.mkdir(parents=True, exist_ok=True)
    lock = FileLock(settings.bundles / "training.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress("Waiting for another training run", 0)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def train(settings: Settings, wanted: list[str] | None, training: Training) -> list[str]:
    """Train the `wanted` models beside those already trained, or all that the library supports. Returns notices.

    The caller holds the `training_turn`.
    """
    check_model_names(wanted or [])
    material = read_material(settings, training.progress)
    training, data = suited(training, material), material.catalog.data
    previous = _previous(settings)
    trained = previous.manifest.models if previous else []
    same_library = previous if previous and previous.manifest.library == material.fingerprint else None
    names, notices = choose_models(data, wanted, [name for name in trained if same_library or not MODELS[name].neural])
    notices += [
        f"{name} was trained on another library. Name it in --models to train it again."
        for name in trained
        if MODELS[name].neural and name not in names
    ]
    asked = [*(wanted or STANDARD_MODELS), "popular"]
    kept = [name for name in names if same_library and name not in asked]

    fresh = [name for name in names if name not in kept]
    evaluation, drafts = assess(material, fresh, QUICK, training)
    models: dict[str, Model] = {}
    for name in fresh:
        training.progress(f"Fitting {name} on the whole library", 0)
        models[name] = (
            drafts.pop(name).refit(data, training) if name in drafts else MODELS[name].model.fit(data, training)
        )
    training.progress("Drawing up statistics", 0)
    statistics = _statistics(material, models)
    if same_library:
        statistics, evaluation = _with_kept(statistics, evaluation, same_library, kept)

    training.progress("Writing the bundle", 0)
    manifest = Manifest(
        material.fingerprint, material.starter, names, {"clusters": training.clusters, **training.settings}
    )
    with _naming_a_full_disk(settings), new_bundle(settings.bundles, manifest) as folder:
        _write(folder, material, models)
        (folder / parts.STATISTICS).write_bytes(msgspec.json.encode(statistics))
        (folder / parts.EVALUATION).write_bytes(msgspec.json.encode(evaluation))
        if same_library:
            for name in kept:
                shutil.copytree(same_library.bundle.folder / "models" / name, folder / "models" / name)
    return [*notices, f"Trained {', '.join(fresh)}. The default is {names[0]}."]


def choose_models(data: Dataset, wanted: list[str] | None, also: list[str]) -> tuple[list[str], list[str]]:
    """The models to have, in order of preference, and notices about those left out. `popular` is always there."""
    names, notices = [], []
    for name in (name for name in MODELS if name in [*(wanted or STANDARD_MODELS), *also, "popular"]):
        lack = MODELS[name].model.lacks(data) if MODELS[name].installed else "PyTorch"
        if lack and name in (wanted or []):
            raise SegueError("model_unsupported", f"The model {name} cannot be trained: the library needs {lack}.")
        if lack:
            notices.append(f"Left out {name}: the library needs {lack}.")
        else:
            names.append(name)
    return names, notices


def trained_models(settings: Settings) -> list[str]:
    previous = _previous(settings)
    return previous.models if previous else []


def _previous(settings: Settings) -> Engine | None:
    """The bundle that models may be kept from. Every byte is checked, or damage would get new checksums."""
    folder = current_folder(settings.bundles)
    try:
        return Engine(folder, check_every_byte=True) if folder else None
    except SegueError:
        return None


def _statistics(material: Material, models: dict[str, Model]) -> Statistics:
    credits = [Credit(source.name, source.kind, source.credit, source.licence) for source in material.sources]
    clusters = cluster_maps(models, material.catalog)
    return describe(material.catalog, material.listeners, material.counts, credits, clusters)


def _with_kept(
    statistics: Statistics, evaluation: Evaluation, previous: Engine, kept: list[str]
) -> tuple[Statistics, Evaluation]:
    clusters = previous.statistics.clusters | statistics.clusters
    reports = previous.evaluation.models | evaluation.models
    groups = (previous.evaluation if previous.models[0] in kept else evaluation).group_rankings
    in_order = {name: reports[name] for name in MODELS if name in reports}
    return replace(statistics, clusters=clusters), replace(evaluation, models=in_order, group_rankings=groups)


@contextmanager
def _naming_a_full_disk(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The bundle could not be written to {settings.bundles} ({error}). Is the disk full?"
        raise SegueError("cannot_write", f"{message} The previous bundle, if any, is still in use.") from error


def _write(folder: Path, material: Material, models: dict[str, Model]) -> None:
    catalog = material.catalog
    store.save(catalog.data, folder / "data")
    store.save(catalog, folder / parts.CATALOG, without={"data"})
    store.save(material.listeners, folder / parts.LISTENERS)
    store.save(SongSearch.build(catalog), folder / parts.SEARCH)
    store.write_pickle(GroupRanker.fit(material.listeners.plays, catalog.data), folder / parts.RANKER)
    for name, model in models.items():
        model.save(folder / "models" / name)
