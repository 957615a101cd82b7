"""Turning members' opinions of a pool into one list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.groups.pool import Pool
from models.picking import Shortlist

FAIR_LEVEL = 0.3  # the chance given to every member's best tracks
REPEAT_DISCOUNT = 0.7  # one artist's songs hit or miss together, so a second adds less
FAIR_DECAY = 0.5  # how quickly a member who has been served stops counting


@dataclass(frozen=True)
class Strategy:
    label: str
    summary: str
    preference: Callable[[Pool, Floats, Floats], Floats]  # of the pool, the scaled chances and the members' needs


def _total(by_member: Floats) -> Floats:
    return np.sort(by_member, axis=0).sum(axis=0)  # sorted, so that rounding does not depend on the members' order


def _by_rank(rule: Callable[..., Ints]) -> Callable[[Pool, Floats, Floats], Floats]:
    """Order by `rule` over the members' ranks, then by their mean rank."""
    return lambda pool, *_: -(rule(pool.ranks, axis=0) + pool.ranks.mean(axis=0) / (len(pool.tracks) + 1))


STRATEGIES = {
    "fair": Strategy(
        "Fair",
        "Each next song goes to whoever has had the least so far, favouring songs that others will like too.",
        lambda _, chances, needs: _total(needs[:, None] * chances),
    ),
    "most-hits": Strategy(
        "Most hits",
        "The songs with the most likely fans in total, even if one person gets little.",
        lambda pool, *_: _total(pool.chances),
    ),
    "average": Strategy("Average", "The songs that rank highest on average: the middle of the road.", _by_rank(np.sum)),
    "least-misery": Strategy(
        "Least misery", "The songs that their least keen listener ranks highest, so nobody suffers.", _by_rank(np.max)
    ),
    "most-pleasure": Strategy(
        "Most pleasure", "The songs that somebody ranks at the very top, whatever the others think.", _by_rank(np.min)
    ),
}
DEFAULT_STRATEGY = "fair"


class GroupList:
    """A list being built. `fair` is a greedy cover, after GFAR (Kaya, Bridge and Tintarev 2020)."""

    def __init__(self, pool: Pool, strategy: Strategy, shortlist: Shortlist, available: Bools, familiar: float) -> None:
        """`familiar` is the share of the list that should be songs that members named."""
        self.places: list[int] = []
        self._pool, self._strategy, self._shortlist, self._familiar = pool, strategy, shortlist, familiar
        self._available = available.copy()
        self._is_familiar = pool.owned.sum(axis=0) > 0
        self._artists = shortlist.data.track_artist[pool.tracks]
        self._chances = pool.on_one_scale(FAIR_LEVEL)
        self.needs = np.ones(len(pool.chances))  # per member, relative to the neediest

    def best_next(self) -> int | None:
        """The place in the pool of the track that the strategy would take now."""
        preference = self._strategy.preference(self._pool, self._chances, self.needs)
        wants_familiar = self._is_familiar[self.places].sum() + 0.5 < self._familiar * (len(self.places) + 1)
        order = np.lexsort((-preference, self._is_familiar != wants_familiar))
        for place in order[self._available[order]].tolist():
            if self._shortlist.accepts(self._pool.tracks[place]):
                return place
            self._available[place] = False
        return None

    def add(self, place: int, assured: Floats | float = 0) -> None:
        """`assured` is the least that it counts for, per member."""
        self.places.append(place)
        self._available[place] = False
        self._shortlist.add(int(self._pool.tracks[place]))
        self.serve(np.maximum(self._chances[:, place], assured))
        self._chances[:, self._artists == self._artists[place]] *= REPEAT_DISCOUNT

    def serve(self, chances: Floats) -> None:
        self.needs *= (1 - chances) ** FAIR_DECAY
        self.needs /= self.needs.max()

    def keenest(self, place: int) -> int:
        """The member whose turn the track would be."""
        return int(np.argmax(self.needs * self._chances[:, place]))

    def fill(self, count: int) -> list[int]:
        while len(self.places) < count and (place := self.best_next()) is not None:
            self.add(place)
        return self.places


def satisfaction(pool: Pool, places: Iterable[int]) -> Floats:
    """Per member: what the list offers them, as a share of what a list made for them alone would."""
    chosen = list(places)
    ideal = -np.sort(-pool.chances, axis=1)[:, : len(chosen)].sum(axis=1)
    return pool.chances[:, chosen].sum(axis=1) / np.maximum(ideal, 1e-9)
