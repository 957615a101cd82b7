"""KMeans over tracks: the playlist is assigned to a cluster, whose tracks are ranked by cosine."""

from dataclasses import dataclass, replace
from typing import Self

from sklearn.cluster import KMeans

from models.arrays import Floats, Ragged, unit_rows
from models.base import Model, Scores, Training
from models.clustering import fit_kmeans
from models.dataset import Dataset, Query
from models.sound import SoundSpace, audible_tracks, lacks_audio


@dataclass(frozen=True)
class TrackClusters(Model):
    space: SoundSpace
    kmeans: KMeans
    members: Ragged  # each cluster's tracks
    directions: Floats  # one column per value of `members`

    lacks = staticmethod(lacks_audio)

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        space, tracks = SoundSpace.fit(data), audible_tracks(data)
        vectors = space.vectors(data.audio[tracks])
        kmeans = fit_kmeans(vectors, training.clusters)
        places = Ragged.grouping(kmeans.predict(vectors), kmeans.n_clusters)
        return cls(
            data,
            space,
            kmeans,
            Ragged(places.starts, tracks[places.values]),
            unit_rows(vectors[places.values]).T.copy(),
        )

    def refit(self, data: Dataset, training: Training) -> Self:
        return replace(self, data=data)  # playlists play no part

    def score(self, query: Query) -> Scores:
        heard = self.space.hear(query)
        cluster = self.kmeans.predict(heard.as_track[None])[0]
        directions = self.directions[:, self.members.starts[cluster] : self.members.starts[cluster + 1]]
        return self.space.by_cosine(self.data, heard, self.members[cluster], directions)
