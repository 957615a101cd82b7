"""Predicting ratings with scikit-surprise, and an ensemble of its models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
import surprise
from scipy.optimize import nnls

from models.arrays import Floats, Ints
from models.plays import RATING_SCALE, Ratings

Predictor = Callable[[Ints, Ints], Floats]  # listeners and items to ratings

SVD_GRID = {"lr_all": (0.005, 0.01, 0.02), "n_epochs": (20, 40)}
_VALIDATIONS = 3  # each on a tenth of the ratings
_SVD = partial(surprise.SVD, init_std_dev=0.05, reg_all=0.2, reg_bi=0.5, random_state=0)
_FIXED = {
    "normal": surprise.NormalPredictor,
    "knn": partial(surprise.KNNBasic, sim_options={"user_based": False}, verbose=False),
    "nmf": partial(surprise.NMF, random_state=0),
    "co-clustering": partial(surprise.CoClustering, random_state=0),
    "als baseline": partial(surprise.BaselineOnly, bsl_options={"method": "als"}, verbose=False),
    "svd": partial(surprise.SVD, random_state=0),
    "knn with baselines": partial(
        surprise.KNNBaseline,
        min_k=4,  # with fewer neighbours, the baseline alone is the better guess
        sim_options={"name": "pearson_baseline", "user_based": False},
        bsl_options={"method": "als", "reg_u": 2, "reg_i": 30},
        verbose=False,
    ),
}
_BLENDED = ("knn with baselines", "nmf", "co-clustering")


@dataclass(frozen=True)
class Ensemble:
    """Tuned SVD and the `_BLENDED` models: a weighted sum of their departures from the global mean."""

    mean: float
    members: list[Predictor]
    weights: Floats

    @classmethod
    def fit(cls, ratings: Ratings) -> Self:
        """The SVD's settings and the weights are chosen on validation parts of `ratings`."""
        folds = ratings.folds(10)[:_VALIDATIONS]
        grid = [partial(_SVD, **dict(zip(SVD_GRID, values, strict=True))) for values in product(*SVD_GRID.values())]
        tuned = min(grid, key=lambda svd: sum(rmse(_fit(svd, train), test) for train, test in folds))
        makers = [tuned, *(_FIXED[name] for name in _BLENDED)]
        mean = float(ratings.values.mean())
        guesses = [[_fit(make, train)(test.listeners, test.items) for make in makers] for train, test in folds]
        wanted = np.concatenate([test.values for _, test in folds])
        weights = nnls(np.hstack(guesses).T - mean, wanted - mean)[0]
        return cls(mean, [_fit(make, ratings) for make in makers], weights)

    def __call__(self, listeners: Ints, items: Ints) -> Floats:
        departures = np.array([member(listeners, items) for member in self.members]) - self.mean
        return np.clip(self.mean + self.weights @ departures, *RATING_SCALE)


def fit_all(ratings: Ratings) -> dict[str, Predictor]:
    ensemble = Ensemble.fit(ratings)
    blended = dict(zip(_BLENDED, ensemble.members[1:], strict=True))
    return {
        "global mean": lambda listeners, _: np.full(len(listeners), ensemble.mean),
        **{name: blended.get(name) or _fit(make, ratings) for name, make in _FIXED.items()},
        "tuned svd": ensemble.members[0],
        "ensemble": ensemble,
    }


def rmse(predict: Predictor, test: Ratings) -> float:
    return float(np.sqrt(np.mean((predict(test.listeners, test.items) - test.values) ** 2)))


def _fit(make: Callable[[], Any], ratings: Ratings) -> Predictor:
    frame = pd.DataFrame({"listener": ratings.listeners, "item": ratings.items, "rating": ratings.values})
    trainset = surprise.Dataset.load_from_df(frame, surprise.Reader(rating_scale=RATING_SCALE)).build_full_trainset()
    model = make().fit(trainset)

    def predict(listeners: Ints, items: Ints) -> Floats:
        pairs = zip(listeners.tolist(), items.tolist(), strict=True)
        return np.nan_to_num([model.predict(*pair).est for pair in pairs], nan=trainset.global_mean)

    return predict
