"""The inner loops of `best`. Slots are the compact column numbers that `models.kernels.renumber` gives."""

import numpy as np

from models.arrays import Floats, Ints
from models.kernels import compiled

LANES = 8  # signals that are worked on side by side, which is one vector instruction


@compiled
def overlaps(songs: Floats, artists: Floats, recent: Floats, norms: Floats, title: Floats, trust: np.float32) -> Floats:
    """Per playlist, what it shares with the query relative to the one that shares most, plus its title's part."""
    shared = np.empty_like(songs)
    most = np.float32(1e-9)
    for row in range(len(songs)):
        shared[row] = (songs[row] + artists[row] + np.float32(0.5) * recent[row]) / norms[row]
        most = max(most, shared[row])
    for row in range(len(songs)):
        alike = title[row]
        shared[row] = shared[row] / most * (np.float32(1) + np.float32(0.5) * alike) + trust * alike * alike * alike
    return shared


@compiled
def vote(starts: Ints, slots: Ints, weights: Floats, width: int) -> Floats:
    """Sum the (playlists, LANES) `weights` of the playlists that hold each slot."""
    totals = np.zeros((width, LANES), np.float32)
    own = np.empty(LANES, np.float32)
    for row in range(len(weights)):
        for lane in range(LANES):
            own[lane] = weights[row, lane]
        for slot in slots[starts[row] : starts[row + 1]]:
            for lane in range(LANES):
                totals[np.uint32(slot), lane] += own[lane]
    return totals


@compiled
def echo(starts: Ints, slots: Ints, signals: Floats, decays: Floats, weights: Floats) -> Floats:
    """Let each slot's signals fade along the playlists in both directions, and sum what reaches each slot.

    `signals` and the result are (slots, LANES), `decays` is (2, LANES) for onward and back, and `weights` scales
    each playlist's lanes.
    """
    totals = np.zeros_like(signals)
    level = np.empty(LANES, np.float32)
    for row in range(len(weights)):
        first, length = starts[row], starts[row + 1] - starts[row]
        for direction in range(2):
            level[:] = 0
            for step in range(length):
                slot = np.uint32(slots[np.uint64(first + (length - 1 - step if direction else step))])
                for lane in range(LANES):
                    # The tiny constant keeps a fading level out of the slow subnormal range.
                    faded = level[lane] * decays[direction, lane] + np.float32(1e-20)
                    totals[slot, lane] += faded
                    level[lane] = faded + signals[slot, lane] * weights[row, lane]
    return totals


@compiled
def gram_product(starts: Ints, slots: Ints, slot_weights: Floats, amounts: Floats) -> Floats:
    """X · diag(slot_weights) · Xᵀ · amounts, where X marks the slots of each playlist."""
    totals = np.zeros(len(slot_weights), np.float32)
    for row in range(len(amounts)):
        amount = amounts[row]
        for slot in slots[starts[row] : starts[row + 1]]:
            totals[np.uint32(slot)] += amount
    totals *= slot_weights
    product = np.empty(len(amounts), np.float32)
    for row in range(len(amounts)):
        total = np.float32(0)
        for slot in slots[starts[row] : starts[row + 1]]:
            total += totals[np.uint32(slot)]
        product[row] = total
    return product


@compiled
def summed_places(starts: Ints, songs: Ints, width: int) -> Floats:
    """For each song, the sum of how far through its playlists it comes, each from 0 to 1."""
    totals = np.zeros(width)
    for row in range(len(starts) - 1):
        length = starts[row + 1] - starts[row]
        for place in range(length):
            totals[songs[starts[row] + place]] += (place + 0.5) / length
    return totals
