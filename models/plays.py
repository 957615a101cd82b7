"""Listeners' play counts, and the ratings that stand for them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from models.arrays import Bools, Floats, Ints, Ragged, largest, places_in, starts_of
from models.dataset import Dataset, Query

TOP_SONGS = 250
RATING_SCALE = (1, 6)
_MOST_PLAYS = 24


def rating(plays: Ints | Floats) -> Floats:
    return 1 + 5 * np.log10(np.clip(plays, 1, _MOST_PLAYS)) / np.log10(_MOST_PLAYS)


@dataclass(frozen=True)
class Plays:
    tracks: Ragged  # per listener, most played first
    counts: Ints  # one per value of `tracks`

    def of(self, listener: int) -> tuple[Ints, Ints]:
        return self.tracks[listener], self.counts[self.tracks.starts[listener] : self.tracks.starts[listener + 1]]

    def query(self, listener: int, data: Dataset) -> Query:
        tracks, counts = self.of(listener)
        return replace(data.query(tracks, ordered=False), weights=(1 + np.log(counts)).astype(np.float32))

    def only(self, kept: Bools) -> Self:
        """The plays for which `kept`, one per count, is true."""
        lengths = np.diff(starts_of(kept)[self.tracks.starts])
        return type(self)(Ragged(starts_of(lengths), self.tracks.values[kept]), self.counts[kept])


@dataclass(frozen=True)
class Ratings:
    """One entry per listener and top song that they played."""

    songs: Ints  # the top songs, ascending
    listeners: Ints
    items: Ints  # places in `songs`
    values: Floats

    @classmethod
    def of(cls, plays: Plays, data: Dataset, max_listeners: int) -> Self:
        """Ratings of the songs with the most listeners, by the first `max_listeners` who played any."""
        heard = data.track_song[plays.tracks.values]
        audience = np.bincount(heard)
        songs = np.sort(largest(audience, min(TOP_SONGS, int(np.count_nonzero(audience)))))
        items = places_in(songs, heard)
        entries = np.flatnonzero(items >= 0)
        listeners = np.searchsorted(plays.tracks.starts, entries, "right") - 1
        entries = entries[listeners <= np.unique(listeners)[:max_listeners].max(initial=0)]
        cells, cell = np.unique(listeners[: len(entries)] * len(songs) + items[entries], return_inverse=True)
        return cls(songs, cells // len(songs), cells % len(songs), rating(np.bincount(cell, plays.counts[entries])))

    def take(self, entries: Ints | Bools) -> Self:
        return type(self)(self.songs, self.listeners[entries], self.items[entries], self.values[entries])

    def folds(self, count: int) -> list[tuple[Self, Self]]:
        """Pairs of training and test ratings."""
        fold = np.random.default_rng(0).permutation(len(self.values)) % count
        return [(self.take(fold != number), self.take(fold == number)) for number in range(count)]
