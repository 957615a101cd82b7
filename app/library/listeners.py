"""The listeners whose play counts are in the library."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from models.arrays import Ints, Texts
from models.plays import Plays

TOP_ARTISTS = 3


@dataclass(frozen=True)
class Listeners:
    keys: Texts  # user IDs, sorted
    plays: Plays
    top_artists: Ints  # (listeners, TOP_ARTISTS), padded with -1

    def find(self, user_id: str) -> int | None:
        row = bisect_left(self.keys, user_id)
        return row if row < len(self.keys) and self.keys[row] == user_id else None

    def starting_with(self, prefix: str, limit: int) -> list[int]:
        first = bisect_left(self.keys, prefix)
        return [row for row in range(first, min(first + limit, len(self.keys))) if self.keys[row].startswith(prefix)]

    def fans_of(self, artist: int, limit: int) -> list[int]:
        """Those who have the artist among their top ones, first place first."""
        return np.nonzero(np.equal(self.top_artists.T, artist))[1][:limit].tolist()
