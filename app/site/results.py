"""Saved results, each at an address of its own."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

import msgspec
from sqlalchemy import Connection, delete, insert, select

from app.database import Store
from app.errors import SegueError
from app.intake.rows import Music
from app.library.catalog import Named
from app.recommending.grouping import GroupResult, GroupWishes
from app.recommending.members import Roster
from app.recommending.results import Result, Wishes
from app.site.tables import musics, new_key, now, results, to_json

LISTED = 100

Given = TypeVar("Given", Music, Roster)


class Continuation(msgspec.Struct, frozen=True, tag=True):
    wishes: Wishes
    result: Result
    previous: str | None = None  # the result that was steered into this one
    change: str = ""  # what was done to it, in words
    playlists: tuple[str, ...] = ()  # the choice, if the music holds several
    guesses: tuple[Named, ...] = ()  # what the lines that are only a title may mean


class MemberNote(msgspec.Struct, frozen=True):
    """What was made of one member's music."""

    artists: tuple[str, ...]
    rows: int = 0  # none for a member given by user ID
    recognised: int = 0
    playlists: tuple[str, ...] = ()  # the choice, if their music holds several
    playlist: str | None = None


class Group(msgspec.Struct, frozen=True, tag=True):
    result: GroupResult
    wishes: GroupWishes
    notes: tuple[MemberNote, ...]  # per member


@dataclass(frozen=True)
class Saved:
    id: str
    family: str
    owner: str
    founder: str  # the owner of the family's first result, and so of its music
    title: str
    body: Continuation | Group
    music_id: str | None


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    created_at: datetime


class Results:
    def __init__(self, site: Store) -> None:
        self._site = site

    def add(
        self,
        owner: str,
        title: str,
        body: Continuation | Group,
        music: Music | Roster | None = None,
        after: Saved | None = None,
    ) -> str:
        """A result that comes `after` another joins its family, and has the same music unless given new."""
        key, body_json, music_json = new_key(), to_json(body), to_json(music)
        family, music_id = (after.family, after.music_id) if after else (key, None)
        with self._site.writing() as connection:
            if after:
                _read(connection, after.id)  # it may just have been deleted
            if music is not None:
                music_id = key
                connection.execute(insert(musics).values(id=key, family=family, body=music_json))
            row = {"id": key, "family": family, "owner": owner, "title": title, "body": body_json, "music_id": music_id}
            connection.execute(insert(results).values(**row, created_at=now()))
        return key

    def get(self, key: str) -> Saved:
        with self._site.reading() as connection:
            return _read(connection, key)

    def music(self, saved: Saved) -> Music:
        return self._given(saved, Music)

    def roster(self, saved: Saved) -> Roster:
        return self._given(saved, Roster)

    def of_browser(self, owner: str) -> list[Listed]:
        """The latest of each family, newest first."""
        columns = (results.c.family, results.c.id, results.c.title, results.c.created_at)
        query = select(*columns).where(results.c.owner == owner).order_by(results.c.created_at.desc())
        latest: dict[str, Listed] = {}
        with self._site.reading() as connection:
            for family, *row in connection.execute(query):
                latest.setdefault(family, Listed(*row))
        return list(latest.values())[:LISTED]

    def delete(self, saved: Saved, browser: str) -> None:
        """The founder deletes the music and all that was made from it. Others delete only their own versions."""
        if browser not in (saved.owner, saved.founder):
            raise SegueError("not_yours", "Only the browser that made this list can delete it.", 403)
        with self._site.writing() as connection:
            family = delete(results).where(results.c.family == saved.family)
            if browser == saved.founder:
                connection.execute(family)
                connection.execute(delete(musics).where(musics.c.family == saved.family))
            else:
                connection.execute(family.where(results.c.owner == browser))

    def _given(self, saved: Saved, kind: type[Given]) -> Given:
        with self._site.reading() as connection:
            body = connection.scalar(select(musics.c.body).where(musics.c.id == saved.music_id))
        if body is None:
            raise _gone()
        return msgspec.json.decode(body, type=kind)


def _read(connection: Connection, key: str) -> Saved:
    first = results.alias()
    query = select(results, first.c.owner.label("founder")).join(first, first.c.id == results.c.family)
    row = connection.execute(query.where(results.c.id == key)).first()
    if row is None:
        raise _gone()
    body = msgspec.json.decode(row.body, type=Continuation | Group)
    return Saved(row.id, row.family, row.owner, row.founder, row.title, body, row.music_id)


def _gone() -> SegueError:
    return SegueError("no_such_result", "There is no list at this address. It may have been deleted.", 404)
