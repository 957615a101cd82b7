"""The first stage: everything that `best` counts or factorises from the playlists."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from models.arrays import Floats, Ints, Ragged
from models.audio import CONTINUOUS
from models.best.kernels import summed_places
from models.dataset import Dataset, Origin
from models.embedding import Embedding
from models.scale import Scale
from models.titles import Titles

SOUND = CONTINUOUS[:9]


@dataclass(frozen=True)
class Index:
    """Works on songs, so that the releases of one recording pool their evidence."""

    songs: Ragged  # per playlist, in its order
    artists: Ragged  # per playlist, each once
    artist_depths: Floats  # one per value of `artists`: the square root of how many tracks they have there
    song_playlists: Ragged
    artist_playlists: Ragged
    artist_playlist_depths: Floats  # as `artist_depths`, for `artist_playlists`
    artist_songs: Ragged  # per artist, their listed songs, most listed first
    song_releases: Ragged  # per song, its listed tracks that have a name
    titles: Titles
    embedding: Embedding
    directions: Floats  # (playlists, factors), of length 1

    personal: Floats  # per playlist: 1 if someone made it for themselves
    norms: Floats  # per playlist
    track_listings: Ints
    track_album: Ints  # or -1
    album_listings: Ints  # with a last entry of 0, for tracks without an album
    song_track: Ints  # its most listed release
    song_artist: Ints
    song_listings: Floats  # how many playlists have it
    song_facts: Floats  # (songs, 3): personal playlists, mean place in them, their mean length
    artist_facts: Floats  # (artists, 4): playlists, personal playlists, entries, listed songs
    scale: Scale
    sound: Floats  # (songs, SOUND), standardised, with no gaps

    @classmethod
    def fit(cls, data: Dataset, report: Callable[[float], None]) -> Self:
        embedding, directions = Embedding.fit(data, report)
        songs = data.relabelled(data.track_song)
        by_song = songs.matrix(data.song_count).minimum(1)
        by_artist = data.relabelled(data.track_artist).matrix(data.artist_count)
        depths = by_artist.sqrt()
        depths_by_artist = depths.tocsc()
        personal = (data.origins == Origin.PERSONAL).astype(np.float32)
        song_artist = data.track_artist[data.song_starts[:-1]]
        song_playlists = Ragged.by_column(by_song)
        listings = song_playlists.lengths
        listed = np.argsort(-listings, kind="stable")[: np.count_nonzero(listings)].astype(np.int32)
        releases = np.flatnonzero((data.listings > 0) & data.named).astype(np.int32)
        artist_songs = _grouped(listed, song_artist, data.artist_count)
        lengths = songs.lengths.astype(np.float32)
        song_facts = [
            by_song.T @ personal,
            (summed_places(songs.starts, songs.values, data.song_count) + 1) / (listings + 2),
            (by_song.T @ np.log1p(lengths)) / np.maximum(listings, 1),
        ]
        artist_facts = [
            np.diff(depths_by_artist.indptr),
            by_artist.minimum(1).T @ personal,
            np.bincount(data.track_artist, data.listings),
            artist_songs.lengths,
        ]
        sound = data.audio[data.song_starts[:-1], : len(SOUND)]
        scale = Scale.fit(sound)
        albums = _albums(data)
        return cls(
            songs=songs,
            artists=Ragged(depths.indptr.astype(np.int64), depths.indices),
            artist_depths=depths.data,
            song_playlists=song_playlists,
            artist_playlists=Ragged.by_column(depths_by_artist),
            artist_playlist_depths=depths_by_artist.data,
            artist_songs=artist_songs,
            song_releases=_grouped(releases, data.track_song, data.song_count),
            titles=Titles.fit(data.titles),
            embedding=embedding,
            directions=directions,
            personal=personal,
            norms=np.sqrt(lengths + 10),
            track_listings=data.listings,
            track_album=albums,
            album_listings=np.bincount(albums[albums >= 0], data.listings[albums >= 0], albums.max() + 2).astype(int),
            song_track=np.lexsort((-data.listings, data.track_song))[data.song_starts[:-1]].astype(np.int32),
            song_artist=song_artist,
            song_listings=listings.astype(np.float32),
            song_facts=np.column_stack(song_facts).astype(np.float32),
            artist_facts=np.column_stack(artist_facts).astype(np.float32),
            scale=scale,
            sound=_without_gaps(scale.standardised(sound), by_song, song_artist),
        )


def _grouped(members: Ints, labels: Ints, count: int) -> Ragged:
    groups = Ragged.grouping(labels[members], count)
    return Ragged(groups.starts, members[groups.values])


def _albums(data: Dataset) -> Ints:
    """The albums of tracks that someone chose for themselves.

    Collections of curated playlists often lack albums. Knowing a curated track's album would then tell the ranker
    that a held-out playlist has the track.
    """
    chosen = np.zeros(data.track_count, bool)
    chosen[data.playlists.values[np.repeat(data.origins != Origin.CURATED, data.playlists.lengths)]] = True
    return np.where(chosen, data.track_album, -1).astype(np.int32)


def _without_gaps(sound: Floats, by_song: Any, song_artist: Ints) -> Floats:
    """Gaps are filled from the artist and from the song's playlists, so the ranker cannot tell who has features."""
    known = ~np.isnan(sound).any(axis=1)
    sound = np.nan_to_num(sound)
    playlists = (by_song @ sound) / (by_song @ known.astype(np.float32) + 1)[:, None]
    company = (by_song.T @ playlists) / np.maximum(by_song.getnnz(axis=0), 1)[:, None]
    artist_sums = np.column_stack([np.bincount(song_artist, column) for column in sound.T])
    guess = (artist_sums[song_artist] + 2 * company) / (np.bincount(song_artist, known)[song_artist, None] + 2)
    return np.where(known.reshape(-1, 1), sound, guess).astype(np.float32)
