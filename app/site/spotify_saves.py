"""Saving a list to Spotify. Each step is recorded, so that trying again goes on from there and repeats nothing."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256

import msgspec
from sqlalchemy import insert, select, update

from app.database import Store
from app.errors import SegueError
from app.library.catalog import Named
from app.services.spotify import Spotify
from app.site.tables import now, spotify_saves, to_json

MAX_SEARCHES = 25  # a few hundred would spend the app's quota for a day
_LONGEST_SAVE = timedelta(minutes=3)


class Save(msgspec.Struct):
    ids: list[str] | None = None
    earlier_playlists: list[str] | None = None  # the account's empty ones, before ours was asked for
    playlist_id: str | None = None
    done: bool = False


class Saving:
    def __init__(self, site: Store, browser: str, title: str, tracks: Sequence[Named]) -> None:
        self._site, self._title, self._tracks = site, title, tracks
        self._key = {"browser": browser, "digest": sha256(to_json([title, tracks]).encode()).hexdigest()}

    def run(self, spotify: Spotify) -> Save:
        save = self._claim()
        try:
            if save.ids is None:
                save.ids = self._ids(spotify)
            if save.playlist_id is None:
                save.playlist_id = self._playlist(save, spotify)
                self._record(save, busy=True)
            if not save.done:
                spotify.add_tracks(save.playlist_id, save.ids[spotify.playlist_size(save.playlist_id) :])
                save.done = True
        finally:
            self._record(save, busy=False)
        return save

    def _ids(self, spotify: Spotify) -> list[str]:
        missing = [track for track in self._tracks if not track.spotify_id][:MAX_SEARCHES]
        found = {track: spotify.find_id(track.artist, track.title) for track in missing}
        ids = [id_ for track in self._tracks if (id_ := track.spotify_id or found.get(track))]
        if not ids:
            raise SegueError("nothing_to_save", "None of these songs could be found on Spotify, so nothing was saved.")
        return ids

    def _playlist(self, save: Save, spotify: Spotify) -> str:
        """A new playlist, unless an earlier try made one and only its answer was lost."""
        empty = [own.id for own in spotify.own_playlists() if not own.size and self._title.startswith(own.title)]
        if save.earlier_playlists is not None and (made := set(empty) - set(save.earlier_playlists)):
            return min(made)
        save.earlier_playlists = empty
        self._record(save, busy=True)
        return spotify.create_playlist(self._title)

    def _claim(self) -> Save:
        with self._site.writing() as connection:
            row = connection.execute(select(spotify_saves).filter_by(**self._key)).first()
            busy_until = now() + _LONGEST_SAVE
            if row is None:
                connection.execute(insert(spotify_saves).values(**self._key, progress="{}", busy_until=busy_until))
                return Save()
            if row.busy_until > now():
                raise SegueError("save_in_progress", "This list is being saved already. Give it a moment.", 409)
            connection.execute(update(spotify_saves).filter_by(**self._key).values(busy_until=busy_until))
        return msgspec.json.decode(row.progress, type=Save)

    def _record(self, save: Save, busy: bool) -> None:
        with self._site.writing() as connection:
            values = {"progress": to_json(save), "busy_until": now() + _LONGEST_SAVE * busy}
            connection.execute(update(spotify_saves).filter_by(**self._key).values(values))
