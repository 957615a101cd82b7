"""What the API takes and gives. The OpenAPI description is made from these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from app.recommending.filters import Filters
from app.recommending.grouping import Ranking
from app.recommending.members import MAX_MEMBERS, MAX_NAME
from app.recommending.results import MAX_TITLE, Count, Recognition
from models.groups.strategies import DEFAULT_STRATEGY
from models.picking import MAX_PER_ARTIST

Text = Annotated[str, Meta(description="Anything that the paste box takes", examples=["Radiohead - Creep"])]
Cap = Annotated[Count | None, Meta(description="null lifts the cap")]
LookUp = Annotated[bool, Meta(description="Send track ids that the library lacks to ReccoBeats")]


class RecommendationRequest(Struct, forbid_unknown_fields=True):
    text: Text | None = None
    title: Annotated[str, Meta(max_length=MAX_TITLE)] | None = None
    count: Count = 5
    model: str | None = None
    max_per_artist: Cap = MAX_PER_ARTIST
    look_up: LookUp = False
    playlist: str | None = None
    filters: Filters = Filters()
    deep_cuts: Annotated[int, Meta(ge=-2, le=2)] = 0
    new_artists: bool = False
    same_artist: bool = False
    wild_card: bool = False


class MemberRequest(Struct, forbid_unknown_fields=True):
    """Either `text` or `user_id`."""

    name: Annotated[str, Meta(max_length=MAX_NAME)] | None = None
    text: Text | None = None
    user_id: str | None = None


class GroupRequest(Struct, forbid_unknown_fields=True):
    members: Annotated[list[MemberRequest], Meta(min_length=1, max_length=MAX_MEMBERS)]
    strategy: str = DEFAULT_STRATEGY
    count: Count = 5
    new_only: bool = False
    max_per_artist: Cap = MAX_PER_ARTIST
    ranking: Ranking = "catalogue"
    look_up: LookUp = False
    filters: Filters = Filters()


class Song(Struct):
    uri: str | None
    artist: str
    title: str


class Track(Song):
    score: float
    because: str


class GroupTrack(Track):
    ranks: list[int]


class Recommendations(Struct):
    tracks: list[Track]
    notices: list[str]
    model: str
    recognised: Recognition


class Served(Struct):
    name: str
    served: float


class GroupRecommendations(Struct):
    tracks: list[GroupTrack]
    notices: list[str]
    strategy: str
    members: list[Served]


class Songs(Struct):
    songs: list[Song]


class Health(Struct):
    status: Literal["ready"]


class Problem(Struct):
    code: str
    message: str


class Error(Struct):
    error: Problem
