"""Working out which sources the files at a path make up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from app.errors import SegueError
from app.library.files import DataFile, discover
from app.library.records import Importer
from app.library.sources import Source


@dataclass(frozen=True)
class Found:
    """The files that make up one source."""

    name: str
    importer: Importer
    files: list[DataFile]
    path: Path

    def __str__(self) -> str:
        return f"{self.name} ({self.importer.kind.name})"

    @cached_property
    def fingerprint(self) -> str:
        """Of the content. For a source that can be replaced, a mark of its path follows."""
        return sha256(repr(sorted({file.checksum for file in self.files})).encode()).hexdigest() + self._place

    def replaces(self, source: Source) -> bool:
        return self.importer.replaces and source.fingerprint.endswith(self._place)

    @property
    def _place(self) -> str:
        return "@" + sha256(bytes(self.path)).hexdigest()[:16] if self.importer.replaces else ""


def find_sources(
    path: Path, importers: Sequence[Importer], other_folders: Importer | None
) -> tuple[list[Found], list[DataFile]]:
    """The sources at `path`, and the files left over. A file goes to the first importer that recognises it.

    `other_folders` gets a folder in which there is no data set, so that a data set's notes never pass for playlists.
    """
    # Shorter first puts numbered files in order.
    files = sorted(discover(path.absolute()), key=lambda file: (len(str(file)), str(file)))
    claimed = _claim(files, importers)
    if claimed.keys() <= {None} and other_folders and path.is_dir():
        claimed = _claim(files, [other_folders])
    if claimed.keys() <= {None}:
        kinds = ", ".join(importer.kind.name for importer in importers)
        also = ", and a folder of your own exported playlists" if other_folders else ""
        raise SegueError("unknown_data_set", f"{path} holds no data set that Segue reads. It reads: {kinds}{also}.")
    path, found = path.resolve(), []
    for importer, its_files in claimed.items():
        if importer and importer.sliced:
            found.append(Found(path.name, importer, its_files, path))
        elif importer:
            found += [Found(f.name if len(its_files) > 1 else f.path.name, importer, [f], path) for f in its_files]
    return found, claimed.get(None, [])


def _claim(files: list[DataFile], importers: Sequence[Importer]) -> dict[Importer | None, list[DataFile]]:
    claimed: dict[Importer | None, list[DataFile]] = {}
    for file in files:
        claimed.setdefault(next((each for each in importers if each.recognises(file)), None), []).append(file)
    return claimed
