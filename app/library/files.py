"""Files on disk, whether loose, compressed, in a folder or in a zip."""

import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import zstandard
from isal import igzip, isal_zlib

from app.errors import SegueError
from app.library.encoding import encoding_of

HEAD_BYTES = 1 << 16
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": igzip.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: io.BufferedReader(zstandard.open(file)),
}
_DAMAGE: tuple[Any, ...] = (
    *(zipfile.BadZipFile, tarfile.TarError, igzip.BadGzipFile, lzma.LZMAError, zstandard.ZstdError),
    *(zlib.error, isal_zlib.error, struct.error, EOFError),
)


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
        with self._open_stored() as file:
            if self._unpacker:
                with self._unpacker(file) as unpacked:
                    yield unpacked
            else:
                yield file

    def read(self) -> bytes:
        member = self.member
        if member and member.compress_type == zipfile.ZIP_DEFLATED and not (member.flag_bits & 1 or self._unpacker):
            with _unpacking(self):
                return _inflate(self.path, member)
        with self.open() as file:
            return file.read()

    @contextmanager
    def _open_stored(self) -> Iterator[IO[bytes]]:
        with _unpacking(self), self.path.open("rb") as file:
            if self.member is None:
                yield file
                return
            try:
                member = zipfile.ZipFile(file).open(self.member)  # noqa: SIM115
            except RuntimeError as error:
                problem = "has a password or an unusual compression. Unpack it first."
                raise SegueError("broken_file", f"{self} {problem}") from error
            with member:
                yield member

    @cached_property
    def _unpacker(self) -> Callable[[IO[bytes]], Any] | None:
        # Opening a zip reads its whole directory, which is too slow to do for each of a thousand slices.
        if self.member and not self.name.endswith((".gz", ".xz", ".zst")):
            return None
        with self._open_stored() as file:
            start = file.read(8)
        return next((unpacker for magic, unpacker in _UNPACKERS.items() if start.startswith(magic)), None)

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD_BYTES)

    @cached_property
    def checksum(self) -> tuple[int, int]:
        """The size and CRC-32 of the unpacked bytes, so the same however the file is packed."""
        if self.member and not self._unpacker:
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
        return encoding_of(whole_lines) or "utf_8_sig"


def discover(path: Path) -> list[DataFile]:
    """Every file at `path`, in order of name."""
    if path.is_dir():
        return [file for child in sorted(path.iterdir()) if _is_content(child.name) for file in discover(child)]
    with _unpacking(path):
        with path.open("rb") as file:
            if file.read(4) not in _ZIP:
                return [DataFile(path)]
        with zipfile.ZipFile(path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
    return [DataFile(path, m) for m in members if not m.is_dir() and _is_content(Path(m.filename).name)]


def _is_content(name: str) -> bool:
    return not name.startswith(".")


def _inflate(path: Path, member: zipfile.ZipInfo) -> bytes:
    """Twice as fast as `zipfile`, which cannot be given another inflater."""
    with path.open("rb") as file:
        file.seek(member.header_offset)
        name_length, extra_length = struct.unpack("<26xHH", file.read(30))
        file.seek(name_length + extra_length, io.SEEK_CUR)
        content = isal_zlib.decompress(file.read(member.compress_size), -zlib.MAX_WBITS, member.file_size + 1)
    if isal_zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile("its CRC-32 is wrong")
    return content


@contextmanager
def _unpacking(name: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise SegueError("broken_file", f"{name} is damaged or cut short ({error}). Download it again.") from error
    except (FileNotFoundError, PermissionError) as error:
        raise SegueError("unreadable_file", f"{name} could not be opened: {error.strerror}.") from error
