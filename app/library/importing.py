"""Importing data sets from disk: all of them, or none."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from app.database import Store
from app.errors import SegueError
from app.library.files import DataFile
from app.library.finding import Found, find_sources
from app.library.importers import features, mpd, zenodo
from app.library.importers.taste_profile import PLAYS, SONGS
from app.library.records import Batch, Importer
from app.library.snapshot import read_snapshot
from app.library.sources import STARTER, Source, add_source, has_listening, list_sources, remove_source
from models.parallel import Spread, WorkerError, map_on_processes
from models.progress import Progress

IMPORTERS = (mpd.IMPORTER, zenodo.IMPORTER, features.IMPORTER, PLAYS, SONGS)  # those that need no settings
REPLACES_STARTER = "This will replace the starter library: Segue will then know only the music that you have imported."
_FILES_NAMED = 5

Warn = Callable[[str], None]


def import_paths(
    library: Store,
    paths: Sequence[Path],
    progress: Progress,
    importers: Sequence[Importer] = IMPORTERS,
    other_folders: Importer | None = None,
    spread: Spread = map_on_processes,
    warn: Warn = lambda _: None,
) -> list[str]:
    """Import every data set at `paths`, and return notices. What it will replace goes to `warn` before any reading."""
    try:
        searched = [find_sources(path, importers, other_folders) for path in paths]
        found = [source for sources, _ in searched for source in sources]
        with library.writing() as connection:
            before = list_sources(connection)
            known = {source.fingerprint for source in before}
            new = list({each.fingerprint: each for each in found if each.fingerprint not in known}.values())
            _make_way(connection, new, before, warn)
            for importer in dict.fromkeys(each.importer for each in new):
                _add(connection, [each for each in new if each.importer is importer], spread, progress)
            notices = [f"Imported {each}." if each in new else f"{each} is already in the library." for each in found]
            return notices + _passed_over([file for _, files in searched for file in files]) + _settle(connection)
    except SegueError as error:
        raise SegueError(error.code, f"{error.message} Nothing was imported.", error.status) from error
    except WorkerError as error:
        raise SegueError("worker", f"{error} Nothing was imported.", 503) from error


def library_counts(library: Store) -> dict[str, int]:
    """What has been imported, once merged. The starter library does not count."""
    with library.reading() as connection:
        real = [source for source in list_sources(connection) if source.kind != STARTER.name]
        return read_snapshot(connection, real).counts()


def can_train(connection: Connection, sources: Sequence[Source]) -> bool:
    """Whether `sources` have real playlists, or play counts with the names of their songs."""
    named = any(source.kind == SONGS.kind.name for source in sources)
    unusable = {STARTER.name} if named else {STARTER.name, PLAYS.kind.name}
    return has_listening(connection, [source for source in sources if source.kind not in unusable])


def _make_way(connection: Connection, new: list[Found], before: list[Source], warn: Warn) -> None:
    kinds = {source.kind for source in before} | {each.importer.kind.name for each in new}
    listening = {each.importer for each in new if each.importer.has_listening(each.files[0])}
    if STARTER.name in kinds and (listening - {PLAYS} or {PLAYS.kind.name, SONGS.kind.name} <= kinds):
        warn(REPLACES_STARTER)
    for source in before:
        if any(each.replaces(source) for each in new):
            warn(f"This will replace source {source.id}, which is {source.name} as it was on {source.imported_at:%F}.")
            remove_source(connection, source)


def _add(connection: Connection, sources: list[Found], spread: Spread, progress: Progress) -> None:
    """Add the sources of one importer. A lone file is streamed here; several are read by the workers."""
    importer, files = sources[0].importer, [file for source in sources for file in source.files]
    contents = spread(partial(_read_whole, importer.read), files) if len(files) > 1 else map(importer.read, files)
    for source in sources:
        batches = _batches(contents, len(source.files))
        add_source(connection, importer.kind, source.name, source.fingerprint, batches, progress)


def _read_whole(read: Callable[[DataFile], Iterator[Batch]], file: DataFile) -> list[Batch]:
    return list(read(file))


def _batches(contents: Iterator[Iterable[Batch]], files: int) -> Iterator[Batch]:
    for count in range(files):
        yield from (replace(batch, done=(count + batch.done) / files) for batch in next(contents))


def _passed_over(files: list[DataFile]) -> list[str]:
    names = ", ".join(file.name for file in files[:_FILES_NAMED])
    more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
    return [f"Passed over {names}{more}."] if files else []


def _settle(connection: Connection) -> list[str]:
    """Remove the starter library once there is something to take its place."""
    sources = list_sources(connection)
    if not can_train(connection, sources):
        if any(source.kind == PLAYS.kind.name for source in sources):
            return ["The play counts wait in the library for their songs' names. Import unique_tracks.txt too."]
        return ["There are no real playlists or play counts yet, so this waits in the library until they arrive."]
    starters = [source for source in sources if source.kind == STARTER.name]
    for starter in starters:
        remove_source(connection, starter)
    return ["The starter library has stepped aside for your data." for _ in starters]
