"""Matrix factorisation over songs, artists and title words, with the query folded in."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, largest
from models.base import CannotAnswer, Credit, ListedScores, Model, Scores, Training
from models.dataset import Dataset, Query
from models.embedding import Embedding
from models.titles import title_terms

MAX_SEEDS = 500  # folding in takes time in proportion to the cube of their number


@dataclass(frozen=True)
class Als(Model):
    embedding: Embedding
    tracks: Ints  # the listed tracks whose song has a vector
    items: Ints  # per track
    shares: Floats  # per track: its share of its song's listings

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        embedding = Embedding.of(data, partial(training.progress, "Factorising playlists"))
        items = embedding.song_item[data.track_song]
        tracks = np.flatnonzero((items >= 0) & (data.listings > 0)).astype(np.int32)
        shares = data.listings[tracks] / np.bincount(data.track_song, data.listings)[data.track_song[tracks]]
        return cls(data, embedding, tracks, items[tracks], shares.astype(np.float32))

    def refit(self, data: Dataset, training: Training) -> Self:
        added = len(data.playlists) - len(self.data.playlists)
        return replace(self, data=data) if data.hardly_changed_by(added) else self.fit(data, training)

    def score(self, query: Query) -> Scores:
        kept = largest(query.weights, MAX_SEEDS)
        seeds = query.take(kept)
        songs = seeds.songs(self.data)
        taste = self.embedding.taste(songs, seeds.artists, seeds.weights, title_terms(query.title))
        if not len(taste.items):
            raise CannotAnswer("a song, an artist or a title word that is in two or more playlists")
        by_item = self.embedding.factors.items @ taste.vector
        parts = cache(partial(self.embedding.seed_parts, taste, seeds, songs))

        def credit(track: int) -> Credit:
            target = self.embedding.song_vectors(self.data.track_song[[track]])[0]
            shares = np.zeros(len(query))
            shares[kept] = parts() @ target
            return Credit(shares, float(taste.vector @ target - shares.sum()))

        return ListedScores(self.data, query, self.tracks, by_item[self.items] * self.shares, credit)
