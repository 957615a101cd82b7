"""Cutting held-out playlists into a query and the tracks that it should find."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Ints
from models.dataset import Dataset, Origin, Query

SHORTEST_HELD_OUT = 5


@dataclass(frozen=True)
class Category:
    name: str
    seeds: int
    titled: bool
    scattered: bool  # seeds are drawn at random instead of from the start
    lengths: range


CATEGORIES = (
    Category("title only", 0, True, False, range(10, 51)),
    Category("title + first 1", 1, True, False, range(10, 40)),
    Category("title + first 5", 5, True, False, range(10, 101)),
    Category("first 5", 5, False, False, range(40, 101)),
    Category("title + first 10", 10, True, False, range(40, 101)),
    Category("first 10", 10, False, False, range(40, 101)),
    Category("title + first 25", 25, True, False, range(101, 251)),
    Category("title + random 25", 25, True, True, range(101, 251)),
    Category("title + first 100", 100, True, False, range(150, 251)),
    Category("title + random 100", 100, True, True, range(150, 251)),
)


@dataclass(frozen=True)
class Case:
    playlist: int
    category: str
    query: Query
    hidden: Ints
    shown: Ints  # the seeds' tracks, even where the query names only their artists


def choose_held_out(data: Dataset, count: int) -> Ints:
    """Up to `count` playlists, and at most a fifth of all. Personal ones go first, being most like a listener's."""
    rows = np.random.default_rng(2018).permutation(np.flatnonzero(data.playlists.lengths >= SHORTEST_HELD_OUT))
    return rows[np.argsort(data.origins[rows], kind="stable")][: min(count, len(rows) // 5)]


def cut(
    data: Dataset, playlist: int, seeds: int, titled: bool, rng: np.random.Generator | None, name: str = ""
) -> Case:
    """Show the first `seeds` tracks, or given `rng`, as many from anywhere."""
    tracks = data.playlists[playlist]
    shown = np.zeros(len(tracks), bool)
    shown[rng.choice(len(tracks), seeds, replace=False) if rng else slice(seeds)] = True
    ordered = rng is None and data.origins[playlist] != Origin.LISTENER
    query = data.query(tracks[shown], data.titles[playlist] if titled else "", bool(ordered))
    return Case(playlist, name, query, tracks[~shown], tracks[shown])


def challenge_cases(data: Dataset, playlists: Ints) -> list[Case]:
    """Each playlist serves in every category that its length fits."""
    rng = np.random.default_rng(2018)
    return [
        cut(data, playlist, category.seeds, category.titled, rng if category.scattered else None, category.name)
        for category in CATEGORIES
        for playlist in playlists.tolist()
        if len(data.playlists[playlist]) in category.lengths and (category.seeds or data.titles[playlist])
    ]


def split_cases(data: Dataset, playlists: Ints) -> list[Case]:
    """A random 80% of each playlist is shown."""
    rng = np.random.default_rng(80)
    return [cut(data, row, len(data.playlists[row]) * 4 // 5, True, rng, "80/20") for row in playlists.tolist()]
