"""Ordering a list so that it plays well."""

import numpy as np

from models.arrays import Bools, Floats, Ints

WINDOW = 4  # a track moves by fewer places than this, so the list stays fair wherever the party stops
ARTIST_GAP = 4


def flowing_order(artists: Ints, energies: Floats, pinned: Bools) -> list[int]:
    """Move the tracks that are not `pinned`, to space artists out and to avoid leaps in energy (NaN if unknown)."""
    order: list[int] = []
    waiting = np.flatnonzero(np.logical_not(pinned)).tolist()

    def cost(track: int) -> float:
        recent = artists[order[: -ARTIST_GAP - 1 : -1]]
        repeat = sum(4 / (back + 1) for back in np.flatnonzero((recent == artists[track]) & (recent >= 0)))
        leap = np.nan_to_num(abs(energies[track] - energies[order[-1]]), nan=0.15) if order else 0
        overdue = len(order) - track >= WINDOW - 1
        return float(repeat + leap + 0.03 * (track - len(order)) - 1.5 * overdue)

    for place in range(len(artists)):
        order.append(place if pinned[place] else min(waiting[:WINDOW], key=cost))
        if not pinned[place]:
            waiting.remove(order[-1])
    return order
