"""Names and audio features for bare Spotify ids, from ReccoBeats, which needs no key."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, TypeVar

from msgspec import Struct

from app.errors import SegueError
from app.services.remote import RemoteTrack
from app.services.transport import Service, join
from app.settings import Settings
from models.audio import CATEGORIES, FEATURES

MAX_IDS = 1_000
_BATCH = 40
_RECCOBEATS = Service("reccobeats", "ReccoBeats", 'You can type the songs as "Artist - Title" instead.')

T = TypeVar("T")


class _Reply(Struct, Generic[T]):
    content: list[T | None]


class _Artist(Struct):
    name: str | None = None


class _Track(Struct, rename="camel"):
    href: str | None = None
    track_title: str | None = None
    artists: list[_Artist] | None = None
    isrc: str | None = None
    duration_ms: float | None = None


def look_up(settings: Settings, spotify_ids: Sequence[str]) -> dict[str, RemoteTrack]:
    """The tracks that ReccoBeats knows among the first `MAX_IDS` distinct ids, by id and in the order given.

    Failing to get the names is a `SegueError`. Failing to get audio features leaves `audio` as None.
    """
    wanted = list(dict.fromkeys(spotify_ids))[:MAX_IDS]
    described = {_spotify_id(track.href): track for track in _fetch(settings, "track", wanted, _Reply[_Track])}
    tracks = {id_: named for id_ in wanted if id_ in described and (named := _named(id_, described[id_]))}
    with suppress(SegueError):
        for features in _fetch(settings, "audio-features", list(tracks), _Reply[dict[str, Any]]):
            id_ = _spotify_id(features.get("href"))
            if id_ in tracks:
                audio = _audio({"duration_ms": described[id_].duration_ms} | features)
                tracks[id_] = replace(tracks[id_], audio=audio or None)
    return tracks


def _fetch(settings: Settings, path: str, ids: list[str], shape: type[_Reply[T]]) -> Iterator[T]:
    def ask(start: int) -> _Reply[T]:
        query = {"ids": ",".join(ids[start : start + _BATCH])}
        return _RECCOBEATS.get(settings, join(settings.reccobeats_url, path), query, shape)

    for reply in _RECCOBEATS.in_parallel(settings, ask, range(0, len(ids), _BATCH)):
        yield from filter(None, reply.content)


def _spotify_id(href: object) -> str:
    """Replies come in any order and under ReccoBeats' own ids, so only their link says which track is which."""
    return str(href).partition("?")[0].rstrip("/").rpartition("/")[2]


def _named(spotify_id: str, track: _Track) -> RemoteTrack | None:
    if not (track.track_title and track.artists and track.artists[0].name):
        return None
    return RemoteTrack(track.artists[0].name, track.track_title, spotify_id, track.isrc or None)


def _audio(features: dict[str, Any]) -> dict[str, float]:
    return {name: float(features[name]) for name in FEATURES if _is_known(name, features.get(name))}


def _is_known(name: str, value: object) -> bool:
    if name in CATEGORIES:
        return value in CATEGORIES[name]  # a key of -1 means that none was detected
    return isinstance(value, int | float) and math.isfinite(value)
