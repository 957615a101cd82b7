"""Playlists like the query vote for their tracks (after team Definitive Turtles, RecSys Challenge 2018)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, Ragged, largest
from models.base import CannotAnswer, Credit, ListedScores, Model, Scores, Training
from models.dataset import Dataset, Query
from models.kernels import add_rows
from models.titles import Titles

NEIGHBOURS = 1000
DAMPING = 0.3  # how much less a popular seed says about taste
ARTIST_WEIGHT = 0.5  # of a seed that no playlist holds, which stands in by its artist
TITLE_WEIGHT = 0.5


@dataclass(frozen=True)
class Neighbours(Model):
    holders: Ragged  # the playlists that hold each track, then those that hold each artist
    brevity: Floats  # per playlist: 1 / sqrt(length)
    titles: Titles

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        by_track = data.playlists.transposed(data.track_count)
        by_artist = data.relabelled(data.track_artist).transposed(data.artist_count)
        brevity = (np.maximum(data.playlists.lengths, 1) ** -0.5).astype(np.float32)
        return cls(data, Ragged.stacked([by_track, by_artist]), brevity, Titles.fit(data.titles))

    def score(self, query: Query) -> Scores:
        seeds, rows, weights = self._seed_rows(query)
        by_title = TITLE_WEIGHT * self.titles.likeness(self.titles.known_terms(query.title)) ** 4 / (1 + len(rows))
        likeness = by_title.copy()
        add_rows(likeness, self.holders.starts, self.holders.values, rows, weights)
        near = np.flatnonzero(likeness > 0)
        if not len(near):
            raise CannotAnswer("a song, an artist or a title that some playlist in the library has")
        closeness = likeness[near] * self.brevity[near]
        order = largest(closeness, NEIGHBOURS + 1)
        floor = closeness[order[-1]] * 0.999 if len(order) > NEIGHBOURS else 0
        near, votes = near[order].astype(np.int32), (closeness[order] - floor) ** 2
        votes /= votes.sum()
        totals = np.zeros(self.data.track_count, np.float32)
        add_rows(totals, self.data.playlists.starts, self.data.playlists.values, near, votes)
        tracks = np.flatnonzero(totals > 0)

        def credit(track: int) -> Credit:
            """Each neighbour's vote, split among what made it a neighbour."""
            voting = np.isin(near, self.holders[track])
            per_unit = np.zeros(len(likeness), np.float32)
            per_unit[near[voting]] = votes[voting] / likeness[near[voting]]
            shares = np.zeros(len(query))
            shares[seeds] = weights * self.holders.sums(per_unit, rows)
            return Credit(shares, float(per_unit @ by_title))

        return ListedScores(self.data, query, tracks, totals[tracks], credit)

    def _seed_rows(self, query: Query) -> tuple[Ints, Ints, Floats]:
        """The usable seeds, with the row of `holders` and the weight of each."""
        listed = (query.tracks >= 0) & (self.holders.lengths_of(np.maximum(query.tracks, 0)) > 0)
        seeds = np.flatnonzero(listed | (query.artists >= 0))
        rows = np.where(listed, query.tracks, self.data.track_count + query.artists)[seeds].astype(np.int32)
        rarity = 1 / (np.maximum(self.holders.lengths_of(rows) - 1, 0) ** DAMPING + 1)
        weights = query.weights[seeds] * rarity * np.where(listed[seeds], 1, ARTIST_WEIGHT)
        return seeds, rows, weights.astype(np.float32)
