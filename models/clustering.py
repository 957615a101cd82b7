"""KMeans, as both cluster models and their charts use it."""

import numpy as np
from sklearn.cluster import KMeans

from models.arrays import Floats, Ints

FITTED_POINTS = 50_000  # more would not move the centres


def fit_kmeans(points: Floats, clusters: int) -> KMeans:
    """With fewer distinct points than `clusters`, each point is a cluster."""
    sample = points[sample_rows(len(points), FITTED_POINTS)]
    distinct = len(np.unique(sample[:2000], axis=0))
    return KMeans(min(clusters, distinct), n_init=1, random_state=0).fit(sample)


def sample_rows(count: int, limit: int) -> Ints:
    return np.random.default_rng(0).permutation(count)[:limit]
