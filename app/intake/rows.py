"""A listener's music as it was read. It is stored as JSON, so it holds only names and public ids."""

import re
import unicodedata

from msgspec import Struct
from msgspec.structs import replace

from app.errors import SegueError
from app.intake.limits import MAX_NAME_CHARS

EPISODE = "a podcast episode"
AUDIOBOOK = "an audiobook"

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_NAMES_SHOWN = 20


class Listing(Struct, frozen=True, array_like=True):
    """A row's part in one of several playlists."""

    playlist: int  # a place in `Music.playlists`
    position: int
    plays: int


class Row(Struct, frozen=True, omit_defaults=True):
    """One track or, with only an artist, an artist seed."""

    artist: str | None = None
    title: str | None = None
    spotify_id: str | None = None
    isrc: str | None = None
    plays: int = 1
    audio: dict[str, float] | None = None  # by the names in `models.audio.FEATURES`
    joined: bool = False  # a comma in `artist` more likely joins two artists than belongs to a name
    line: str | None = None  # the free text of which `artist` and `title` are one reading
    listings: tuple[Listing, ...] = ()


class Skipped(Struct, frozen=True, omit_defaults=True):
    """Something in the input that is not used."""

    text: str
    reason: str
    count: int = 1  # how many of the input's entries this stands for
    playlist: int | None = None  # a place in `Music.playlists`


class Music(Struct, frozen=True, omit_defaults=True):
    rows: tuple[Row, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    title: str = ""
    ordered: bool = True  # False for a history, a library or several playlists together
    playlists: tuple[str, ...] = ()  # their names, if the input holds several
    loose: tuple[int, ...] = ()  # the places in `playlists` of histories and libraries

    def only(self, playlist_name: str) -> "Music":
        """The playlist of that name, in its own order. Letter case matters only between two that differ in it."""
        number = self._number_of(tidy(playlist_name))
        if not self.playlists:
            return self
        listed = [(listing, row) for row in self.rows for listing in row.listings if listing.playlist == number]
        listed.sort(key=lambda pair: pair[0].position)
        return Music(
            tuple(replace(row, plays=listing.plays, listings=()) for listing, row in listed),
            tuple(replace(skipped, playlist=None) for skipped in self.skipped if skipped.playlist == number),
            title="" if number in self.loose else self.playlists[number],
            ordered=number not in self.loose,
        )

    def _number_of(self, wanted: str) -> int:
        names = self.playlists or ((self.title,) if self.title else ())
        alike = [name for name in names if name.casefold() == wanted.casefold()]
        if alike:
            return names.index(wanted if wanted in alike else alike[0])
        choices = ", ".join(f"“{name}”" for name in names[:_NAMES_SHOWN])
        if len(names) > _NAMES_SHOWN:
            choices += f" and {len(names) - _NAMES_SHOWN} more"
        advice = f"Choose from {choices}." if names else "This input names no playlists, so leave the name out."
        raise SegueError("unknown_playlist", f"There is no playlist called “{wanted}” here. {advice}")


def one_line(text: str) -> str:
    """`text` with composed accents, no control characters, and single plain spaces between its words."""
    printable = text if text.isprintable() else _CONTROLS.sub(" ", text)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def tidy(text: str) -> str:
    """A name as it is kept: on one line, and of bounded length."""
    return one_line(text)[:MAX_NAME_CHARS].rstrip()
