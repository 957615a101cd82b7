"""The most listed tracks, whatever the query. The baseline, and the answer when no other model has one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints
from models.base import Credit, ListedScores, Model, Scores, Training
from models.dataset import Dataset, Query


@dataclass(frozen=True)
class Popular(Model):
    tracks: Ints
    shares: Floats  # of all playlists

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        tracks = np.flatnonzero(data.listings).astype(np.int32)
        return cls(data, tracks, (data.listings[tracks] / len(data.playlists)).astype(np.float32))

    def score(self, query: Query) -> Scores:
        return ListedScores(self.data, query, self.tracks, self.shares, lambda _: Credit(np.zeros(len(query))))
