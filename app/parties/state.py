"""A party, and the ways in which it changes. `State` is stored as JSON, so it holds only names and public ids."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from app.errors import SegueError
from app.library.catalog import Named
from app.library.names import song_key
from app.recommending.filters import Filters
from app.recommending.grouping import FAMILIAR_SHARE
from models.groups.strategies import DEFAULT_STRATEGY

MAX_SONGS, MAX_MINUTES = 200, 720
MAX_REQUESTS = 3  # waiting, per guest
MAX_REMOVALS = 2000


class Plan(Struct, frozen=True):
    """What the host chose."""

    name: str
    strategy: str = DEFAULT_STRATEGY
    length: int = 20
    unit: Literal["songs", "minutes"] = "songs"
    familiar: float = FAMILIAR_SHARE
    filters: Filters = Filters()

    def longer(self) -> "Plan":
        """By ten songs or half an hour, as far as the limit."""
        step, limit = (10, MAX_SONGS) if self.unit == "songs" else (30, MAX_MINUTES)
        return replace(self, length=min(self.length + step, limit))


class Entry(Struct, frozen=True, omit_defaults=True):
    track: Named
    because: str
    seconds: int
    serves: tuple[str, ...] = ()  # the ids of the guests whom it suits, or who named it
    requested_by: str | None = None


class Removal(Struct, frozen=True):
    track: Named
    by: str | None  # a guest's id, or None for the host


class Request(Struct, frozen=True):
    track: Named
    by: str
    after: int  # how many songs had been played when it was made


class Queue(Struct, frozen=True):
    entries: tuple[Entry, ...] = ()
    served: dict[str, float] = {}  # by guest's id
    notices: tuple[str, ...] = ()


class State(Struct, frozen=True):
    plan: Plan
    locked: bool = False  # guests can no longer join or change anything
    played: tuple[Entry, ...] = ()  # the last is playing now
    removals: tuple[Removal, ...] = ()
    requests: tuple[Request, ...] = ()
    queue: Queue | None = None  # None when a change has outdated it

    def outdated(self) -> "State":
        return replace(self, queue=None)

    def planned(self, plan: Plan) -> "State":
        return replace(self, plan=plan, queue=None)

    def with_lock(self, locked: bool) -> "State":
        return replace(self, locked=locked)

    def unlocked(self) -> "State":
        """Itself, if guests may still change it."""
        if self.locked:
            raise SegueError("party_locked", "The host has locked this party, so it cannot be joined or changed.", 403)
        return self

    def without(self, track: Named, by: str | None) -> "State":
        if len(self.removals) >= MAX_REMOVALS:
            raise SegueError("too_many_vetoes", f"A party can have at most {MAX_REMOVALS:,} songs taken out.")
        requests = tuple(request for request in self.requests if not same_song(request.track, track))
        removals = tuple(dict.fromkeys([*self.removals, Removal(track, by)]))
        return replace(self, removals=removals, requests=requests, queue=None)

    def restored(self, track: Named, by: str | None) -> "State":
        """A guest can take back their own veto, and the host anyone's."""
        kept = (removal for removal in self.removals if removal.track != track or by not in (None, removal.by))
        return replace(self, removals=tuple(kept), queue=None)

    def requesting(self, track: Named, by: str) -> "State":
        for taken, problem in (
            (self.played, "has been played already"),
            (self.removals, "was taken out of this party's list"),
            (self.requests, "has been requested already"),
        ):
            if any(same_song(each.track, track) for each in taken):
                raise SegueError("request_refused", f"“{track.title}” {problem}.", 409)
        if sum(request.by == by for request in self.requests) >= MAX_REQUESTS:
            raise SegueError("request_refused", f"You have {MAX_REQUESTS} requests waiting. Let one play first.", 409)
        return replace(self, requests=(*self.requests, Request(track, by, len(self.played))), queue=None)

    def without_guest(self, guest: str) -> "State":
        """Songs played for them stay, but lose their reasons, which name the guest and their music."""
        requests = tuple(request for request in self.requests if request.by != guest)
        removals = tuple(removal for removal in self.removals if removal.by != guest)
        played = tuple(Entry(e.track, "", e.seconds) if guest in e.serves else e for e in self.played)
        return replace(self, played=played, requests=requests, removals=removals, queue=None)

    def advanced(self, played: int) -> "State":
        """Start the next song, unless the queue is outdated, or the count of `played` songs shows that it has begun."""
        if played != len(self.played) or self.queue is None or not self.queue.entries:
            return self
        entry, *rest = self.queue.entries
        requests = tuple(request for request in self.requests if not same_song(request.track, entry.track))
        remaining = replace(self.queue, entries=tuple(rest))
        return replace(self, played=(*self.played, entry), requests=requests, queue=remaining)


@dataclass(frozen=True)
class Guest:
    id: str
    browser: str
    name: str
    present: bool


@dataclass(frozen=True)
class Party:
    id: str  # in the guests' link
    host_key: str
    state: State
    version: int
    created_at: datetime
    hosts: frozenset[str]  # browsers
    guests: tuple[Guest, ...]

    def guest_with(self, browser: str) -> Guest | None:
        return next((guest for guest in self.guests if guest.browser == browser), None)


def same_song(one: Named, other: Named) -> bool:
    return song_key(one.artist, one.title) == song_key(other.artist, other.title)
