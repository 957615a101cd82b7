"""The metrics of the RecSys Challenge 2018 (Zamani et al., arXiv:1810.01520), and intervals for their means."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from models.arrays import Ints

LIST_LENGTH = 500
_DISCOUNTS = 1 / np.log2(np.arange(LIST_LENGTH) + 2)


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float  # half the width of the 95% interval


def challenge_metrics(ranked: Ints, hidden: Ints, track_artist: Ints) -> dict[str, float]:
    """Score a list of at most 500 distinct tracks against the distinct `hidden` ones."""
    hits = np.flatnonzero(np.isin(ranked, hidden))
    early_hits = np.count_nonzero(hits < len(hidden))
    artist_hits = len(np.intersect1d(track_artist[ranked[: len(hidden)]], track_artist[hidden]))
    return {
        "r_precision": early_hits / len(hidden),
        "r_precision_artist": (early_hits + 0.25 * artist_hits) / len(hidden),
        "ndcg": ndcg(hits, len(hidden)),
        "clicks": int(hits[0] // 10) if len(hits) else 51,
        "hit_at_5": float(len(hits) > 0 and hits[0] < 5),
    }


def ndcg(hits: Ints, wanted: int, length: int = LIST_LENGTH) -> float:
    """`hits` are places from 0 in a list of `length`. The ideal list starts with all `wanted` tracks."""
    return float(_DISCOUNTS[hits].sum() / _DISCOUNTS[: min(wanted, length)].sum())


def estimate(values: ArrayLike, strata: ArrayLike | None = None, units: ArrayLike | None = None) -> Estimate:
    """The mean of the means of the `strata`. Values of one unit, such as cuts of one playlist, vary together."""
    values = np.asarray(values, float)
    stratum = np.zeros(len(values), int) if strata is None else np.unique(strata, return_inverse=True)[1]
    unit = np.arange(len(values)) if units is None else np.unique(units, return_inverse=True)[1]
    sizes = np.bincount(stratum)
    means = np.bincount(stratum, values) / sizes
    pulls = np.bincount(unit, (values - means[stratum]) / (sizes[stratum] * len(sizes)))
    variance = (pulls**2).sum() * len(pulls) / max(len(pulls) - 1, 1)
    return Estimate(float(means.mean()), float(1.96 * np.sqrt(variance)))
