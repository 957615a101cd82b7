"""The songs and artists that a network has a vector for. Both are called items, and the songs come first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, largest, pick, unit_rows
from models.base import BadSettings, Credit, ListedScores, Scores
from models.dataset import Dataset, Query
from models.embedding import Embedding
from models.neural.settings import NeuralSettings


def lacks_shared_songs(data: Dataset) -> str | None:
    fewest = NeuralSettings.min_playlists
    return f"a song that is in {fewest} or more playlists" if _song_listings(data).max() < fewest else None


@dataclass(frozen=True)
class Vocabulary:
    songs: Ints
    artists: Ints
    song_item: Ints  # per song of the library, or -1
    artist_item: Ints  # per artist of the library, or -1
    item_artist: Ints  # the item of each item's artist; an artist's is itself
    frequencies: Floats  # per item: the share of playlists that hold it
    tracks: Ints  # the listed releases of `songs`, ascending
    track_items: Ints  # per entry of `tracks`
    track_shares: Floats  # per entry of `tracks`: its share of its song's listings

    @classmethod
    def fit(cls, data: Dataset, settings: NeuralSettings) -> Self:
        song_counts = _song_listings(data)
        artist_counts = data.relabelled(data.track_artist).matrix(data.artist_count).getnnz(axis=0)
        songs = _commonest(song_counts, settings.min_playlists, settings.max_songs)
        if not len(songs):
            raise BadSettings(f"min_playlists: no song is in {settings.min_playlists} playlists")
        makers = data.track_artist[data.song_starts[songs]]
        artists = np.union1d(makers, _commonest(artist_counts, settings.min_playlists, settings.max_artists))
        song_item, artist_item = np.full(data.song_count, -1), np.full(data.artist_count, -1)
        song_item[songs], artist_item[artists] = np.arange(len(songs)), len(songs) + np.arange(len(artists))
        tracks = np.flatnonzero((song_item[data.track_song] >= 0) & (data.listings > 0)).astype(np.int32)
        return cls(
            songs,
            artists,
            song_item,
            artist_item,
            artist_item[np.concatenate([makers, artists])],
            (np.concatenate([song_counts[songs], artist_counts[artists]]) / len(data.playlists)).astype(np.float32),
            tracks,
            song_item[data.track_song[tracks]],
            (data.listings[tracks] / song_counts[data.track_song[tracks]]).astype(np.float32),
        )

    def __len__(self) -> int:
        return len(self.item_artist)

    def items_of(self, songs: Ints, artists: Ints) -> Ints:
        """(entries, 2): each entry's song item and artist item, or -1."""
        return np.column_stack([pick(self.song_item, songs, -1), pick(self.artist_item, artists, -1)])

    def directions(self, embedding: Embedding, width: int) -> Floats:
        """(items, width): unit vectors from the library's factorisation, cut or padded, to start training from."""
        vectors = np.concatenate([embedding.song_vectors(self.songs), embedding.artist_vectors(self.artists)])
        return fitted_to(unit_rows(vectors[:, :width]), width)

    def scores(self, data: Dataset, query: Query, by_song: Floats, credit: Callable[[int], Credit]) -> Scores:
        """Share out each song item's score among its releases. `credit` is asked about a song item."""

        def explain(track: int) -> Credit:
            item = int(self.song_item[data.track_song[track]])
            return credit(item) if item >= 0 else Credit(np.zeros(len(query)))

        return ListedScores(data, query, self.tracks, by_song[self.track_items] * self.track_shares, explain)


def fitted_to(vectors: Floats, width: int) -> Floats:
    """The first `width` columns, made up with zeros."""
    return np.pad(vectors[:, :width], ((0, 0), (0, max(width - vectors.shape[1], 0))))


def _song_listings(data: Dataset) -> Ints:
    return np.add.reduceat(data.listings, data.song_starts[:-1])


def _commonest(counts: Ints, fewest: int, limit: int) -> Ints:
    kept = largest(counts, limit)
    return np.sort(kept[counts[kept] >= fewest])
