"""The group ranker: anyone's predicted rating for each of the top songs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, places_in
from models.dataset import Dataset, Query
from models.plays import RATING_SCALE, Plays, Ratings, rating

MIN_RATINGS = 200
MAX_LISTENERS = 5_000  # that the rating models learn from
_IMITATED = 600  # listeners whose predictions are worked out in full


@dataclass(frozen=True)
class GroupRanker:
    """Surprise's models predict only for the listeners they were trained on, and a group has guests.

    So the ensemble's predictions are condensed into one linear map from known ratings, which serves everyone alike.
    """

    songs: Ints  # ascending
    mean: float
    weights: Floats  # (2 * songs + 2, songs)

    @classmethod
    def fit(cls, plays: Plays, data: Dataset) -> Self | None:
        """None if there are too few ratings to learn from."""
        ratings = Ratings.of(plays, data, MAX_LISTENERS)
        if len(ratings.values) < MIN_RATINGS:
            return None
        from models.groups.rating_models import Ensemble  # slow to import, and only training needs it

        ensemble, items = Ensemble.fit(ratings), np.arange(len(ratings.songs))
        listeners, row = np.unique(ratings.listeners, return_inverse=True)
        known = np.full((len(listeners), len(items)), np.nan)
        known[row, ratings.items] = ratings.values
        chosen = np.argsort(np.isnan(known).sum(axis=1), kind="stable")[:: 1 + len(listeners) // _IMITATED]
        predicted = np.array([ensemble(np.full(len(items), listener), items) for listener in listeners[chosen]])
        inputs = _inputs(known[chosen], ensemble.mean)
        weights = np.linalg.solve(inputs.T @ inputs + 0.1 * np.eye(inputs.shape[1]), inputs.T @ predicted)
        return cls(ratings.songs, ensemble.mean, weights.astype(np.float32))

    def ratings(self, query: Query, data: Dataset) -> Floats:
        """One rating per top song, with the known ones put in."""
        items = places_in(self.songs, query.songs(data))
        plays = np.exp(query.weights - 1)  # a seed's weight is 1 + log(plays)
        known = np.full(len(self.songs), np.nan)
        known[items[items >= 0]] = rating(plays[items >= 0])
        predicted = np.clip(_inputs(known[None], self.mean)[0] @ self.weights, *RATING_SCALE)
        return np.where(np.isnan(known), predicted, known)


def _inputs(known: Floats, mean: float) -> Floats:
    rated = ~np.isnan(known)
    departures = np.nan_to_num(known - mean)
    damping = rated.sum(axis=1, keepdims=True) + 2
    level = departures.sum(axis=1, keepdims=True) / damping
    return np.hstack([departures / damping, rated / damping, level, np.ones_like(level)])
