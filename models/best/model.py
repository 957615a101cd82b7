"""`best`: the two stages together."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from models.arrays import Bools, Floats, Ints, largest
from models.base import CannotAnswer, Credit, Model, Ranking, Scores, Side, Training
from models.best.candidates import candidates
from models.best.credit import Attribution
from models.best.examples import MISSES_KEPT, collect_examples
from models.best.features import features
from models.best.index import Index
from models.best.neighbourhood import Neighbourhood
from models.best.ranker import Ranker
from models.best.seeds import Seeds
from models.best.sides import find_sides, side_of
from models.dataset import Dataset, Query
from models.evaluation.cases import SHORTEST_HELD_OUT

MIN_PLAYLISTS = 20
_OPENING, _CONTENDERS = 5, 40
_REPEAT_DISCOUNT = 0.65


@dataclass(frozen=True)
class Best(Model):
    index: Index
    ranker: Ranker

    @classmethod
    def lacks(cls, data: Dataset) -> str | None:
        enough = np.count_nonzero(data.playlists.lengths >= SHORTEST_HELD_OUT) >= MIN_PLAYLISTS
        return None if enough and data.listings.max() > 1 else f"{MIN_PLAYLISTS} playlists, with songs in common"

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        (table, hits), index = collect_examples(data, training)
        ranker = Ranker.fit(table, hits, MISSES_KEPT, partial(training.progress, "Training the ranker"))
        return cls(data, index or Index.fit(data, partial(training.progress, "Factorising playlists")), ranker)

    def refit(self, data: Dataset, training: Training) -> Self:
        if data.hardly_changed_by(len(data.playlists) - len(self.data.playlists)):
            return replace(self, data=data)
        return replace(self, data=data, index=Index.fit(data, partial(training.progress, "Factorising playlists")))

    def score(self, query: Query) -> Scores:
        seeds = Seeds.of(query, self.data, self.index)
        if not (self.index.artist_facts[seeds.by_artist.labels, 0].any() or seeds.terms or len(seeds.titled_artists)):
            raise CannotAnswer("a song, an artist or a title that some playlist in the library has")
        return _Scores(self, len(query), seeds, Neighbourhood.of(seeds, self.index))


@dataclass(frozen=True)
class _Scores(Scores):
    model: Best
    query_size: int
    seeds: Seeds
    near: Neighbourhood

    def top(self, limit: int, allowed: Bools | None = None) -> Ranking:
        tracks = candidates(self.seeds, self.near, self.model.index, limit, allowed)
        chances = self.of(tracks)
        best = largest(chances, max(limit, _CONTENDERS))
        best = best[_with_varied_opening(chances[best], self.model.data.track_artist[tracks[best]])][:limit]
        return Ranking(tracks[best], chances[best])

    def of(self, tracks: Ints) -> Floats:
        model = self.model
        return model.ranker.chances(features(tracks, self.seeds, self.near, model.index, model.data, curated=False))

    def credit(self, track: int) -> Credit:
        shares = self._attribution.shares(int(self.model.data.track_song[track]))
        seeds = np.zeros(self.query_size)
        seeds[self.seeds.kept] = shares[:-1]
        return Credit(seeds, float(shares[-1]))

    def sides(self, tracks: Ints) -> list[Side]:
        model, query = self.model, self.seeds.query
        placed = _placed(self.seeds, model.index)
        centres = find_sides(placed, query.weights)
        if len(centres) == 1:
            return []
        vectors = model.index.embedding.blended_vectors(model.data.track_song[tracks], model.data.track_artist[tracks])
        of_track, of_seed = (
            side_of(vectors, centres),
            np.where(placed.any(axis=1), (placed @ centres.T).argmax(axis=1), -1),
        )
        shares = np.bincount(of_seed + 1, query.weights, len(centres) + 1)[1:]
        return [
            Side(
                float(share / shares.sum()), tracks[of_track == side], partial(model.score, query.take(of_seed == side))
            )
            for side, share in enumerate(shares)
            if share
        ]

    @cached_property
    def _attribution(self) -> Attribution:
        return Attribution.of(self.seeds, self.near, self.model.index)


def _placed(seeds: Seeds, index: Index) -> Floats:
    """The seeds' vectors. One that is too rare to have any lies where its artist's only playlist does."""
    vectors, artists = seeds.vectors.copy(), seeds.query.artists
    rare = ~vectors.any(axis=1) & (index.artist_playlists.lengths_of(artists) > 0)
    vectors[rare] = index.directions[index.artist_playlists.take(artists[rare], at_most=1).values]
    return vectors


def _with_varied_opening(chances: Floats, artists: Ints) -> Ints:
    """Reorder descending `chances`. One artist's songs hit or miss together, so a mixed opening misses less often."""
    earlier_by_artist = np.tril(artists[:_CONTENDERS, None] == artists[None, :_CONTENDERS], -1).sum(axis=1)
    opening = np.sort(largest(chances[:_CONTENDERS] * _REPEAT_DISCOUNT**earlier_by_artist, _OPENING))
    return np.concatenate([opening, np.delete(np.arange(len(chances)), opening)])
