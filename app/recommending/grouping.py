"""One playlist for a group: each member is scored alone, then their opinions are merged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from msgspec import Struct

from app.engine import Engine
from app.errors import SegueError
from app.intake.matching import Matched
from app.recommending.continuing import STARTER_NOTICE
from app.recommending.filters import Filters
from app.recommending.members import Person, check_group_size
from app.recommending.opinion import Opinion
from app.recommending.results import Pick
from models.arrays import Bools, Ints
from models.groups.pool import Member, Pool
from models.groups.strategies import DEFAULT_STRATEGY, STRATEGIES, GroupList, satisfaction
from models.picking import MAX_PER_ARTIST, Shortlist, without_songs
from models.registry import MODELS

Ranking = Literal["catalogue", "ratings"]

FAMILIAR_SHARE = 0.3


class GroupWishes(Struct, frozen=True):
    strategy: str = DEFAULT_STRATEGY
    count: int = 5
    familiar: float = FAMILIAR_SHARE  # the share of songs that members named themselves; 0 leaves them all out
    max_per_artist: int | None = MAX_PER_ARTIST
    ranking: Ranking = "catalogue"
    filters: Filters = Filters()


class GroupPlaylist(Struct, frozen=True):
    picks: tuple[Pick, ...] = ()
    served: tuple[float, ...] = ()  # per member: what the list offers them, as a share of a list of their own


class GroupResult(Struct, frozen=True):
    members: tuple[str, ...]
    strategy: str
    playlists: dict[str, GroupPlaylist]  # by strategy
    notices: tuple[str, ...]

    @property
    def picks(self) -> tuple[Pick, ...]:
        return self.playlists[self.strategy].picks

    def as_json(self) -> dict[str, Any]:
        served = zip(self.members, self.playlists[self.strategy].served, strict=True)
        return {
            "tracks": [pick.as_json() for pick in self.picks],
            "notices": list(self.notices),
            "strategy": self.strategy,
            "members": [{"name": name, "served": share} for name, share in served],
        }


@dataclass(frozen=True)
class Gathering:
    """A group whose members have all been asked about one pool of tracks."""

    engine: Engine
    wishes: GroupWishes
    people: Sequence[Person]
    opinions: list[Opinion]
    pool: Pool
    available: Bools  # per track of the pool

    @classmethod
    def of(
        cls,
        people: Sequence[Person],
        wishes: GroupWishes,
        engine: Engine,
        barred: Ints | None = None,
        always: Ints | None = None,
    ) -> Self:
        """The songs of the `barred` tracks are never picked. The tracks in `always` are scored in any case."""
        data = engine.catalog.data
        opinions = [Opinion.ask(engine, _as_taste(person.matched), engine.models[0]) for person in people]
        unwanted = [person.matched.own_songs for person in people if not wishes.familiar]
        unwanted.append(np.empty(0, int) if barred is None else data.track_song[barred])
        allowed = wishes.filters.passing(engine.catalog) & without_songs(data, np.concatenate(unwanted))
        if wishes.ranking == "ratings":
            pool = _rated_pool(people, engine, allowed)
        else:
            members = [Member(o.matched.query, o.scores, MODELS[o.model].calibrated) for o in opinions]
            pool = Pool.of_catalogue(members, data, allowed, wishes.count, always)
        return cls(engine, wishes, people, opinions, pool, allowed[pool.tracks])

    def new_list(self, strategy: str) -> GroupList:
        shortlist = Shortlist(self.engine.catalog.data, self.wishes.max_per_artist)
        return GroupList(self.pool, STRATEGIES[strategy], shortlist, self.available, self.wishes.familiar)

    def pick(self, place: int) -> Pick:
        pool, track = self.pool, int(self.pool.tracks[place])
        fans = pool.fans(place)
        name = self.people[fans[0]].name
        if pool.owned[:, place].any():
            owners = [self.people[member].name for member in np.flatnonzero(pool.owned[:, place]).tolist()]
            because = f"Named by {', '.join(owners[:3])}" + (f" and {len(owners) - 3} more" if owners[3:] else "")
        elif self.wishes.ranking == "ratings":
            because = f"For {name}: one of their highest predicted ratings"
        else:
            reason = self.opinions[fans[0]].because(track, self.engine)
            because = f"For {name}: {reason[0].lower()}{reason[1:]}"
        score = round(float(pool.chances[:, place].mean()), 5)
        return Pick(self.engine.catalog.named(track), score, because, tuple(pool.ranks[:, place].tolist()), tuple(fans))

    def served(self, places: Sequence[int]) -> tuple[float, ...]:
        return tuple(satisfaction(self.pool, places).round(3).tolist())

    def notices(self) -> list[str]:
        notices = []
        for person, opinion in zip(self.people, self.opinions, strict=True):
            popular = opinion.model == "popular"
            if (popular and opinion.refusal) or not any(row.by for row in person.matched.rows):
                instead = "popular songs stand in" if popular else "its title or its sound stands in"
                notices.append(f"The library knows none of the music of {person.name}, so {instead} for their taste.")
        return notices


def recommend_for_group(
    people: Sequence[Person], wishes: GroupWishes, engine: Engine, compare: bool = False
) -> GroupResult:
    """With `compare`, the result holds every strategy's list."""
    check_group_size(len(people))
    if wishes.strategy not in STRATEGIES:
        choices = ", ".join(STRATEGIES)
        raise SegueError(
            "unknown_strategy", f"There is no strategy called “{wishes.strategy[:50]}”. Choose from {choices}."
        )
    wishes.filters.check(engine.statistics.coverage)
    gathering = Gathering.of(people, wishes, engine)
    playlists = {}
    for strategy in STRATEGIES if compare else [wishes.strategy]:
        places = gathering.new_list(strategy).fill(wishes.count)
        playlists[strategy] = GroupPlaylist(tuple(map(gathering.pick, places)), gathering.served(places))
    notices = gathering.notices()
    if (found := len(playlists[wishes.strategy].picks)) < wishes.count:
        notices.append(f"Only {found} songs fit.")
    notices += [STARTER_NOTICE] * engine.manifest.starter
    return GroupResult(tuple(person.name for person in people), wishes.strategy, playlists, tuple(notices))


def _as_taste(matched: Matched) -> Matched:
    """A member's music says what they like, so its last songs count for no more than its first."""
    return replace(matched, query=replace(matched.query, ordered=False))


def _rated_pool(people: Sequence[Person], engine: Engine, allowed: Bools) -> Pool:
    ranker = engine.group_ranker
    if ranker is None:
        raise SegueError("no_ratings", "Ranking by predicted ratings needs a library with listeners' play counts.")
    tracks = engine.catalog.song_tracks[ranker.songs]
    queries = [person.matched.query for person in people]
    return Pool.of_top_songs(queries, ranker, tracks[allowed[tracks]], engine.catalog.data)
