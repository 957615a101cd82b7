"""The parts of Spotify's replies that Segue reads. Whatever Spotify may leave out has a default."""

from collections.abc import Iterable
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from app.services.remote import PlaylistSummary, RemotePlaylist, RemoteTrack

PAGE_SIZE = 50

T = TypeVar("T")


class Page(Struct, Generic[T]):
    items: list[T | None]
    total: int
    limit: Annotated[int, Meta(gt=0)] = PAGE_SIZE


class Named(Struct):
    name: str | None = None


class Artist(Struct):
    name: str


class ExternalIds(Struct):
    isrc: str | None = None


class Track(Struct):
    """A track, a local file or a podcast episode."""

    id: str | None = None
    name: str | None = None
    type: str = "track"
    artists: list[Named] | None = None
    external_ids: ExternalIds | None = None

    def remote(self) -> RemoteTrack:
        artist = self.artists[0].name if self.artists else None
        isrc = self.external_ids.isrc if self.external_ids else None
        return RemoteTrack(artist or "", self.name or "", self.id, isrc)


class Entry(Struct):
    """A place in a playlist or in the liked songs. `track` is the older name of `item`."""

    item: Track | None = None
    track: Track | None = None


class Album(Struct):
    name: str
    tracks: Page[Track]


class Found(Struct):
    tracks: Page[Track]


class Account(Struct):
    id: str
    display_name: str | None = None


class Count(Struct):
    total: int


class Playlist(Struct):
    """`tracks` is the older name of `items`."""

    id: str
    name: str | None = None
    items: Count | None = None
    tracks: Count | None = None

    def summary(self) -> PlaylistSummary:
        count = self.items or self.tracks
        return PlaylistSummary(self.id, self.name or "", count.total if count else 0)


def unwrap(entries: Iterable[Entry | None]) -> list[Track | None]:
    return [(entry.item or entry.track) if entry else None for entry in entries]


def remote_playlist(title: str, items: Iterable[Track | None]) -> RemotePlaylist:
    """Accounts for every item as a track, an episode or something unavailable."""
    tracks, skipped, unavailable = [], 0, 0
    for item in items:
        if item is None or not (item.id or item.name):
            unavailable += 1
        elif item.type != "track" or item.artists is None:
            skipped += 1
        else:
            tracks.append(item.remote())
    return RemotePlaylist(title, tuple(tracks), skipped, unavailable)
