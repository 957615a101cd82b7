"""KMeans over playlist profiles: the nearest playlists in the query's cluster supply the tracks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.cluster import KMeans

from models.arrays import Bools, Floats, Ints, Ragged, largest, unit_rows
from models.base import Credit, Model, Ranking, Scores, Training
from models.clustering import fit_kmeans
from models.dataset import Dataset, Query
from models.scale import Scale
from models.sound import SCALED, WIDTH, Heard, SoundSpace, lacks_audio, profiles

NEAREST_PLAYLISTS = 5


@dataclass(frozen=True)
class PlaylistClusters(Model):
    space: SoundSpace
    scale: Scale  # of profiles
    kmeans: KMeans
    members: Ragged  # each cluster's playlists
    points: Floats  # the scaled profile of each value of `members`
    lengths: Floats  # of `points`

    @classmethod
    def lacks(cls, data: Dataset) -> str | None:
        return lacks_audio(data) or (
            None if data.listings[data.has_audio].any() else "audio features for its playlists"
        )

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        space, tracks = SoundSpace.fit(data), np.flatnonzero(data.has_audio & (data.listings > 0))
        matrix = data.playlists.matrix(data.track_count)[:, tracks]
        playlists = np.flatnonzero(matrix.getnnz(axis=1)).astype(np.int32)
        raw = profiles(matrix[playlists], space.vectors(data.audio[tracks]))
        scale = Scale.fit(raw)
        scale.means[SCALED:WIDTH], scale.spreads[SCALED:WIDTH] = 0, 1  # categories stay one-hot
        points = scale.standardised(raw)
        kmeans = fit_kmeans(points, training.clusters)
        places = Ragged.grouping(kmeans.predict(points), kmeans.n_clusters)
        points = points[places.values]
        members = Ragged(places.starts, playlists[places.values])
        return cls(data, space, scale, kmeans, members, points, np.linalg.norm(points, axis=1) + 1e-9)

    def cluster_of(self, query: Query) -> int:
        return int(self.kmeans.predict(self._point(self.space.hear(query)))[0])

    def score(self, query: Query) -> Scores:
        heard = self.space.hear(query)
        point = self._point(heard)
        cluster = self.kmeans.predict(point)[0]
        rows = slice(*self.members.starts[cluster : cluster + 2])
        return _Scores(self, heard, self.members[cluster], self.points[rows] @ unit_rows(point[0]) / self.lengths[rows])

    def _point(self, heard: Heard) -> Floats:
        return self.scale.standardised(profiles(heard.weights[None], heard.vectors))


@dataclass(frozen=True)
class _Scores(Scores):
    model: PlaylistClusters
    heard: Heard
    playlists: Ints
    closeness: Floats

    def top(self, limit: int, allowed: Bools | None = None) -> Ranking:
        data, count = self.model.data, NEAREST_PLAYLISTS
        while True:
            tracks = np.unique(data.playlists.take(self.playlists[largest(self.closeness, count)]).values)
            ranking = self._by_cosine(tracks).top(limit, allowed)
            if len(ranking.tracks) == limit or count >= len(self.playlists):
                return ranking
            count *= 2

    def of(self, tracks: Ints) -> Floats:
        return self._by_cosine(np.unique(tracks)).of(tracks)

    def credit(self, track: int) -> Credit:
        return self._by_cosine(np.array([track])).credit(track)

    def _by_cosine(self, tracks: Ints) -> Scores:
        data = self.model.data
        return self.model.space.by_cosine(data, self.heard, tracks[data.has_audio[tracks]])
