"""The interface that every recommender has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from models import store
from models.arrays import Bools, Floats, Ints, largest, pick, places_in
from models.dataset import Dataset, Query
from models.progress import Progress, silent


class CannotAnswer(Exception):
    """The query gives this model nothing to work from. The message completes "The model needs …"."""


class BadSettings(Exception):
    """The message names the setting and what is wrong with it."""


@dataclass(frozen=True)
class Training:
    """What an operator can set for a training run."""

    clusters: int = 17  # k for both KMeans models
    practice_queries: int = 15_000  # the most that the ranker of `best` learns from
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by neural model, from a TOML file
    checkpoints: Path | None = None  # a folder where slow models keep their progress
    progress: Progress = silent


@dataclass(frozen=True)
class Ranking:
    tracks: Ints  # best first
    scores: Floats


@dataclass(frozen=True)
class Credit:
    """How much of one track's score is owed to each part of the query."""

    seeds: Floats
    title: float = 0


class Scores(ABC):
    """One model's opinion of every track, for one query."""

    @abstractmethod
    def top(self, limit: int, allowed: Bools | None = None) -> Ranking:
        """Up to `limit` of the best `allowed` tracks: never a seed, and never one without a name."""

    @abstractmethod
    def of(self, tracks: Ints) -> Floats:
        """The scores of any tracks."""

    @abstractmethod
    def credit(self, track: int) -> Credit: ...

    def sides(self, tracks: Ints) -> list["Side"]:
        """The separate tastes in the query, if it mixes some that have little in common."""
        return []


@dataclass(frozen=True)
class Side:
    share: float  # of the seeds
    tracks: Ints  # those of the given tracks that suit it, in their order
    alone: Callable[[], Scores]  # the scores for its seeds only


@dataclass(frozen=True)
class ListedScores(Scores):
    """Scores that were all worked out at once. Tracks that are not listed score `floor`."""

    data: Dataset
    query: Query
    tracks: Ints  # ascending
    values: Floats
    explain: Callable[[int], Credit]
    floor: float = 0

    def top(self, limit: int, allowed: Bools | None = None) -> Ranking:
        def usable(tracks: Ints) -> Bools:
            named = self.data.named[tracks] & ~np.isin(tracks, self.query.tracks)
            return named if allowed is None else named & allowed[tracks]

        best = largest(self.values, 2 * limit + len(self.query))
        best = best[usable(self.tracks[best])]
        if len(best) < limit:  # looking at every track is slow, and only a narrow filter needs it
            places = np.flatnonzero(usable(self.tracks))
            best = places[largest(self.values[places], limit)]
        return Ranking(self.tracks[best[:limit]], self.values[best[:limit]])

    def of(self, tracks: Ints) -> Floats:
        return pick(self.values, places_in(self.tracks, tracks.astype(self.tracks.dtype)), self.floor)

    def credit(self, track: int) -> Credit:
        return self.explain(track)


@dataclass(frozen=True)
class Model(ABC):
    """A fitted recommender. Its fields are all that it learned, and are saved as they are."""

    data: Dataset

    @classmethod
    def lacks(cls, data: Dataset) -> str | None:
        """What `data` would need before this model could be fitted on it."""
        return None

    @classmethod
    @abstractmethod
    def fit(cls, data: Dataset, training: Training) -> Self: ...

    def refit(self, data: Dataset, training: Training) -> Self:
        """Fit on a little more data than before. A model may keep the parts that would hardly change."""
        return self.fit(data, training)

    @abstractmethod
    def score(self, query: Query) -> Scores:
        """Raises CannotAnswer."""

    def save(self, folder: Path) -> None:
        store.save(self, folder, without={"data"})

    @classmethod
    def load(cls, folder: Path, data: Dataset) -> Self:
        return store.load(cls, folder, data=data)
