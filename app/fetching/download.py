"""Downloading one file so that an interruption loses nothing, and checking it."""

import hashlib
from pathlib import Path

from app.errors import SegueError
from app.fetching.remote import CONNECTION_LOST, RemoteFile, get
from models.progress import Progress

ATTEMPTS = 5
_BLOCK_BYTES = 1 << 20


def place_of(file: RemoteFile, folder: Path) -> Path:
    """Another version of the file gets another place, so that the parts of two are never joined."""
    return folder / hashlib.sha256(repr(file).encode()).hexdigest()[:16] / file.name


def download(file: RemoteFile, folder: Path, progress: Progress) -> Path:
    """The whole file, verified if it has a checksum. Whatever an earlier run left is carried on from."""
    path = place_of(file, folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    for attempt in range(1, ATTEMPTS + 1):
        try:
            _carry_on(file, path, progress)
            break
        except SegueError as error:
            if error.code != CONNECTION_LOST or attempt == ATTEMPTS:
                raise
        except OSError as error:
            advice = "Make room, and run the command again to go on from where it stopped."
            raise SegueError("disk", f"{path} could not be written: {error.strerror}. {advice}") from error
    if file.checksum:
        progress(f"Verifying {file.name}", 0)
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, file.checksum.algorithm).hexdigest()
        if digest != file.checksum.digest:
            path.unlink()
            advice = "It was deleted, and not imported. Run the command again, or name a mirror with --from."
            raise SegueError("wrong_checksum", f"{file.name} does not match its published checksum. {advice}")
    return path


def _carry_on(file: RemoteFile, path: Path, progress: Progress) -> None:
    have = path.stat().st_size
    if have == file.size:
        return
    with get(file.url, have if file.size and have < file.size else 0) as reply:
        if reply is None:
            raise SegueError("not_found", f"{file.url} is no longer there. Run the command again.")
        with path.open("ab" if reply.status_code == 206 else "wb") as stream:
            # `read1` hands over what has arrived, where `iter_content` would drop it if the connection is then cut.
            while block := reply.raw.read1(_BLOCK_BYTES):
                stream.write(block)
                stream.flush()
                progress(f"Downloading {file.name}", stream.tell() / file.size if file.size else 0)
    if file.size and path.stat().st_size != file.size:
        raise SegueError(CONNECTION_LOST, f"{file.url} did not arrive whole. Run the command again.")
