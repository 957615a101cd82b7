"""Finding the separate tastes in a playlist that is, say, half jazz and half metal."""

import numpy as np

from models.arrays import Floats, Ints, unit_rows

SMALLEST_SHARE = 0.2
MAX_COSINE_BETWEEN = 0.15  # of two sides' centres
MIN_COSINE_TO_BELONG = 0.25


def find_sides(seeds: Floats, weights: Floats) -> Floats:
    """The centre of each side among unit `seeds`, of which rows of zeros are left out."""
    weighted = (seeds * weights[:, None])[seeds.any(axis=1)]
    return unit_rows(np.stack([group.sum(axis=0) for group in _split(weighted, SMALLEST_SHARE * _mass(weighted))]))


def side_of(tracks: Floats, centres: Floats) -> Ints:
    """The side of each unit vector, or `len(centres)` if it belongs to none."""
    cosines = tracks @ centres.T
    return np.where(cosines.max(axis=1) >= MIN_COSINE_TO_BELONG, cosines.argmax(axis=1), len(centres))


def _split(seeds: Floats, smallest: float) -> list[Floats]:
    if len(seeds) < 2 or _mass(seeds) < 2 * smallest:
        return [seeds]
    centred = seeds - seeds.mean(axis=0)
    axis = centred[np.argmax((centred * centred).sum(axis=1))]
    for _ in range(8):  # power iteration, towards the direction in which the seeds differ most
        axis = unit_rows(centred @ axis @ centred)
    left = centred @ axis > 0
    for _ in range(3):
        centres = unit_rows(np.stack([seeds[left].sum(axis=0), seeds[~left].sum(axis=0)]))
        left = seeds @ (centres[0] - centres[1]) > 0
    if min(_mass(seeds[left]), _mass(seeds[~left])) < smallest or centres[0] @ centres[1] > MAX_COSINE_BETWEEN:
        return [seeds]
    return _split(seeds[left], smallest) + _split(seeds[~left], smallest)


def _mass(seeds: Floats) -> float:
    return float(np.linalg.norm(seeds, axis=1).sum())
