"""Reading music from Spotify, and saving a list to it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import methodcaller
from typing import TypeVar

from app.errors import SegueError
from app.library.names import plain_title, song_key
from app.services import spotify_replies as replies
from app.services.remote import PlaylistSummary, RemotePlaylist
from app.services.spotify_connection import Connection
from app.services.spotify_errors import READING, SAVING
from app.services.spotify_replies import PAGE_SIZE, Entry, Page, Playlist, Track
from app.settings import Settings

MAX_TRACKS = 20_000
MAX_TOP_TRACKS = 100
MAX_PLAYLISTS = 1_000
_ADD_SIZE = 100
_TITLE_LENGTH = 100

T = TypeVar("T")


class Spotify:
    """Spotify for the length of one request: as the listener who holds `access_token`, or else as the app.

    Nothing is sent until a method is called. Every failure is a `SegueError` whose code starts with `spotify_`.
    """

    def __init__(self, settings: Settings, access_token: str | None = None) -> None:
        self._settings = settings
        self._reading = Connection(READING, settings, access_token)
        self._saving = Connection(SAVING, settings, access_token)

    def playlist(self, playlist_id: str) -> RemotePlaylist:
        """The whole playlist, in order. One with no songs, or with more than `MAX_TRACKS`, is an error."""

        def page(offset: int) -> Page[Entry]:
            return self._reading.read(
                lambda api: api.playlist_items(playlist_id, limit=PAGE_SIZE, offset=offset), Page[Entry], playlist_id
            )

        first = page(0)
        if first.total > MAX_TRACKS:
            message = (
                f"That playlist has {first.total:,} tracks, and Segue reads up to {MAX_TRACKS:,}. "
                "In Spotify's desktop app, select some of them, copy, and paste them here."
            )
            raise SegueError("spotify_playlist_too_long", message, 413)
        items = replies.unwrap(self._items(first, page, MAX_TRACKS))
        title = ""
        with suppress(SegueError):  # the tracks are worth having without it
            named = self._reading.read(lambda api: api.playlist(playlist_id, fields="name"), replies.Named)
            title = named.name or ""
        return _songs(title, items, "That playlist has no songs in it.")

    def album(self, album_id: str) -> RemotePlaylist:
        def page(offset: int) -> Page[Track]:
            return self._reading.read(lambda api: api.album_tracks(album_id, PAGE_SIZE, offset), Page[Track])

        album = self._reading.read(lambda api: api.album(album_id), replies.Album)
        return _songs(album.name, self._items(album.tracks, page, MAX_TRACKS), "That album has no songs in it.")

    def artist_name(self, artist_id: str) -> str:
        return self._reading.read(lambda api: api.artist(artist_id), replies.Artist).name

    def account_name(self) -> str:
        """Call this straight after a login: it is how to learn that Spotify refuses the account."""
        self._reading.require_login()
        account = self._reading.read(lambda api: api.current_user(), replies.Account)
        return account.display_name or account.id

    def own_playlists(self) -> list[PlaylistSummary]:
        """The first `MAX_PLAYLISTS` that the listener owns or follows."""

        def page(offset: int) -> Page[Playlist]:
            return self._reading.read(lambda api: api.current_user_playlists(PAGE_SIZE, offset), Page[Playlist])

        self._reading.require_login()
        return [playlist.summary() for playlist in self._items(page(0), page, MAX_PLAYLISTS) if playlist]

    def liked_songs(self) -> RemotePlaylist:
        """The newest `MAX_TRACKS`, newest first."""

        def page(offset: int) -> Page[Entry]:
            return self._reading.read(lambda api: api.current_user_saved_tracks(PAGE_SIZE, offset), Page[Entry])

        self._reading.require_login()
        items = replies.unwrap(self._items(page(0), page, MAX_TRACKS))
        return _songs("Liked Songs", items, "You have no liked songs on Spotify yet.")

    def top_tracks(self) -> RemotePlaylist:
        """The listener's `MAX_TOP_TRACKS` favourites of about the last six months, best first."""

        def page(offset: int) -> Page[Track]:
            return self._reading.read(lambda api: api.current_user_top_tracks(PAGE_SIZE, offset), Page[Track])

        self._reading.require_login()
        items = self._items(page(0), page, MAX_TOP_TRACKS)
        return _songs("Top tracks", items, "Spotify has no top tracks for you yet.")

    def find_id(self, artist: str, title: str) -> str | None:
        """The id of that very song, or None. A few hundred searches spend a day's quota, so callers set a bound."""
        query = f"track:{_phrase(plain_title(title))} artist:{_phrase(artist)}"
        found = self._saving.read(lambda api: api.search(query, limit=10, type="track"), replies.Found)
        wanted = song_key(artist, title)
        for track in filter(None, found.tracks.items):
            # Sources disagree about who leads a duet.
            if any(song_key(credit.name or "", track.name or "") == wanted for credit in track.artists or ()):
                return track.id
        return None

    def create_playlist(self, title: str) -> str:
        """The id of a new, empty, private playlist. Never retried."""
        name = title.strip()[:_TITLE_LENGTH] or "Segue"
        created = self._saving.write(
            lambda api: api.current_user_playlist_create(name, public=False, description="Made with Segue"), Playlist
        )
        return created.id

    def playlist_size(self, playlist_id: str) -> int:
        return self._saving.read(lambda api: api.playlist_items(playlist_id, limit=1), replies.Count, playlist_id).total

    def add_tracks(self, playlist_id: str, spotify_ids: Sequence[str]) -> None:
        """Appends the tracks in order. Never retried: after a failure, `playlist_size` says where to resume."""
        for start in range(0, len(spotify_ids), _ADD_SIZE):
            add = methodcaller("playlist_add_items", playlist_id, spotify_ids[start : start + _ADD_SIZE])
            self._saving.write(add, object, playlist_id)

    def _items(self, first: Page[T], page: Callable[[int], Page[T]], most: int) -> list[T | None]:
        # Offsets, unlike `next` links, can be fetched side by side and cannot lead the token to another host.
        offsets = range(first.limit, min(first.total, most), first.limit)
        pages = [first, *READING.in_parallel(self._settings, page, offsets)]
        return [item for each in pages for item in each.items][:most]


def _songs(title: str, items: list[Track | None], if_empty: str) -> RemotePlaylist:
    playlist = replies.remote_playlist(title, items)
    if not playlist.tracks:
        advice = 'Try another playlist, or type a few songs as "Artist - Title".'
        raise SegueError("spotify_empty_playlist", f"{if_empty} {advice}", 422)
    return playlist


def _phrase(name: str) -> str:
    return '"' + name.replace('"', " ") + '"'
