"""The output of one training run: a folder that never changes, switched in by replacing one small file."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from isal import isal_zlib

from models import store
from models.base import Model
from models.dataset import Dataset
from models.registry import MODELS

T = TypeVar("T")

FORMAT = 1  # raise it when a saved field, the name normaliser or the features of `best` change
POINTER = "current"


class UnusableBundle(Exception):
    """The message names the bundle and what is wrong with it."""


class OutdatedBundle(UnusableBundle):
    """Another version made it."""


@dataclass(frozen=True)
class Manifest:
    library: str  # the fingerprint of the sources
    starter: bool
    models: list[str]
    settings: dict[str, Any]
    format: int = FORMAT
    versions: dict[str, str] = field(default_factory=lambda: _library_versions())
    trained_at: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    checksums: dict[str, int] = field(default_factory=dict)  # CRC-32 by path
    stamps: dict[str, list[int]] = field(default_factory=dict)  # size and time of writing, by path


class Bundle:
    """Parts are memory-mapped when they are first asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, Any] = {}
        self._lock = RLock()
        try:
            values = json.loads((folder / "manifest.json").read_bytes())
            if values["format"] != FORMAT or values["versions"]["scikit-learn"] != version("scikit-learn"):
                raise OutdatedBundle(f"The bundle {folder} was made by another version of Segue or scikit-learn.")
            self.manifest = Manifest(**values)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UnusableBundle(f"The bundle {folder} is damaged: manifest.json cannot be read.") from error

    @property
    def data(self) -> Dataset:
        return self.part("data", lambda path: store.load(Dataset, path))

    def model(self, name: str) -> Model:
        return self.part(f"models/{name}", lambda path: MODELS[name].model.load(path, self.data))

    def part(self, name: str, load: Callable[[Path], T]) -> T:
        if name not in self._loaded:
            with self._lock:
                if name not in self._loaded:
                    self._loaded[name] = load(self.folder / name)
        return self._loaded[name]

    def verify(self, thoroughly: bool = False) -> None:
        """Reading gigabytes takes seconds, so unless asked, only files that look touched since training are read."""
        for file, checksum in self.manifest.checksums.items():
            path = self.folder / file
            untouched = not thoroughly and path.is_file() and _stamp(path) == self.manifest.stamps.get(file)
            if not (untouched or (path.is_file() and _checksum(path) == checksum)):
                raise UnusableBundle(f"The bundle {self.folder} is damaged: {file} is missing or has changed.")


def current_folder(root: Path) -> Path | None:
    try:
        return root / (root / POINTER).read_text(errors="replace").strip()
    except FileNotFoundError:
        return None


@contextmanager
def new_bundle(root: Path, manifest: Manifest) -> Iterator[Path]:
    """A folder to fill, which becomes the current bundle only if the block succeeds. One writer at a time."""
    previous = current_folder(root)
    folder = root / datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
    # The previous bundle stays until the run after this one, for requests that are still reading it.
    for stale in root.iterdir():
        if stale.is_dir() and stale != previous:
            shutil.rmtree(stale)
    folder.mkdir()
    try:
        yield folder
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        checksums, stamps = ({name: read(path) for name, path in files.items()} for read in (_checksum, _stamp))
        (folder / "manifest.json").write_text(
            json.dumps(asdict(manifest) | {"checksums": checksums, "stamps": stamps}, indent=1)
        )
        pending = root / f"{POINTER}.new"
        pending.write_text(folder.name)
        for path in [*folder.rglob("*"), folder, pending]:
            _flush(path)
    except BaseException:
        shutil.rmtree(folder)
        raise
    pending.replace(root / POINTER)


def _checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = isal_zlib.crc32(block, crc)
    return crc


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "numba")}
