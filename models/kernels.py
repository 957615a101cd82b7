"""Sparse products that touch only the rows they are given, so a query costs the same in a library of any size."""

import numpy as np
from numba import njit

from models.arrays import Floats, Ints

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")

# glibc keeps freed memory only up to twice the largest block that it has freed. Without this, it hands each query's
# scratch arrays back to the system, and faulting them in again takes a third of the next query's time.
np.empty(30 << 20, np.uint8)


@compiled
def add_rows(totals: Floats, starts: Ints, columns: Ints, rows: Ints, weights: Floats) -> None:
    """Add each row's weight to `totals` at each of that row's columns."""
    for place in range(len(rows)):
        weight = weights[place]
        for column in columns[starts[rows[place]] : starts[rows[place] + 1]]:
            totals[np.uint32(column)] += weight


@compiled
def add_weighted_rows(totals: Floats, starts: Ints, columns: Ints, cells: Floats, rows: Ints, weights: Floats) -> None:
    """As `add_rows`, where the matrix holds `cells` instead of ones."""
    for place in range(len(rows)):
        weight = weights[place]
        for entry in range(np.uint64(starts[rows[place]]), np.uint64(starts[rows[place] + 1])):
            totals[np.uint32(columns[entry])] += weight * cells[entry]


@compiled
def renumber(starts: Ints, columns: Ints, rows: Ints, width: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Copy `rows` with their columns numbered from 1 in order of appearance; 0 stands for every other column.

    Returns the copy's starts and columns, the old number of each new column, and the new number of each old one.
    """
    new_starts = np.zeros(len(rows) + 1, np.int64)
    for place in range(len(rows)):
        new_starts[place + 1] = new_starts[place] + starts[rows[place] + 1] - starts[rows[place]]
    slots = np.empty(new_starts[-1], np.int32)
    old = np.zeros(new_starts[-1] + 2, np.int32)
    slot_of = np.zeros(width, np.int32)
    used, entry = 1, 0
    for row in rows:
        for column in columns[starts[row] : starts[row + 1]]:
            slot = slot_of[np.uint32(column)]
            fresh = slot == 0  # no branch: it would be mispredicted about half of the time
            slot += used * fresh
            old[used] = column
            used += fresh
            slot_of[np.uint32(column)] = slots[entry] = slot
            entry += 1
    return new_starts, slots, old[:used], slot_of
