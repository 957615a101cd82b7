"""Thirty-second previews from Deezer, for songs with no Spotify id."""

import re
from dataclasses import dataclass

from msgspec import Struct

from app.library.names import plain_title, song_key
from app.services.transport import Service, join
from app.settings import Settings

_DEEZER = Service("deezer", "Deezer", "You can search for the song instead.")
_OVER_QUOTA = 4  # Deezer's code for more than 50 calls in 5 seconds
_WEB_URL = re.compile(r"https?://\S+", re.IGNORECASE)
# Albums like these often list their tracks under the plain titles. "Live Through This" is not one of them.
_OTHER_TAKES = re.compile(
    r"\blive (?:at|in|from)\b|(?:^|[(\[]|[-–:] )live(?:$|[)\]!]| \d)|\b(?:in concert|unplugged|karaoke|remixes)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Preview:
    url: str  # the audio; it expires within half an hour, so never store it
    link: str  # the song's page on Deezer


class _Artist(Struct):
    name: str = ""


class _Album(Struct):
    title: str = ""


class _Hit(Struct):
    title: str = ""
    title_version: str | None = None
    artist: _Artist | None = None
    album: _Album | None = None
    preview: str | None = None
    link: str | None = None


class _Error(Struct):
    code: int | None = None


class _Reply(Struct):
    data: list[_Hit] | None = None
    error: _Error | None = None


def preview(settings: Settings, artist: str, title: str) -> Preview | None:
    """A preview of that very song, or None when Deezer has only covers, other takes or nothing."""
    query = {"q": f"{artist} {plain_title(title)}"}
    reply = _DEEZER.get(settings, join(settings.deezer_url, "search"), query, _Reply)
    if reply.error:  # these arrive under HTTP 200
        if reply.error.code == _OVER_QUOTA:
            raise _DEEZER.busy(5)
        raise _DEEZER.error("failed", "Deezer answered with an error. Try again in a moment.")
    if reply.data is None:
        raise _DEEZER.garbled()
    for hit in reply.data:
        url, link = hit.preview or "", hit.link or ""
        if _is_song(hit, artist, title) and _WEB_URL.fullmatch(url) and _WEB_URL.fullmatch(link):
            return Preview(url, link)
    return None


def _is_song(hit: _Hit, artist: str, title: str) -> bool:
    version = hit.title_version or ""
    full_title = hit.title if version in hit.title else f"{hit.title} {version}"
    if hit.artist is None or song_key(hit.artist.name, full_title) != song_key(artist, title):
        return False
    names_its_take = re.search(r"[(\[]|\s-\s", plain_title(title))
    return bool(names_its_take) or not (hit.album and _OTHER_TAKES.search(hit.album.title))
