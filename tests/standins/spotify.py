"""A stand-in for Spotify's Web API."""

import json
import re
from dataclasses import dataclass

from .server import Reply, Request
from .songs import EPISODE, Song, made_up_id
from .spotify_accounts import Account, SpotifyAccounts

_SCOPES = {
    "GET me/playlists": "playlist-read-private",
    "GET me/tracks": "user-library-read",
    "GET me/top/tracks": "user-top-read",
    "POST me/playlists": "playlist-modify-private",
}


@dataclass
class Playlist:
    id: str
    title: str
    entries: list
    owner: str | None
    public: bool

    @property
    def track_ids(self) -> list[str]:
        return [song.id for song in self.entries]


class SpotifyStandIn(SpotifyAccounts):
    """Spotify's API and accounts service. It starts with the accounts "account-a" and "account-b".

    `log_in_as`: whom /authorize logs in before redirecting straight back; None declines.
    `saved`: the playlists created through the API, each with `title`, `owner` and `track_ids`.
    `refuses_app_token`: makes a playlist's items answer 401 without a login.
    `entry_key`: "item", or the older "track".
    `token_lifetime`, `rotates_refresh_tokens`: what token replies hold.

    To spoil the second call that adds tracks: `fail("server_error", "POST .*/items", nth=2)`.
    """

    def __init__(self):
        super().__init__()
        self.saved: list[Playlist] = []
        self.refuses_app_token = False
        self.entry_key = "item"
        self._playlists: dict[str, Playlist] = {}
        self._albums: dict[str, tuple[str, list[Song]]] = {}
        self._artists: dict[str, str] = {}
        self._catalog: dict[str, Song] = {}

    @property
    def settings(self) -> dict[str, str]:
        return {
            "spotify_api_url": f"{self.url}/v1/",
            "spotify_accounts_url": f"{self.url}/",
            "spotify_client_id": self.client_id,
            "spotify_client_secret": self.client_secret,
        }

    def add_playlist(self, title: str, entries, *, id=None, owner: str | None = None, public: bool = True) -> str:
        """Returns its id. An entry is a `Song`, `EPISODE`, or None for a track that has gone."""
        id = id or made_up_id(f"playlist {len(self._playlists)}")
        self._playlists[id] = Playlist(id, title, list(entries), owner, public)
        return id

    def add_album(self, title: str, songs, *, id=None) -> str:
        id = id or made_up_id(f"album {title}")
        self._albums[id] = (title, list(songs))
        return id

    def add_artist(self, name: str, *, id=None) -> str:
        id = id or made_up_id(f"artist {name}")
        self._artists[id] = name
        return id

    def add_songs(self, songs) -> None:
        """Makes songs findable by search, which is loose: it returns any whose title holds the one asked for."""
        self._catalog.update((song.id, song) for song in songs)

    def answer(self, request: Request) -> Reply:
        if request.path == "/authorize":
            return self._authorize(request)
        if request.path == "/api/token":
            return self._token(request)
        path = request.path.removeprefix("/v1/")
        grant = self._access_tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if grant is None:
            return _error(401, "The access token expired")
        if grant.account and not grant.account.listed:
            return Reply(b"Check settings on developer.spotify.com/dashboard, the user may not be registered.", 403)
        scope = _SCOPES.get(f"{request.method} {path}")
        if scope and grant.scopes is not None and scope not in grant.scopes:
            return _error(403, "Insufficient client scope")
        if int(request.query.get("limit", 0)) > (10 if path == "search" else 50):
            return _error(400, "Invalid limit")
        match path.split("/"):
            case ["me", *rest] if grant.account:
                return self._me(request, rest, grant.account)
            case ["me", *_]:
                return _error(401, "Valid user authentication required")
            case ["playlists", _, "items"] if self.refuses_app_token and not grant.account:
                return _error(401, "Valid user authentication required")
            case ["playlists", id, *rest] if id in self._playlists and not id.startswith("37i9dQZ"):
                return self._playlist(request, self._playlists[id], rest, grant.account)
            case ["albums", id, *rest] if id in self._albums:
                title, songs = self._albums[id]
                page = self._page(request, songs, lambda song: _item(song, with_isrc=False), default_limit=50)
                return Reply(page if rest else {"id": id, "name": title, "tracks": page})
            case ["artists", id] if id in self._artists:
                return Reply({"id": id, "name": self._artists[id]})
            case ["search"]:
                title = re.search(r'track:"([^"]*)"', request.query["q"])[1].casefold()
                hits = [song for song in self._catalog.values() if title in song.title.casefold()]
                return Reply({"tracks": self._page(request, hits, _item)})
        return _error(404, "Resource not found")

    def _me(self, request: Request, path: list[str], account: Account) -> Reply:
        match request.method, path:
            case "GET", []:
                return Reply({"id": made_up_id(account.name), "display_name": account.name})
            case "GET", ["tracks"]:
                return Reply(self._page(request, account.liked, lambda song: {"track": _item(song)}))
            case "GET", ["top", "tracks"]:
                return Reply(self._page(request, account.top, _item))
            case "GET", ["playlists"]:
                own = [playlist for playlist in self._playlists.values() if playlist.owner == account.name]
                return Reply(self._page(request, own, self._summary))
            case "POST", ["playlists"]:
                asked = json.loads(request.body)
                id = self.add_playlist(asked["name"], [], owner=account.name, public=asked.get("public", True))
                self.saved.append(self._playlists[id])
                return Reply(self._summary(self._playlists[id]), 201)
        return _error(404, "Resource not found")

    def _playlist(self, request: Request, playlist: Playlist, path: list[str], account: Account | None) -> Reply:
        owns = account is not None and account.name == playlist.owner
        match request.method, path:
            case "GET", [] if playlist.public or owns:
                return Reply(self._summary(playlist))
            case "GET", ["items"] if playlist.public or owns:
                return Reply(self._page(request, playlist.entries, lambda entry: {self.entry_key: _item(entry)}))
            case "POST", ["items"] if owns:
                asked = json.loads(request.body)
                uris = asked if isinstance(asked, list) else asked["uris"]
                ids = [uri.removeprefix("spotify:track:") for uri in uris]
                if len(ids) > 100:
                    return _error(400, "You can add a maximum of 100 tracks per request.")
                playlist.entries += [self._catalog.get(id) or Song("Unknown", "Unknown", id) for id in ids]
                return Reply({"snapshot_id": str(len(playlist.entries))}, 201)
            case "POST", ["items"]:
                return _error(403, "You cannot add tracks to a playlist you don't own.")
        return _error(404, "Resource not found")

    def _summary(self, playlist: Playlist) -> dict:
        return {"id": playlist.id, "name": playlist.title, f"{self.entry_key}s": {"total": len(playlist.entries)}}

    def _page(self, request: Request, things: list, describe, default_limit: int = 20) -> dict:
        offset, limit = int(request.query.get("offset", 0)), int(request.query.get("limit", default_limit))
        end = offset + limit
        return {
            "items": [describe(thing) for thing in things[offset:end]],
            "total": len(things),
            "offset": offset,
            "limit": limit,
            "next": f"{self.url}{request.path}?offset={end}&limit={limit}" if end < len(things) else None,
        }


def _item(entry: Song | str | None, with_isrc: bool = True) -> dict | None:
    if entry is None:
        return None
    if entry == EPISODE:
        return {"type": "episode", "id": made_up_id(EPISODE), "name": "Episode 1"}
    track = {"type": "track", "id": entry.id, "name": entry.title, "artists": entry.credits, "is_local": entry.local}
    if with_isrc:
        track["external_ids"] = {"isrc": entry.isrc} if entry.isrc else {}
    return track


def _error(status: int, message: str) -> Reply:
    return Reply({"error": {"status": status, "message": message}}, status)
