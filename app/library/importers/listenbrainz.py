"""ListenBrainz's dumps of listens. Sessions become playlists, and users become listeners under pseudonyms."""

import hmac
import secrets
import tarfile
from array import array
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
import numpy as np
import pandas as pd

from app.library.files import DataFile
from app.library.importers.listens import Listen, read_listens
from app.library.importers.sessions import play_counts, sessions
from app.library.records import Batch, Importer, Kind, Listener, Playlist, Track, encode_track, playlist_key

KIND = Kind("ListenBrainz", "The MetaBrainz Foundation and ListenBrainz's users", "CC0 1.0")
SECRET_FILE = "listenbrainz.key"
LISTENS_AT_ONCE = 6_000_000  # more than a day's; a full export is worked through in parts of this size


def importer(home: Path) -> Importer:
    """Pseudonyms come from a secret under `home`, which is made on first use and never enters the library."""
    return Importer(KIND, _recognises, partial(_read, home.absolute() / SECRET_FILE))


class _Log:
    """Listens as columns of numbers, in which they take a twentieth of the memory."""

    def __init__(self) -> None:
        self._places: dict[bytes, int] = {}
        self._users, self._times, self._tracks, self._albums = array("q"), array("d"), array("i"), array("q")

    def __len__(self) -> int:
        return len(self._users)

    def add(self, listens: list[Listen]) -> None:
        places = self._places
        for listen in listens:
            if track := listen.track():
                self._users.append(listen.user_id)
                self._times.append(listen.timestamp)
                self._tracks.append(places.setdefault(encode_track(track), len(places)))
                self._albums.append(hash(track.album) if track.album else 0)

    def batch(self, secret: bytes, done: float) -> Batch:
        columns = {"user": self._users, "time": self._times, "track": self._tracks, "album": self._albums}
        log = pd.DataFrame({name: np.asarray(column) for name, column in columns.items()}, copy=False)
        log = log.sort_values(["user", "time"], kind="stable").drop_duplicates(["user", "time", "track"])
        tracks, listed, counted = list(self._places), sessions(log), play_counts(log)

        # A track that the caps left out is still worth its id.
        decode = msgspec.msgpack.Decoder(Track).decode
        kept = np.zeros(len(tracks), bool)
        for used in [*listed, *(heard for heard, _ in counted.values())]:
            kept[used] = True
        kept[~kept] = [decode(tracks[place]).spotify_id is not None for place in np.flatnonzero(~kept).tolist()]
        places = np.cumsum(kept) - 1

        playlists = [Playlist(playlist_key(*(tracks[t] for t in each.tolist())), "", places[each]) for each in listed]
        listeners = [
            Listener(_pseudonym(user, secret), places[heard], plays) for user, (heard, plays) in counted.items()
        ]
        # By key, because the order of users would give their ids away.
        playlists.sort(key=lambda playlist: playlist.key)
        listeners.sort(key=lambda listener: listener.key)
        return Batch([tracks[place] for place in np.flatnonzero(kept).tolist()], playlists, listeners, done)


def _is_tar(file: DataFile) -> bool:
    return file.head[257:262] == b"ustar"


def _recognises(file: DataFile) -> bool:
    if _is_tar(file):
        return b"listenbrainz-listens-dump" in file.head or b".listens\0" in file.head
    line = file.head.partition(b"\n")[0]
    return line.startswith(b"{") and all(key in line for key in (b'"user_id"', b'"timestamp"', b'"track_metadata"'))


def _read(secret_file: Path, file: DataFile) -> Iterator[Batch]:
    secret, log, done = _secret(secret_file), _Log(), 0.0
    for done, listens in _blocks(file):
        log.add(listens)
        if len(log) < LISTENS_AT_ONCE:
            yield Batch.of([], done=done)
        else:
            yield log.batch(secret, done)
            log = _Log()
    yield log.batch(secret, done)


def _blocks(file: DataFile) -> Iterator[tuple[float, list[Listen]]]:
    """Listens, with the share of the file read so far."""
    with file.open() as stream:
        if not _is_tar(file):
            yield from ((stream.tell() / file.size, listens) for listens in read_listens(stream, file))
            return
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if member.name.endswith(".listens") and (lines := archive.extractfile(member)):
                    blocks = read_listens(lines, file, member.name.partition("/")[2])
                    yield from ((stream.tell() / file.size, listens) for listens in blocks)


def _pseudonym(user_id: int, secret: bytes) -> str:
    """Keyed, because user ids are small numbers, and anyone could try them all against a plain hash."""
    return "lb-" + hmac.digest(secret, str(user_id).encode(), "sha256")[:6].hex()


def _secret(path: Path) -> bytes:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Linking makes it appear whole, readable only by its owner, and lets the first of several workers win.
        with NamedTemporaryFile(dir=path.parent, buffering=0) as fresh, suppress(FileExistsError):
            fresh.write(secrets.token_hex(32).encode())
            path.hardlink_to(fresh.name)
    return path.read_bytes().strip()
