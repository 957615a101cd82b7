"""The trained bundle as requests use it."""

from pathlib import Path
from threading import Lock

import msgspec

from app.errors import SegueError
from app.library.catalog import Catalog
from app.library.listeners import Listeners
from app.library.search import SongSearch
from app.settings import Settings
from app.statistics.facts import Statistics
from models import store
from models.base import Model
from models.bundle import Bundle, UnusableBundle, current_folder
from models.evaluation.report import Evaluation
from models.groups.ranker import GroupRanker
from models.registry import MODELS

CATALOG, LISTENERS, SEARCH = "catalog", "listeners", "search"
RANKER, STATISTICS, EVALUATION = "group-ranker.pickle", "statistics.json", "evaluation.json"


class Engine:
    def __init__(self, folder: Path, check_every_byte: bool = False) -> None:
        try:
            self.bundle = Bundle(folder)
            self.bundle.verify(check_every_byte)
        except UnusableBundle as error:
            raise SegueError("unusable_bundle", f"{error} Run `segue train` to replace it.", 503) from error
        self.manifest = self.bundle.manifest
        self.models = [name for name in MODELS if name in self.manifest.models and MODELS[name].installed]

    @property
    def catalog(self) -> Catalog:
        return self.bundle.part(CATALOG, lambda path: store.load(Catalog, path, data=self.bundle.data))

    @property
    def listeners(self) -> Listeners:
        return self.bundle.part(LISTENERS, lambda path: store.load(Listeners, path))

    @property
    def search(self) -> SongSearch:
        return self.bundle.part(SEARCH, lambda path: store.load(SongSearch, path))

    @property
    def group_ranker(self) -> GroupRanker | None:
        return self.bundle.part(RANKER, store.read_pickle)

    @property
    def statistics(self) -> Statistics:
        return self.bundle.part(STATISTICS, lambda path: msgspec.json.decode(path.read_bytes(), type=Statistics))

    @property
    def evaluation(self) -> Evaluation:
        """The short evaluation that training made."""
        return self.bundle.part(EVALUATION, lambda path: msgspec.json.decode(path.read_bytes(), type=Evaluation))

    def model(self, name: str) -> Model:
        if name not in self.models:
            check_model_names([name])
            advice = f"Choose from {', '.join(self.models)}, or run `segue train --models {name}`."
            raise SegueError("model_not_trained", f"The model {name} has not been trained here. {advice}")
        return self.bundle.model(name)


class Engines:
    """Follows the current bundle, so that a running server moves to a new one without a restart."""

    def __init__(self, settings: Settings) -> None:
        self._root = settings.bundles
        self._engine: Engine | None = None
        self._opening = Lock()

    def current(self) -> Engine:
        folder = current_folder(self._root)
        if folder is None:
            raise SegueError("not_ready", "Segue is preparing its library. This takes about half a minute.", 503)
        with self._opening:
            if self._engine is None or self._engine.bundle.folder != folder:
                self._engine = Engine(folder)
            return self._engine


def check_model_names(names: list[str]) -> None:
    for name in names:
        if name not in MODELS:
            raise SegueError(
                "unknown_model", f"There is no model called “{name[:50]}”. Choose from {', '.join(MODELS)}."
            )
        if not MODELS[name].installed:
            advice = "Install Segue with its `neural` extra: run `pip install '.[neural]'` in its folder."
            raise SegueError("model_not_installed", f"The model {name} needs PyTorch. {advice}")
