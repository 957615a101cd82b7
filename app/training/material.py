"""The library, read and indexed for training."""

from dataclasses import dataclass

from app.database import Store
from app.errors import SegueError
from app.library.catalog import Catalog
from app.library.indexing import build_catalog, build_listeners
from app.library.listeners import Listeners
from app.library.snapshot import read_snapshot
from app.library.sources import STARTER, Source, add_source, fingerprint_of, has_listening, list_sources, sources_in_use
from app.library.starter.simulation import simulate
from app.settings import Settings
from models.progress import Progress


@dataclass(frozen=True)
class Material:
    sources: list[Source]
    counts: dict[str, int]
    catalog: Catalog
    listeners: Listeners

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.sources)

    @property
    def starter(self) -> bool:
        return self.sources[0].kind == STARTER.name


def read_material(settings: Settings, progress: Progress) -> Material:
    """With nothing to learn from, the starter library is put in first."""
    library = Store(settings, "library")
    _add_starter_if_empty(library, progress)
    progress("Reading the library", 0)
    with library.reading() as connection:
        snapshot = read_snapshot(connection, sources_in_use(connection))
    if not snapshot.tracks.named[snapshot.tracks.uses > 0].any():
        advice = "Import the song table that goes with the play counts, such as unique_tracks.txt."
        raise SegueError("no_names", f"No song that was played or listed has a name, so none could be shown. {advice}")
    progress("Reading the library", 0.6)
    catalog = build_catalog(snapshot)
    return Material(snapshot.sources, snapshot.counts(), catalog, build_listeners(snapshot, catalog.data))


def _add_starter_if_empty(library: Store, progress: Progress) -> None:
    with library.reading() as connection:
        if has_listening(connection, list_sources(connection)):
            return
    with library.writing() as connection:
        if not has_listening(connection, list_sources(connection)):
            add_source(connection, STARTER, "the starter library", "starter", [simulate()], progress)
