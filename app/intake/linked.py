"""Fetching what playlist, album, artist and short links point to: from the library if it knows, else from Spotify."""

from collections.abc import Iterable

import numpy as np

from app.errors import SegueError
from app.intake.collecting import Entry, Part
from app.intake.fields import isrc_in
from app.intake.limits import MAX_COLLECTION_LINKS, MAX_REMOTE_LINKS, too_large
from app.intake.links import Link, entry_for, parse_link
from app.intake.rows import EPISODE, Row, Skipped, tidy
from app.library.catalog import Catalog
from app.services.remote import RemotePlaylist, RemoteTrack
from app.settings import Settings


class Follower:
    """Follows the links of one input, within its limits."""

    def __init__(self, catalog: Catalog, settings: Settings, spotify_token: str | None) -> None:
        self.catalog = catalog
        self._settings = settings
        self._token = spotify_token
        self._followed: set[Link] = set()
        self._asked = 0
        self.failures: list[SegueError] = []

    def follow(self, link: Link, address: str) -> Part:
        """A link that fails becomes a skipped entry and a note in `failures`. One that is repeated counts once."""
        if link in self._followed:
            return Part([])
        self._followed.add(link)
        if len(self._followed) > MAX_COLLECTION_LINKS:
            raise too_large(f"This has more than {MAX_COLLECTION_LINKS} links to playlists, albums and artists")
        try:
            return self._part(link, address)
        except SegueError as error:
            self.failures.append(error)
            return Part([Skipped(tidy(address), error.message)])

    def _part(self, link: Link, address: str) -> Part:
        if link.kind == "short":
            link = self._expanded(link.id)
            if entry := entry_for(link, address):
                return Part([entry])
        return self._from_library(link) or self._from_spotify(link)

    def _from_library(self, link: Link) -> Part | None:
        catalog = self.catalog
        if link.kind == "library":
            playlist = catalog.playlist_by_key.get(link.id)
            if playlist is None:
                message = f"The library has no playlist “{tidy(link.id)}”. Check the ID, or paste the songs instead."
                raise SegueError("unknown_playlist", message, 404)
            return Part(self._rows(catalog.data.playlists[playlist].tolist()), catalog.data.titles[playlist])
        if link.kind == "artist" and (artist := catalog.artist_by_id.get(link.id)) is not None:
            return Part([Row(catalog.artist_name(artist))])
        if link.kind == "album" and (album := catalog.album_by_id.get(link.id)) is not None:
            return Part(self._rows(np.flatnonzero(catalog.data.track_album == album).tolist()), ordered=False)
        return None

    def _rows(self, tracks: Iterable[int]) -> list[Entry]:
        named = map(self.catalog.named, tracks)
        return [Row(n.artist or None, n.title or None, n.spotify_id) for n in named if n.title or n.spotify_id]

    def _from_spotify(self, link: Link) -> Part:
        from app.services.spotify import Spotify  # slow to import, and most inputs need no service

        self._count_request()
        spotify = Spotify(self._settings, self._token)
        if link.kind == "artist":
            return Part([Row(tidy(spotify.artist_name(link.id)))])
        if link.kind == "album":
            return Part(remote_part(spotify.album(link.id)).entries)
        return remote_part(spotify.playlist(link.id))

    def _expanded(self, url: str) -> Link:
        from app.services import short_links

        self._count_request()
        link = parse_link(short_links.expand(self._settings, url))
        if link is None or link.kind == "short":
            message = "That short link does not lead to a playlist, album, artist or track."
            raise SegueError("unsupported_link", message)
        return link

    def _count_request(self) -> None:
        # A service that is down would cost one timeout for each link.
        if outage := next((failure for failure in self.failures if failure.status == 503), None):
            raise outage
        self._asked += 1
        if self._asked > MAX_REMOTE_LINKS:
            raise SegueError("too_many_links", f"Segue asks Spotify about {MAX_REMOTE_LINKS} links at a time.")


def remote_part(playlist: RemotePlaylist) -> Part:
    entries: list[Entry] = list(map(remote_row, playlist.tracks))
    if playlist.skipped:
        entries.append(Skipped("Podcasts", EPISODE, playlist.skipped))
    if playlist.unavailable:
        entries.append(Skipped("Unavailable tracks", "no longer on Spotify", playlist.unavailable))
    return Part(entries, playlist.title)


def remote_row(track: RemoteTrack) -> Row:
    return Row(
        tidy(track.artist) or None,
        tidy(track.title) or None,
        track.spotify_id,
        isrc_in(track.isrc or ""),
        audio=dict(track.audio) if track.audio else None,
    )
