"""Importing data sets from disk: all of them, or none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection

from app.database import Store
from app.errors import SegueError
from app.library.files import DataFile, discover
from app.library.importers import IMPORTERS
from app.library.records import Importer
from app.library.sources import STARTER, add_source, has_listening, list_sources, remove_source
from models.progress import Progress


@dataclass(frozen=True)
class Found:
    """The files under one path that make up one source."""

    name: str
    importer: Importer
    files: list[DataFile]

    @property
    def fingerprint(self) -> str:
        return sha256(repr(sorted(file.checksum for file in self.files)).encode()).hexdigest()


def import_paths(library: Store, paths: Sequence[Path], progress: Progress) -> list[str]:
    """Import every data set at `paths`, and return notices for the operator."""
    try:
        found = [source for path in paths for source in _find_sources(path)]
        with library.writing() as connection:
            notices = [_add(connection, source, progress) for source in found]
            return notices + _settle_starter(connection)
    except SegueError as error:
        raise SegueError(error.code, f"{error.message} Nothing was imported.", error.status) from error


def _find_sources(path: Path) -> Iterator[Found]:
    files: dict[Importer, list[DataFile]] = {}
    for file in discover(path):
        importer = next((importer for importer in IMPORTERS if importer.recognises(file)), None)
        if importer:
            files.setdefault(importer, []).append(file)
    if not files:
        kinds = ", ".join(importer.kind.name for importer in IMPORTERS)
        raise SegueError("unknown_data_set", f"{path} holds no data set that Segue reads. It reads: {kinds}.")
    return (Found(path.resolve().name, importer, its_files) for importer, its_files in files.items())


def _add(connection: Connection, found: Found, progress: Progress) -> str:
    kind = found.importer.kind
    if any(source.fingerprint == found.fingerprint for source in list_sources(connection)):
        return f"{found.name} ({kind.name}) is already in the library."
    add_source(connection, kind, found.name, found.fingerprint, found.importer.read(found.files), progress)
    return f"Imported {found.name} ({kind.name})."


def _settle_starter(connection: Connection) -> list[str]:
    sources = list_sources(connection)
    starters = [source for source in sources if source.kind == STARTER.name]
    if not has_listening(connection, [source for source in sources if source not in starters]):
        return ["There are no real playlists or play counts yet, so this waits in the library until they arrive."]
    for starter in starters:
        remove_source(connection, starter)
    return ["The starter library has stepped aside for your data." for _ in starters]
