"""What a listener can say about one pick, and how that changes their wishes."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.errors import SegueError
from app.library.catalog import Named
from app.library.names import artist_key
from app.recommending.results import Pick, Wishes

MAX_REMARKS = 300
VERDICTS = ("more", "less", "hide", "hide-artist")


def with_verdict(wishes: Wishes, verdict: str, track: Named) -> tuple[Wishes, str]:
    """The new wishes, and the change in words. Asking twice for more like a song takes that back."""
    if len(wishes.liked + wishes.disliked + wishes.hidden + wishes.hidden_artists) >= MAX_REMARKS:
        raise SegueError("too_much_steering", f"One list can take {MAX_REMARKS} changes. Start a new one.")
    others = tuple(liked for liked in wishes.liked if liked != track)
    match verdict:
        case "more" if track in wishes.liked:
            return replace(wishes, liked=others), f"Taken back: More like “{track.title}”."
        case "more":
            return replace(wishes, liked=(*wishes.liked, track)), f"More like “{track.title}”."
        case "less":
            return replace(wishes, liked=others, disliked=(*wishes.disliked, track)), f"Less like “{track.title}”."
        case "hide":
            return replace(wishes, hidden=(*wishes.hidden, track)), f"“{track.title}” is hidden."
        case _:
            return replace(wishes, hidden_artists=(*wishes.hidden_artists, track.artist)), f"{track.artist} is hidden."


def still_standing(picks: Sequence[Pick], wishes: Wishes, verdict: str) -> list[Pick]:
    """Liked songs stay on the list, and hiding one leaves the others where they are."""
    unwanted, artists = wishes.hidden + wishes.disliked, set(map(artist_key, wishes.hidden_artists))
    wanted = (pick for pick in picks if pick.track not in unwanted and artist_key(pick.track.artist) not in artists)
    return [pick for pick in wanted if verdict.startswith("hide") or pick.track in wishes.liked]


def remarks(wishes: Wishes) -> dict[str, str]:
    """Everything said about single picks, in words, each under a key for `without_remark`."""
    said = {
        "liked": [f"More like “{track.title}”" for track in wishes.liked],
        "disliked": [f"Less like “{track.title}”" for track in wishes.disliked],
        "hidden": [f"Not “{track.title}”" for track in wishes.hidden],
        "hidden_artists": [f"No {artist}" for artist in wishes.hidden_artists],
    }
    return {f"{field}:{place}": words for field, lines in said.items() for place, words in enumerate(lines)}


def without_remark(wishes: Wishes, key: str) -> Wishes:
    field, _, place = key.partition(":")
    before = getattr(wishes, field)
    return replace(wishes, **{field: before[: int(place)] + before[int(place) + 1 :]})
