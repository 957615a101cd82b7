"""Files on disk, whether loose, gzipped, in a folder or in a zip."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes
from isal import igzip, isal_zlib

from app.errors import SegueError

HEAD_BYTES = 1 << 16
_GZIP, _ZIP = b"\x1f\x8b", b"PK"


@dataclass(frozen=True)
class DataFile:
    path: Path
    member: zipfile.ZipInfo | None = None

    def __str__(self) -> str:
        return f"{self.member.filename} in {self.path}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return Path(self.member.filename).name if self.member else self.path.name

    def broken(self, place: str, problem: str) -> SegueError:
        return SegueError("broken_file", f"{self}, {place}: {problem.rstrip('.')}.")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes."""
        with _unpacking(self), ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(self.path.open("rb"))
            if self.member:
                file = stack.enter_context(zipfile.ZipFile(file).open(self.member))
            packed = file.read(2) == _GZIP
            file.seek(0)
            yield stack.enter_context(igzip.open(file)) if packed else file

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD_BYTES)

    @cached_property
    def checksum(self) -> tuple[int, int]:
        """The size and CRC-32 of the unpacked bytes, so the same however the file is packed."""
        if self.member:
            return self.member.file_size, self.member.CRC
        size = crc = 0
        with self.open() as file:
            while block := file.read(1 << 22):
                size, crc = size + len(block), isal_zlib.crc32(block, crc)
        return size, crc

    @property
    def size(self) -> int:
        return self.checksum[0]

    @cached_property
    def opening_lines(self) -> list[str]:
        return self.head.decode(self.encoding, errors="replace").splitlines()[:20]

    @cached_property
    def encoding(self) -> str:
        whole_lines = self.head[: self.head.rfind(b"\n") + 1] if self.head.count(0) == 0 else self.head
        guess = from_bytes(whole_lines, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
        return "utf_8_sig" if guess is None or guess.encoding == "utf_8" else guess.encoding


def discover(path: Path) -> list[DataFile]:
    """Every file at `path`, in order of name."""
    if path.is_dir():
        return [file for child in sorted(path.iterdir()) if _is_content(child.name) for file in discover(child)]
    with _unpacking(path):
        with path.open("rb") as file:
            if file.read(2) != _ZIP:
                return [DataFile(path)]
        with zipfile.ZipFile(path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
    return [DataFile(path, m) for m in members if not m.is_dir() and _is_content(Path(m.filename).name)]


def _is_content(name: str) -> bool:
    return not name.startswith(".")


@contextmanager
def _unpacking(name: object) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, igzip.BadGzipFile, zlib.error, isal_zlib.error, EOFError) as error:
        raise SegueError("broken_file", f"{name} is damaged or cut short ({error}). Download it again.") from error
    except (FileNotFoundError, PermissionError) as error:
        raise SegueError("unreadable_file", f"{name} could not be opened: {error.strerror}.") from error
