"""Ordering a list so that it plays well."""

import numpy as np

from models.arrays import Floats, Ints

WINDOW = 4  # a track moves up by fewer places than this, so the list stays fair wherever the party stops
ARTIST_GAP = 4


def flowing_order(artists: Ints, energies: Floats, fixed: int) -> list[int]:
    """Reorder all but the first `fixed` tracks to space artists out and to avoid leaps in energy (NaN if unknown)."""
    order, waiting = list(range(fixed)), list(range(fixed, len(artists)))

    def cost(track: int) -> float:
        recent = artists[order[: -ARTIST_GAP - 1 : -1]]
        repeat = sum(2 / (back + 1) for back in np.flatnonzero((recent == artists[track]) & (recent >= 0)))
        leap = np.nan_to_num(abs(energies[track] - energies[order[-1]]), nan=0.15) if order else 0
        return float(repeat + leap + 0.05 * (track - len(order)))

    while waiting:
        order.append(min(waiting[:WINDOW], key=cost))
        waiting.remove(order[-1])
    return order
