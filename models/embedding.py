"""One factorisation over songs, artists and title words, so that any mix of them places a new playlist."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from models.arrays import Floats, Ints, Lookup, Ragged, pick, unit_rows
from models.dataset import Dataset, Query
from models.factors import Factors, FactorSettings
from models.titles import title_terms

FACTORS = FactorSettings(size=128, confidence=30, penalty=80, rounds=6)
ARTIST_WEIGHT = 0.4
WORD_WEIGHT = 1.0
MAX_ITEMS = 300_000  # rarer items have too few playlists for their vectors to be worth the memory


@dataclass(frozen=True)
class Taste:
    """A query as a weighted sum of item vectors."""

    vector: Floats
    items: Ints
    amounts: Floats


@dataclass(frozen=True)
class Embedding:
    factors: Factors  # items are commonest first; the last is all zeros, and stands for any that has no vector
    song_item: Ints  # or -1
    artist_item: Ints  # or -1
    word_item: Lookup
    item_song: Ints  # or -1

    @classmethod
    def of(cls, data: Dataset, report: Callable[[float], None]) -> "Embedding":
        """The one that stands for `data`. Several models use it, and it is slow to fit."""
        return _fitted.get(data) or cls.fit(data, report)[0]

    def stand_for(self, data: Dataset) -> None:
        _fitted[data] = self

    @classmethod
    def fit(cls, data: Dataset, report: Callable[[float], None]) -> tuple[Self, Floats]:
        """Also returns each playlist's direction."""
        from scipy import sparse  # slow to import, and only training needs it

        vocabulary: dict[str, int] = {}
        titles = list(data.titles)
        terms = {t: [vocabulary.setdefault(w, len(vocabulary)) for w in title_terms(t)] for t in dict.fromkeys(titles)}
        songs = data.relabelled(data.track_song).matrix(data.song_count).minimum(1)
        artists = data.relabelled(data.track_artist).matrix(data.artist_count).sqrt() * ARTIST_WEIGHT
        title_words = Ragged.of([terms[title] for title in titles]).matrix(len(vocabulary)) * WORD_WEIGHT
        matrix = sparse.hstack([songs, artists, title_words], format="csr", dtype=np.float32)
        del songs, artists

        counts = matrix.getnnz(axis=0)
        kept = np.argsort(-counts, kind="stable")[: min(MAX_ITEMS, np.count_nonzero(counts >= 2))]
        matrix = matrix[:, kept]
        matrix.resize(len(titles), len(kept) + 1)
        item = np.full(len(counts), -1, np.int32)
        item[kept] = np.arange(len(kept))
        song_item, artist_item, word_item = np.split(item, np.cumsum([data.song_count, data.artist_count]))
        item_song = np.where(kept < data.song_count, kept, -1).astype(np.int32)
        factors, directions = Factors.fit(matrix, FACTORS, report)
        embedding = cls(factors, song_item, artist_item, Lookup.of(vocabulary, word_item), item_song)
        embedding.stand_for(data)
        return embedding, directions

    def taste(self, songs: Ints, artists: Ints, weights: Floats, terms: list[str]) -> Taste:
        """Fold in seeds (a song, an artist and a weight each) and title terms."""
        by_artist, seed_artist = np.unique(pick(self.artist_item, artists, -1), return_inverse=True)
        items = np.concatenate([pick(self.song_item, songs, -1), by_artist, self.word_item.find(terms)])
        artist_weights = ARTIST_WEIGHT * np.sqrt(np.bincount(seed_artist, weights))
        strengths = np.concatenate([weights, artist_weights, np.full(len(terms), WORD_WEIGHT)]).astype(np.float32)
        items, strengths = items[items >= 0], strengths[items >= 0]
        amounts = self.factors.fold_in(items, strengths)
        return Taste(amounts @ self.factors.items[items], items, amounts)

    def song_vectors(self, songs: Ints) -> Floats:
        return self.factors.items.take(pick(self.song_item, songs, -1), axis=0)

    def artist_vectors(self, artists: Ints) -> Floats:
        return self.factors.items.take(pick(self.artist_item, artists, -1), axis=0)

    def blended_vectors(self, songs: Ints, artists: Ints) -> Floats:
        return blend(self.song_vectors(songs), self.artist_vectors(artists))

    def seed_parts(self, taste: Taste, query: Query, songs: Ints) -> Floats:
        """(seeds, factors): each seed's part of the taste's vector. An artist's part is shared by their seeds."""
        amounts = dict(zip(taste.items.tolist(), taste.amounts.tolist(), strict=True))
        artists = pick(self.artist_item, query.artists, -1)
        _, seed_artist, seeds_each = np.unique(artists, return_inverse=True, return_counts=True)
        by_song, by_artist = (
            np.array([amounts.get(item, 0) for item in items.tolist()])[:, None] * self.factors.items[items]
            for items in (pick(self.song_item, songs, -1), artists)
        )
        return by_song + by_artist / seeds_each[seed_artist, None]


def blend(songs: Floats, artists: Floats) -> Floats:
    """Unit vectors in which the artist speaks for a song that is rare or unknown."""
    return unit_rows(songs + 0.2 * artists)


_fitted: WeakKeyDictionary[Dataset, Embedding] = WeakKeyDictionary()
