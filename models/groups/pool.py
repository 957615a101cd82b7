"""The tracks that a group's members are compared on, and what each member thinks of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Bools, Floats, Ints, largest, places_in, ranks_of
from models.base import Ranking, Scores
from models.dataset import Dataset, Query
from models.groups.ranker import GroupRanker

FAVOURITES, COMMON_GROUND, FAMILIAR = 300, 250, 150  # places in the pool, shared out among the members
_DEPTH = 250  # of each member's own ranking
_TOP = 20  # the tracks that set a member's scale


@dataclass(frozen=True)
class Member:
    query: Query
    scores: Scores
    calibrated: bool  # the scores are chances


@dataclass(frozen=True)
class Pool:
    tracks: Ints  # ascending
    chances: Floats  # (members, tracks): that the member would enjoy the track
    ranks: Ints  # (members, tracks): from 1 for the member's best
    owned: Bools  # (members, tracks): the member named this song

    @classmethod
    def of_catalogue(
        cls, members: Sequence[Member], data: Dataset, allowed: Bools, count: int, always: Ints | None = None
    ) -> Self:
        """Each member's favourites, their common ground, and their own `allowed` songs, for a list of `count`.

        The tracks in `always` are included whether allowed or not.
        """
        each = 4 * count // len(members) + 3
        tops = [member.scores.top(max(_DEPTH, each), allowed) for member in members]
        parts = [
            *(top.tracks[: max(each, FAVOURITES // len(members))] for top in tops),
            *(_own_best(m.query, data, allowed, max(each // 2, FAMILIAR // len(members))) for m in members),
            _common_ground(tops, max(COMMON_GROUND, count)),
            np.empty(0, int) if always is None else always,
        ]
        tracks = np.unique(np.concatenate(parts)).astype(np.int32)
        loyalty = np.array([_loyalty(member.query, data, tracks) for member in members])
        chances = np.array([_chances(member, tracks) for member in members])
        chances = np.array([_with_own_songs(*each) for each in zip(chances, loyalty, strict=True)])
        return cls(tracks, chances, ranks_of(chances), loyalty > 0)

    @classmethod
    def of_top_songs(cls, queries: Sequence[Query], ranker: GroupRanker, tracks: Ints, data: Dataset) -> Self:
        """`tracks` (ascending) of the ranker's top songs, by predicted rating."""
        items = places_in(ranker.songs, data.track_song[tracks])
        ranks = ranks_of(np.array([ranker.ratings(query, data)[items] for query in queries]))
        owned = np.array([_loyalty(query, data, tracks) > 0 for query in queries])
        return cls(tracks, _rank_points(ranks), ranks, owned)

    def fans(self, place: int) -> list[int]:
        """The members whom a track serves, keenest first: the one who ranks it highest, and all who rank it high."""
        ranks = self.ranks[:, place]
        return [
            member for member in np.argsort(ranks).tolist() if ranks[member] <= max(ranks.min(), len(self.tracks) // 10)
        ]

    def on_one_scale(self, level: float) -> Floats:
        """Chances scaled so that each member's best tracks average `level`, or a long list would count for more."""
        best = np.sort(self.chances, axis=1)[:, -_TOP:].sum(axis=1, keepdims=True) / _TOP
        return np.minimum(self.chances * level / np.maximum(best, 1e-9), 0.95)


def _chances(member: Member, tracks: Ints) -> Floats:
    scores = member.scores.of(tracks).astype(float)
    return scores if member.calibrated else _rank_points(ranks_of(scores))


def _with_own_songs(chances: Floats, loyalty: Floats) -> Floats:
    """Models do not score a member's own songs. Their nth most played counts as just above their nth best discovery."""
    own = largest(loyalty, int(np.count_nonzero(loyalty)))
    discoveries = -np.sort(-np.where(loyalty > 0, 1e-3, chances))
    chances[own] = np.minimum(1.02 * discoveries[np.arange(len(own)).clip(max=_TOP)], 0.99)
    return chances


def _rank_points(ranks: Ints) -> Floats:
    return 6 / (ranks + 15)


def _own_best(query: Query, data: Dataset, allowed: Bools, limit: int) -> Ints:
    seeds = np.flatnonzero(query.tracks >= 0)
    seeds = seeds[allowed[query.tracks[seeds]] & data.named[query.tracks[seeds]]]
    return query.tracks[seeds[largest(query.weights[seeds], limit)]]


def _loyalty(query: Query, data: Dataset, tracks: Ints) -> Floats:
    """For each track, the weight of its song among the seeds, as a share of the heaviest."""
    songs, song = np.unique(data.track_song[tracks], return_inverse=True)
    weights = np.zeros(len(songs) + 1)  # the last takes the seeds that are not in the pool
    np.maximum.at(weights, places_in(songs, query.songs(data)), query.weights)
    return weights[song] / query.weights.max(initial=1)


def _common_ground(tops: Sequence[Ranking], limit: int) -> Ints:
    """The tracks that stand high in several members' rankings. Whole points keep the members' order irrelevant."""
    tracks, track = np.unique(np.concatenate([top.tracks for top in tops]), return_inverse=True)
    points = np.concatenate([2 * _DEPTH - np.arange(len(top.tracks)).clip(max=_DEPTH) for top in tops])
    return tracks[largest(np.bincount(track, points, len(tracks)), limit)]
