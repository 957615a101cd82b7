"""The neighbours of single seeds, among the principal components of the audio features."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, largest, unit_rows
from models.base import Credit, ListedScores, Model, Scores, Training
from models.dataset import Dataset, Query
from models.sound import SoundSpace, audible_tracks, lacks_audio

VARIANCE = 0.95
MAX_SEEDS = 32  # the heaviest, and among equals the latest
_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Pca(Model):
    space: SoundSpace
    centre: Floats
    components: Floats  # (features, kept)
    tracks: Ints
    directions: Floats  # (tracks, kept)

    lacks = staticmethod(lacks_audio)

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        from sklearn.decomposition import PCA  # slow to import, and only training needs it

        space, tracks = SoundSpace.fit(data), audible_tracks(data)
        vectors = space.vectors(data.audio[tracks])
        pca = PCA(VARIANCE, svd_solver="covariance_eigh").fit(vectors)
        return cls(data, space, pca.mean_, pca.components_.T, tracks, unit_rows(pca.transform(vectors)))

    def score(self, query: Query) -> Scores:
        heard = self.space.hear(query)
        chosen = largest(heard.weights + np.linspace(0, 1e-3, len(heard.seeds)), MAX_SEEDS)
        seeds = self._directions(heard.vectors[chosen])
        blocks = range(0, len(self.tracks), _ROWS_AT_ONCE)
        nearest = np.concatenate([(seeds @ self.directions[i : i + _ROWS_AT_ONCE].T).max(axis=0) for i in blocks])

        def credit(track: int) -> Credit:
            cosines = seeds @ self._directions(self.space.vectors(self.data.audio[[track]]))[0]
            return heard.credit(1.0 * (np.arange(len(heard.seeds)) == chosen[cosines.argmax()]))

        return ListedScores(self.data, query, self.tracks, nearest, credit, floor=-1)

    def _directions(self, vectors: Floats) -> Floats:
        return unit_rows((vectors - self.centre) @ self.components)
