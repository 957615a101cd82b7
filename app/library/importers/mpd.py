"""Spotify's Million Playlist Dataset: JSON slices of 1,000 playlists."""

import codecs
import re
from collections.abc import Iterator
from typing import Annotated, Generic, TypeVar

import msgspec
import numpy as np
from msgspec.structs import astuple

from app.library.files import DataFile
from app.library.records import Batch, Importer, Kind, Playlist, Track, encode_track

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_URIS = re.compile(r"(?:spotify:track:.{22})*")


class Entry(msgspec.Struct, frozen=True, gc=False):
    track_uri: str
    track_name: str | None = None
    artist_name: str | None = None
    artist_uri: str | None = None
    album_name: str | None = None
    album_uri: str | None = None
    duration_ms: Annotated[int, msgspec.Meta(ge=-1, lt=2**31)] | None = None

    def track(self) -> Track:
        return Track(
            self.artist_name or None,
            self.track_name or None,
            self.album_name or None,
            self.track_uri[-22:],
            self.artist_uri[-22:] if self.artist_uri else None,
            self.album_uri[-22:] if self.album_uri else None,
            duration_ms=self.duration_ms,
        )


AnyEntry = TypeVar("AnyEntry", bound=Entry)


class SlicePlaylist(msgspec.Struct, Generic[AnyEntry], gc=False):
    pid: int
    tracks: list[AnyEntry]
    name: str | None = None
    num_followers: Count = 0
    num_holdouts: int | None = None  # only the challenge set has it


class _Slice(msgspec.Struct):
    playlists: list[msgspec.Raw]


def decode(file: DataFile, entry: type[AnyEntry]) -> list[SlicePlaylist[AnyEntry]]:
    """The playlists of a slice, or of a challenge set."""
    return list(_playlists(file, entry))


def _playlists(file: DataFile, entry: type[AnyEntry]) -> Iterator[SlicePlaylist[AnyEntry]]:
    """One at a time, so that each can be used while it is still in the processor's cache."""
    content, within = file.read().removeprefix(codecs.BOM_UTF8), "$"
    decoder = msgspec.json.Decoder(SlicePlaylist[entry], strict=False)  # type: ignore[valid-type]
    try:
        for number, playlist in enumerate(msgspec.json.decode(content, type=_Slice).playlists):
            within = f"$.playlists[{number}]"
            yield decoder.decode(playlist)
    except (msgspec.ValidationError, UnicodeDecodeError) as error:
        problem, _, place = str(error).partition(" - at `$")
        raise file.broken(f"at `{within}{place or '`'}", problem) from error
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = content.count(b"\n", 0, int(byte[1]) if byte else None) + 1
        raise file.broken(f"line {line}", str(error)) from error


def _recognises(file: DataFile) -> bool:
    # The name counts too, so that a slice with a damaged start is reported and not passed over.
    if re.match(r"mpd\.slice\.\d+-\d+\.json", file.name):
        return True
    starts_object = file.head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
    return starts_object and b'"playlists"' in file.head and (b'"pid"' in file.head or b'"track_uri"' in file.head)


def _read(file: DataFile) -> Iterator[Batch]:
    places: dict[bytes, int] = {}
    playlists = []
    for playlist in _playlists(file, Entry):
        if playlist.num_holdouts is not None:
            raise file.broken(f"playlist {playlist.pid}", "this is a challenge set. Answer it with `segue predict`")
        uris = [entry.track_uri for entry in playlist.tracks]
        if not _URIS.fullmatch("".join(uris)) or "" in uris:
            wrong = next(uri for uri in uris if not (uri and _URIS.fullmatch(uri)))
            raise file.broken(f"playlist {playlist.pid}", f"{wrong!r} is not a Spotify track URI")
        encoded = map(encode_track, map(astuple, playlist.tracks))
        tracks = np.array([places.setdefault(track, len(places)) for track in encoded], np.int32)
        playlists.append(Playlist(str(playlist.pid), (playlist.name or "").strip(), tracks, playlist.num_followers))
    yield Batch(list(places), playlists, (), 1, _decode_entry)


def _decode_entry(encoded: bytes) -> Track:
    """Entries travel as they were read, since only one in thirty is of a new track."""
    return Entry(*msgspec.msgpack.decode(encoded)).track()


IMPORTER = Importer(
    Kind(
        "Million Playlist Dataset",
        "Spotify; Chen, Lamere, Schedl and Zamani, RecSys Challenge 2018",
        "Non-commercial research only; may not be redistributed",
    ),
    _recognises,
    _read,
    sliced=True,
)
