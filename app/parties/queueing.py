"""Working out what a party will hear next."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import msgspec
import numpy as np

from app.engine import Engine
from app.errors import SegueError
from app.intake.matching import Matched, match
from app.intake.rows import Music
from app.parties.state import MAX_SONGS, Entry, Guest, Party, Queue, Request, State
from app.recommending.filters import LAPSED_NOTICE
from app.recommending.grouping import Gathering, GroupWishes
from app.recommending.members import Person
from app.site.parties import Parties
from models.arrays import pick, places_in
from models.audio import COLUMN
from models.groups.flow import flowing_order

USUAL_SECONDS = 210  # for a track of unknown length
_SHORT_SECONDS = 150
_ATTEMPTS = 20  # to start a song while guests keep changing the party
_REQUEST_CHANCE = 0.6  # how well a request serves its guest, whatever the model thinks of it

_working = Lock()  # when a party changes, every guest's page asks for the new queue at once


def with_queue(party_id: str, parties: Parties, engine: Engine) -> tuple[Party, Queue]:
    """A party and its queue, which stays the same until the party is changed."""
    party = parties.get(party_id)
    if party.state.queue is not None:
        return party, party.state.queue
    with _working:
        party = parties.get(party_id)
        queue = party.state.queue
        if queue is None:
            music = parties.music(party_id)
            guests = [guest for guest in party.guests if guest.present and guest.id in music]
            people = [Person(guest.name, stored_match(music[guest.id], engine)) for guest in guests]
            queue = _Planner(party.state, guests, people, engine).queue() if guests else Queue()
            parties.remember_queue(party, queue)
    return party, queue


def start_next_song(party_id: str, played: int, parties: Parties, engine: Engine) -> None:
    """The one after `played` songs. If a veto or a departure comes in between, the queue is worked out again."""
    for _ in range(_ATTEMPTS):
        party, queue = with_queue(party_id, parties, engine)
        if len(party.state.played) != played or not queue.entries:
            return
        parties.change(party_id, lambda state: state.advanced(played))
    raise SegueError("busy", "The party keeps changing. Press Next again.", 503)


@lru_cache(maxsize=64)
def stored_match(music: str, engine: Engine) -> Matched:
    """For `Music` as JSON. A guest's page and their party's queue both need it, again and again."""
    return match(msgspec.json.decode(music, type=Music), engine.catalog)


class _Planner:
    def __init__(self, state: State, guests: Sequence[Guest], people: Sequence[Person], engine: Engine) -> None:
        self._state, self._guests, self._catalog = state, guests, engine.catalog
        self._number = {guest.id: number for number, guest in enumerate(guests)}
        self._waiting = [request for request in state.requests if request.by in self._number]
        plan = state.plan
        count = plan.length if plan.unit == "songs" else min(plan.length * 60 // _SHORT_SECONDS + 1, MAX_SONGS)
        fixed = [entry.track for entry in state.played] + [request.track for request in self._waiting]
        barred = self._catalog.known(fixed + [removal.track for removal in state.removals])
        per_artist = max(2, count // 12)
        filters = plan.filters.within(engine.statistics.coverage)
        wishes = GroupWishes(plan.strategy, count, plan.familiar, per_artist, filters=filters)
        self._gathering = Gathering.of(people, wishes, engine, barred, self._catalog.known(fixed))
        self._list = self._gathering.new_list(plan.strategy)

    def queue(self) -> Queue:
        entries = list(self._state.played)
        for entry in entries:
            self._count_in(entry)
        while self._waiting or not self._full(entries):
            place = None if self._full(entries) else self._list.best_next()
            if request := self._due(place, entries):
                entries.append(self._granted(request))
            elif place is not None:
                entries.append(self._picked(place))
            else:
                break
        notices = self._gathering.notices() + ["No more songs fit the filters."] * (not self._full(entries))
        notices += [LAPSED_NOTICE] * (self._gathering.wishes.filters != self._state.plan.filters)
        served = dict(zip(self._number, self._gathering.served(self._list.places), strict=True))
        return Queue(self._flowing(entries), served, tuple(notices))

    def _full(self, entries: list[Entry]) -> bool:
        plan = self._state.plan
        if plan.unit == "songs":
            return len(entries) >= plan.length
        return sum(entry.seconds for entry in entries) >= plan.length * 60 - USUAL_SECONDS / 2

    def _due(self, place: int | None, entries: list[Entry]) -> Request | None:
        """The request of the guest whose turn it is, or one that has waited for a round. A guest gets one a round."""
        if place is None:
            return next(iter(self._waiting), None)
        turn, others = self._list.keenest(place), len(self._guests) - 1
        just_had = {entry.requested_by for entry in entries[::-1][:others]}
        for request in self._waiting:
            its_time = turn == self._number[request.by] or len(entries) >= request.after + others
            if its_time and request.by not in just_had:
                return request
        return None

    def _granted(self, request: Request) -> Entry:
        self._waiting.remove(request)
        name = self._guests[self._number[request.by]].name
        seconds = self._seconds(int(self._catalog.positions([request.track])[0]))
        entry = Entry(request.track, f"Requested by {name}", seconds, (request.by,), request.by)
        self._count_in(entry)
        return entry

    def _picked(self, place: int) -> Entry:
        self._list.add(place)
        chosen = self._gathering.pick(place)
        owners = np.flatnonzero(self._gathering.pool.owned[:, place]).tolist()
        serves = tuple(self._guests[member].id for member in dict.fromkeys([*chosen.serves, *owners]))
        return Entry(chosen.track, chosen.because, self._seconds(self._gathering.pool.tracks[place]), serves)

    def _count_in(self, entry: Entry) -> None:
        """Let a song that is settled already count towards who has been served."""
        place = int(places_in(self._gathering.pool.tracks, self._catalog.positions([entry.track]))[0])
        assured = np.array([_REQUEST_CHANCE * (guest.id == entry.requested_by) for guest in self._guests])
        if place >= 0:
            self._list.add(place, assured)
        else:
            self._list.serve(assured)

    def _seconds(self, track: int) -> int:
        return (int(self._catalog.durations_ms[track]) // 1000 if track >= 0 else 0) or USUAL_SECONDS

    def _flowing(self, entries: list[Entry]) -> tuple[Entry, ...]:
        data, played = self._catalog.data, len(self._state.played)
        tracks = self._catalog.positions([entry.track for entry in entries])
        energies = pick(data.audio, tracks, np.nan)[:, COLUMN["energy"]]
        pinned = np.array([place < played or bool(entry.requested_by) for place, entry in enumerate(entries)])
        return tuple(
            entries[place] for place in flowing_order(pick(data.track_artist, tracks, -1), energies, pinned)[played:]
        )
