"""Names and public ids for the positions that models use. Part of a bundle, so serving needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.library.names import song_key
from models.arrays import Ints, Lookup, Texts
from models.dataset import Dataset


@dataclass(frozen=True)
class Named:
    """A track as people and stored rows know it."""

    artist: str
    title: str
    spotify_id: str | None = None

    @property
    def uri(self) -> str | None:
        return f"spotify:track:{self.spotify_id}" if self.spotify_id else None


@dataclass(frozen=True)
class Catalog:
    data: Dataset

    # One entry per track. Unknown text is empty.
    artists: Texts
    titles: Texts
    title_keys: Texts  # `names.title_key`
    spotify_ids: Texts
    listings: Ints  # how many playlists and listeners have it
    durations_ms: Ints  # or 0
    years: Ints  # or 0
    explicit: Ints  # 1, 0, or -1 for unknown

    song_tracks: Ints  # per song: its most listed track
    artist_tracks: Ints  # per artist: their most listed track
    artist_keys: Texts  # per artist: `names.artist_key`
    artist_listings: Ints  # per artist

    track_by_id: Lookup
    track_by_isrc: Lookup  # in capitals
    track_by_song: Lookup  # `names.song_key`, to the song's most listed track
    artist_by_key: Lookup
    artist_by_id: Lookup
    album_by_id: Lookup
    playlist_by_key: Lookup  # to a row of `data.playlists`
    playlist_keys: Texts

    def named(self, track: int | np.integer) -> Named:
        return Named(self.artists[track], self.titles[track], self.spotify_ids[track] or None)

    def positions(self, tracks: Sequence[Named]) -> Ints:
        """Where stored tracks stand in this catalog, by id or else by song; -1 for those that it lacks."""
        by_id = self.track_by_id.find(track.spotify_id or "" for track in tracks)
        by_song = self.track_by_song.find(song_key(track.artist, track.title) for track in tracks)
        return np.where(by_id >= 0, by_id, by_song)

    def known(self, tracks: Sequence[Named]) -> Ints:
        """The `positions` of those that it has."""
        found = self.positions(tracks)
        return found[found >= 0]

    def artist_name(self, artist: int | np.integer) -> str:
        return self.artists[self.artist_tracks[artist]]
