"""Tracks and playlists as points in the space of audio features."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from models.arrays import Floats, Ints, unit_rows
from models.audio import CATEGORIES, COLUMN, CONTINUOUS
from models.base import CannotAnswer, Credit, ListedScores, Scores
from models.dataset import Dataset, Query
from models.scale import Scale

MIN_TRACKS = 20
SCALED = len(CONTINUOUS)  # the leading columns of a vector; one-hot categories follow
_CATEGORY_EDGES = SCALED + np.cumsum([0, *map(len, CATEGORIES.values())])
WIDTH = int(_CATEGORY_EDGES[-1])


def lacks_audio(data: Dataset) -> str | None:
    return "audio features" if len(audible_tracks(data)) < MIN_TRACKS else None


def audible_tracks(data: Dataset) -> Ints:
    return np.flatnonzero(data.has_audio & data.named).astype(np.int32)


@dataclass(frozen=True)
class Heard:
    """The seeds of a query whose audio features are known."""

    query: Query
    seeds: Ints
    vectors: Floats
    weights: Floats

    @property
    def as_track(self) -> Floats:
        return profiles(self.weights[None], self.vectors)[0, :WIDTH]

    def credit(self, shares: Floats) -> Credit:
        seeds = np.zeros(len(self.query))
        seeds[self.seeds] = shares
        return Credit(seeds)


@dataclass(frozen=True)
class SoundSpace:
    scale: Scale

    @classmethod
    def fit(cls, data: Dataset) -> Self:
        return cls(Scale.fit(data.audio[data.has_audio, :SCALED]))

    def vectors(self, audio: Floats) -> Floats:
        """(rows, WIDTH). A missing number counts as average, and a missing category as none of them."""
        vectors = np.empty((len(audio), WIDTH), np.float32)
        vectors[:, :SCALED] = np.nan_to_num(self.scale.standardised(audio[:, :SCALED]))
        for (name, values), start in zip(CATEGORIES.items(), _CATEGORY_EDGES, strict=False):
            vectors[:, start : start + len(values)] = audio[:, COLUMN[name], None] == np.array(values)
        return vectors

    def hear(self, query: Query) -> Heard:
        seeds = np.flatnonzero(~np.isnan(query.audio[:, 0]))
        if not len(seeds):
            raise CannotAnswer("a song whose audio features are known")
        return Heard(query, seeds, self.vectors(query.audio[seeds]), query.weights[seeds])

    def by_cosine(self, data: Dataset, heard: Heard, tracks: Ints, directions: Floats | None = None) -> Scores:
        """Rank ascending `tracks` by cosine to the playlist as a track. `directions` is (WIDTH, tracks)."""
        if directions is None:
            directions = unit_rows(self.vectors(data.audio[tracks])).T

        def credit(track: int) -> Credit:
            return heard.credit(heard.weights * (unit_rows(heard.vectors) @ self.vectors(data.audio[[track]])[0]))

        return ListedScores(
            data, heard.query, tracks, products(unit_rows(heard.as_track), directions), credit, floor=-1
        )


def products(vector: Floats, columns: Floats) -> Floats:
    """`vector @ columns`, without reading the rows of the categories that `vector` does not have: over half of all."""
    total = vector[:SCALED] @ columns[:SCALED]
    for row in SCALED + np.flatnonzero(vector[SCALED:]):
        total += vector[row] * columns[row]
    return total


def profiles(weights: Any, vectors: Floats) -> Floats:
    """For each row of a (playlists, tracks) matrix: the playlist as a track, then each feature's standard deviation.

    As a track, a playlist has the mean of each continuous feature and the commonest value of each category.
    """
    totals = np.asarray(weights.sum(axis=1)).reshape(-1, 1)
    means = np.asarray(weights @ vectors) / totals
    squares = np.asarray(weights @ vectors[:, :SCALED] ** 2) / totals
    for start, stop in pairwise(_CATEGORY_EDGES):
        block = means[:, start:stop]
        block[:] = (np.arange(stop - start) == block.argmax(axis=1)[:, None]) & (block > 0)
    return np.hstack([means, np.sqrt(np.maximum(squares - means[:, :SCALED] ** 2, 0))]).astype(np.float32)
