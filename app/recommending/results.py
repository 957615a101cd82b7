"""What a listener asks for and gets. These are stored as JSON, so they hold only names and public ids."""

from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from app.library.catalog import Named
from app.recommending.filters import Filters
from models.picking import MAX_PER_ARTIST

MAX_COUNT = 200
MAX_TITLE = 200

Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]


class Wishes(Struct, frozen=True):
    title: str = ""
    count: int = 5
    model: str | None = None  # None for the default
    max_per_artist: int | None = MAX_PER_ARTIST
    playlist: str | None = None  # which one, when the music holds several
    filters: Filters = Filters()
    deep_cuts: int = 0  # from -2, for hits, to 2
    new_artists: bool = False
    own_artists: bool = False  # only the seeds' artists, with no cap
    wild_card: bool = False
    liked: tuple[Named, ...] = ()
    disliked: tuple[Named, ...] = ()
    hidden: tuple[Named, ...] = ()
    hidden_artists: tuple[str, ...] = ()


class Pick(Struct, frozen=True, omit_defaults=True):
    track: Named
    score: float
    because: str
    ranks: tuple[int, ...] = ()  # in a group: one per member, from 1 for their best
    serves: tuple[int, ...] = ()  # in a group: the members whose taste it suits

    def as_json(self) -> dict[str, Any]:
        track = self.track
        fields = {"uri": track.uri, "artist": track.artist, "title": track.title, "score": self.score}
        return fields | {"because": self.because} | ({"ranks": list(self.ranks)} if self.ranks else {})


class Recognition(Struct, frozen=True):
    """What became of the listener's rows."""

    tracks: int
    artists_only: int
    not_found: int
    skipped: int
    unknown_ids: int  # those of `not_found` that a look-up could name

    @property
    def rows(self) -> int:
        return self.tracks + self.artists_only + self.not_found


class Result(Struct, frozen=True):
    picks: tuple[Pick, ...]
    notices: tuple[str, ...]
    model: str  # the one that answered
    recognition: Recognition
    sound: dict[str, tuple[float, float]] = {}  # per audio feature: the seeds' mean and the picks' mean
    cluster: str | None = None
    artists: tuple[str, ...] = ()  # the two that the seeds have most of

    def as_json(self) -> dict[str, Any]:
        return {
            "tracks": [pick.as_json() for pick in self.picks],
            "notices": list(self.notices),
            "model": self.model,
            "recognised": to_builtins(self.recognition),
        }
