"""Every track, by the cosine between its audio features and the playlist's."""

from dataclasses import dataclass
from typing import Self

from models.arrays import Floats, Ints, unit_rows
from models.base import Model, Scores, Training
from models.dataset import Dataset, Query
from models.sound import SoundSpace, audible_tracks, lacks_audio


@dataclass(frozen=True)
class Cosine(Model):
    space: SoundSpace
    tracks: Ints
    directions: Floats  # (WIDTH, tracks)

    lacks = staticmethod(lacks_audio)

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        space, tracks = SoundSpace.fit(data), audible_tracks(data)
        return cls(data, space, tracks, unit_rows(space.vectors(data.audio[tracks])).T.copy())

    def score(self, query: Query) -> Scores:
        return self.space.by_cosine(self.data, self.space.hear(query), self.tracks, self.directions)
