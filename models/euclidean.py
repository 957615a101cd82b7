"""Every track, by the distance between its audio features and the playlist's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints
from models.base import Credit, ListedScores, Model, Scores, Training
from models.dataset import Dataset, Query
from models.sound import SoundSpace, audible_tracks, lacks_audio, products


@dataclass(frozen=True)
class Euclidean(Model):
    space: SoundSpace
    tracks: Ints
    vectors: Floats  # (WIDTH, tracks)
    squared_lengths: Floats

    lacks = staticmethod(lacks_audio)

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        space, tracks = SoundSpace.fit(data), audible_tracks(data)
        vectors = space.vectors(data.audio[tracks])
        return cls(data, space, tracks, vectors.T.copy(), np.einsum("ij,ij->i", vectors, vectors))

    def score(self, query: Query) -> Scores:
        heard = self.space.hear(query)
        centre = heard.as_track
        squares = self.squared_lengths + products(-2 * centre, self.vectors) + centre @ centre

        def credit(track: int) -> Credit:
            gaps = heard.vectors - self.space.vectors(self.data.audio[[track]])
            return heard.credit(heard.weights * _closeness((gaps * gaps).sum(axis=1)))

        return ListedScores(self.data, query, self.tracks, _closeness(squares), credit)


def _closeness(squared_distances: Floats) -> Floats:
    return 1 / (1 + np.sqrt(np.maximum(squared_distances, 0)))
