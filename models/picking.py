"""From a model's scores to the list that a listener sees."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from models.arrays import Bools, Ints, ranks_of
from models.base import CannotAnswer, Ranking, Scores, Side
from models.dataset import Dataset

MAX_PER_ARTIST = 2
_DUE = 0.75  # of a pick: a side that is owed this much goes next
_REORDERED = 600  # how far down a ranking the listener's leanings can reach


@dataclass(frozen=True)
class Rules:
    count: int
    allowed: Bools  # per track
    max_per_artist: int | None = MAX_PER_ARTIST
    deep_cuts: int = 0  # above 0, tracks with few `listings` move up; below 0, hits do
    listings: Ints | None = None  # per track
    leanings: Sequence[tuple[Scores, int]] = ()  # what each ranks highly moves up (1) or down (-1)


class Shortlist:
    """A list being filled, which takes no song twice and no artist too often."""

    def __init__(self, data: Dataset, max_per_artist: int | None, already: Iterable[int] = ()) -> None:
        self.tracks: list[int] = []
        self.data = data
        self._cap = max_per_artist
        self._songs: set[int] = set()
        self._artists: Counter[int] = Counter()
        for track in already:
            self.add(track)

    def accepts(self, track: int) -> bool:
        if self.data.track_song[track] in self._songs:
            return False
        return self._cap is None or self._artists[self.data.track_artist[track]] < self._cap

    def add(self, track: int) -> None:
        self.tracks.append(track)
        self._songs.add(self.data.track_song[track])
        self._artists[self.data.track_artist[track]] += 1


def without_songs(data: Dataset, songs: Ints) -> Bools:
    """A mask of all tracks but the releases of `songs`."""
    allowed = np.ones(data.track_count, bool)
    allowed[data.releases.take(songs).values] = False
    return allowed


def pick_tracks(scores: Scores, data: Dataset, rules: Rules, already: tuple[int, ...] = ()) -> Ranking:
    """Continue the list `already` up to `rules.count`, or as far as the model can. Returns the new picks."""
    steered = bool(rules.deep_cuts or rules.leanings)
    depth = max(_REORDERED * steered, 8 * rules.count)
    while True:
        ranking = scores.top(depth, rules.allowed)
        shortlist = Shortlist(data, rules.max_per_artist, already)
        order = _steered(ranking.tracks, rules) if steered else np.arange(len(ranking.tracks))
        _fill(shortlist, ranking.tracks[order], scores, rules)
        if len(shortlist.tracks) == rules.count or len(ranking.tracks) < depth:
            picks = shortlist.tracks[len(already) :]
            known = dict(zip(ranking.tracks.tolist(), ranking.scores.tolist(), strict=True))
            values = [known[pick] if pick in known else scores.of(np.array([pick]))[0] for pick in picks]
            return Ranking(np.array(picks, np.int32), np.array(values, np.float32))
        depth *= 8


def _steered(tracks: Ints, rules: Rules) -> Ints:
    cost = np.log(np.arange(len(tracks)) + 3)
    if rules.listings is not None:
        cost += 0.9 * rules.deep_cuts * np.log1p(rules.listings[tracks])
    for scores, direction in rules.leanings:
        cost += 0.9 * direction * np.log(ranks_of(scores.of(tracks)) + 10)
    return np.argsort(cost, kind="stable")


def _fill(shortlist: Shortlist, tracks: Ints, scores: Scores, rules: Rules) -> None:
    """Take tracks in order, except that each side of a divided taste is owed its share of the list so far."""
    sides, in_order = scores.sides(tracks), iter(tracks.tolist())
    queues = [_tracks_for(side, rules) for side in sides]
    shares, owed = np.array([side.share for side in sides]), np.zeros(len(sides))
    while len(shortlist.tracks) < rules.count:
        owed += shares
        due = int(owed.argmax()) if owed.max(initial=0) >= _DUE else None
        track = next(filter(shortlist.accepts, in_order if due is None else chain(queues[due], in_order)), None)
        if track is None:
            break
        shortlist.add(track)
        owed -= [number == due or track in side.tracks for number, side in enumerate(sides)]


def _tracks_for(side: Side, rules: Rules) -> Iterator[int]:
    yield from side.tracks.tolist()
    # The other sides can crowd one out of the ranking altogether. Only then is it worth a query of its own.
    with suppress(CannotAnswer):
        yield from side.alone().top(4 * rules.count, rules.allowed).tracks.tolist()


def raw_ranking(scores: Scores, fallback: Scores, length: int, allowed: Bools | None = None) -> Ints:
    """The model's own top tracks with no filters, made up to `length` from `fallback`."""
    tracks = scores.top(length, allowed).tracks
    if len(tracks) < length:
        spare = fallback.top(length + len(tracks), allowed).tracks
        tracks = np.concatenate([tracks, spare[~np.isin(spare, tracks)]])
    return tracks[:length]
