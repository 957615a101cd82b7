"""The people in a group, and where their music comes from."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from app.engine import Engine
from app.errors import SegueError
from app.intake.matching import Matched, RowMatch, match
from app.intake.rows import Music, Row
from app.library.names import artist_key
from app.recommending.editing import chosen_part
from models.arrays import distinct

MAX_MEMBERS = 50
MAX_NAME = 60
_SHOWN_ID = 12
_HASH = re.compile(r"[0-9a-f]{12,}$")


@dataclass(frozen=True)
class Person:
    name: str
    matched: Matched

    @classmethod
    def reading(cls, name: str, read: Callable[[], Music], engine: Engine) -> "Person":
        with errors_named(name):
            return cls(name, match(read(), engine.catalog))


class Brought(Struct, frozen=True):
    """A member's own music, and which of its playlists counts."""

    name: str
    music: Music
    playlist: str | None = None


class Roster(Struct, frozen=True):
    """A group as it was given, from which its list can be made again."""

    user_ids: tuple[str, ...]
    brought: tuple[Brought, ...]

    def people(self, engine: Engine, profile_music: Callable[[str], Music | None]) -> list[Person]:
        own = [Person.reading(b.name, partial(chosen_part, b.music, b.playlist), engine) for b in self.brought]
        return people_by_id(self.user_ids, engine, profile_music) + own

    def choosing(self, member: int, playlist: str | None) -> "Roster":
        """`member` is a place in `brought`."""
        brought = (replace(b, playlist=playlist) if place == member else b for place, b in enumerate(self.brought))
        return Roster(self.user_ids, tuple(brought))


@contextmanager
def errors_named(name: str) -> Iterator[None]:
    """Say whose music an error is about."""
    try:
        yield
    except SegueError as error:
        raise SegueError(error.code, f"{name}: {error.message}", error.status) from error


@dataclass(frozen=True)
class FoundListener:
    user_id: str
    label: str
    artists: list[str]


def find_listeners(text: str, engine: Engine, limit: int = 6) -> list[FoundListener]:
    """Library listeners by the start of their ID, or by one of their top artists. Profiles are never found."""
    listeners, catalog = engine.listeners, engine.catalog
    rows = listeners.starting_with(text.strip().lower(), limit)
    named = catalog.artist_by_key.find([artist_key(text)])
    for artist in distinct(np.concatenate([named[named >= 0], catalog.data.track_artist[engine.search.find(text, 3)]])):
        rows += listeners.fans_of(artist, limit)
    return [
        FoundListener(
            listeners.keys[row],
            _short_id(listeners.keys[row]),
            [catalog.artist_name(artist) for artist in listeners.top_artists[row] if artist >= 0],
        )
        for row in list(dict.fromkeys(rows))[:limit]
    ]


def people_by_id(user_ids: Sequence[str], engine: Engine, profile_music: Callable[[str], Music | None]) -> list[Person]:
    """Library listeners and saved profiles. Raises, naming every ID that is neither."""
    found = [_by_id(user_id.strip(), engine, profile_music) for user_id in user_ids]
    unknown = [f"“{user_id[:MAX_NAME]}”" for user_id, person in zip(user_ids, found, strict=True) if person is None]
    if unknown:
        raise SegueError("unknown_user", f"No listener or profile has the user ID {' or '.join(unknown)}.", 404)
    return [person for person in found if person]


def check_group_size(size: int) -> None:
    if size < 1:
        raise SegueError("no_members", "A group needs at least one member: a user ID, or someone's music.")
    if size > MAX_MEMBERS:
        raise SegueError("too_many_members", f"A group can have at most {MAX_MEMBERS} members.")


def _short_id(user_id: str) -> str:
    """The Taste Profile's IDs are 40 characters long."""
    return user_id if len(user_id) <= 2 * _SHOWN_ID else f"{user_id[:_SHOWN_ID]}…"


def listener_name(user_id: str, favourite: str | None) -> str:
    """Nobody can tell hashes apart in a list, so such a listener goes by their top artist."""
    digits = _HASH.search(user_id)
    return f"{favourite} fan {digits[0][:4]}" if digits and favourite else _short_id(user_id)


def _by_id(user_id: str, engine: Engine, profile_music: Callable[[str], Music | None]) -> Person | None:
    # Profiles come first, so that a later import cannot take over someone's ID.
    if (music := profile_music(user_id)) is not None:
        return Person(user_id, match(music, engine.catalog))
    listener = engine.listeners.find(user_id)
    if listener is None:
        return None
    catalog = engine.catalog
    query = engine.listeners.plays.query(listener, catalog.data)
    rows = tuple(
        RowMatch(Row(), "id", catalog.named(track) if catalog.data.named[track] else None, track, artist)
        for track, artist in zip(query.tracks.tolist(), query.artists.tolist(), strict=True)
    )
    favourite = engine.listeners.top_artists[listener, 0]
    name = listener_name(user_id, catalog.artist_name(favourite) if favourite >= 0 else None)
    return Person(name, Matched(rows, query, np.arange(len(rows)), np.unique(query.songs(catalog.data))))
