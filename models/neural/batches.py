"""Training batches: playlists drawn at random, and the denoising schemes that decide how much of each is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.random import Generator

from models.arrays import Bools, Floats, Ints
from models.dataset import Dataset, Query
from models.neural.bags import Bags
from models.neural.vocabulary import Vocabulary

MAX_LENGTH = 500  # the rest of a longer playlist is not read, which bounds a batch
_KEEP = 0.75


class Scheme(IntEnum):
    """The kinds of query that training imitates (Yang et al. 2018)."""

    ONE_SEED = 0
    FEW_SEEDS = 1
    OPENING = 2
    SCATTERED = 3

    @classmethod
    def serving(cls, query: Query) -> "Scheme":
        if len(query) <= 1:
            return cls.ONE_SEED
        if len(query) < 10:
            return cls.FEW_SEEDS
        return cls.OPENING if query.ordered else cls.SCATTERED


@dataclass(frozen=True)
class Batch:
    """An entry is one track of one playlist."""

    playlists: Ints
    rows: Ints  # (entries,) ascending places in `playlists`
    items: Ints  # (entries, 2): the song's and the artist's, or -1

    @classmethod
    def of(cls, playlists: Ints, data: Dataset, vocabulary: Vocabulary) -> Self:
        tracks = data.playlists.take(playlists, MAX_LENGTH)
        items = vocabulary.items_of(data.track_song[tracks.values], data.track_artist[tracks.values])
        return cls(playlists, np.repeat(np.arange(len(playlists)), tracks.lengths), items)

    def __len__(self) -> int:
        return len(self.playlists)

    def shown(self, schemes: Sequence[Scheme], rng: Generator) -> Bools:
        """Which entries are input, when each playlist is put through one of `schemes`."""
        lengths = np.bincount(self.rows, minlength=len(self))
        scheme, draw = rng.choice(schemes, len(self)), rng.random(len(self))
        opening = np.choose(scheme, [0.3 * draw * lengths, 50 * draw, (0.3 + 0.3 * draw) * lengths, lengths])
        keep = np.where(scheme == Scheme.SCATTERED, 0.5 + 0.3 * draw, _KEEP)
        positions = np.arange(len(self.rows)) - np.searchsorted(self.rows, self.rows)
        return (positions <= opening[self.rows]) & (rng.random(len(self.rows)) < keep[self.rows])

    def bags(self, weights: Floats) -> Bags:
        """A bag per playlist. `weights` are (entries, 2)."""
        return Bags.of(len(self), self.rows, self.items, weights)
