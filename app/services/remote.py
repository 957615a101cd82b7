"""Music as an outside service describes it, before it is matched to the library."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class RemoteTrack:
    artist: str  # the first one credited; a local file may have none
    title: str
    spotify_id: str | None  # None for a local file
    isrc: str | None = None
    audio: Mapping[str, float] | None = None  # the known ones among `models.audio.FEATURES`


@dataclass(frozen=True)
class RemotePlaylist:
    title: str  # empty when the service would not say
    tracks: tuple[RemoteTrack, ...]
    skipped: int = 0  # podcast episodes
    unavailable: int = 0  # entries that the service no longer describes


@dataclass(frozen=True)
class PlaylistSummary:
    id: str
    title: str
    size: int
