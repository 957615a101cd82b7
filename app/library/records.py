"""What importers hand to the library."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Self

import msgspec

from app.library.files import DataFile
from models.arrays import Ints
from models.audio import FEATURES

AUDIO = struct.Struct(f"<{len(FEATURES)}f")
encode_track = msgspec.msgpack.encode


class Track(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What one source says about a track. Ids are Spotify's, without their `spotify:` prefix."""

    artist: str | None = None  # the lead artist
    title: str | None = None
    album: str | None = None
    spotify_id: str | None = None
    artist_id: str | None = None
    album_id: str | None = None
    isrc: str | None = None
    foreign_id: str | None = None  # joins a data set's files where only one of them has the names
    duration_ms: int | None = None
    year: int | None = None
    explicit: int | None = None  # 1 or 0
    audio: bytes | None = None  # packed by AUDIO


def decode_track(encoded: bytes) -> Track:
    return msgspec.msgpack.decode(encoded, type=Track)


@dataclass(frozen=True)
class Playlist:
    key: str  # the ID in `segue:playlist:ID`
    title: str
    tracks: Ints  # places in the batch's tracks
    followers: int = 0


def playlist_key(*parts: object) -> str:
    """For a playlist that has no public id of its own. It is the same on every import."""
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Listener:
    key: str  # their user ID; one listener may arrive in several parts
    tracks: Ints  # places in the batch's tracks
    plays: Ints


@dataclass(frozen=True)
class Batch:
    """A piece of a file that is small enough to hold in memory."""

    # Tracks travel encoded: most are repeats, and bytes are far cheaper to pass between processes and to compare.
    tracks: list[bytes]
    playlists: Sequence[Playlist]
    listeners: Sequence[Listener]
    done: float  # the share of its file that has been read
    decode: Callable[[bytes], Track] = decode_track  # called only for tracks that the source has not had yet

    @classmethod
    def of(
        cls,
        tracks: Iterable[Track],
        playlists: Sequence[Playlist] = (),
        listeners: Sequence[Listener] = (),
        done: float = 1,
    ) -> Self:
        return cls(list(map(encode_track, tracks)), playlists, listeners, done)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would keep a memo of every track, which is slower than sending them in one piece.
        return _unpickled, (msgspec.msgpack.encode(self.tracks), self.playlists, self.listeners, self.done, self.decode)


def _unpickled(tracks: bytes, *rest: Any) -> Batch:
    return Batch(msgspec.msgpack.decode(tracks), *rest)


@dataclass(frozen=True)
class Kind:
    """A kind of source."""

    name: str
    credit: str
    licence: str


@dataclass(frozen=True)
class Importer:
    kind: Kind
    recognises: Callable[[DataFile], bool]
    read: Callable[[DataFile], Iterator[Batch]]  # may be sent to another process
    has_listening: Callable[[DataFile], bool] = lambda _: True  # whether the file is one of playlists or play counts
    sliced: bool = False  # all its files under one path are one source; otherwise each file is
    replaces: bool = False  # importing a path again replaces what it held before
