"""Recognising links and URIs. Nothing here makes a request."""

import re
from typing import Literal, NamedTuple, cast
from urllib.parse import parse_qs, unquote, unquote_plus, urlsplit

from app.intake.rows import AUDIOBOOK, EPISODE, Row, Skipped, tidy

Kind = Literal[
    "track", "album", "artist", "playlist", "episode", "show", "audiobook", "chapter", "local", "library", "short"
]


class Link(NamedTuple):
    kind: Kind
    id: str  # for "short" the whole address, and for "local" the artist and title, separated by a tab


ID = re.compile(r"[0-9A-Za-z]{22}")
# Anything that looks like an address, whoever's it is.
ADDRESS = re.compile(
    r"(?:https?://|\b(?:spotify|segue):(?=[a-z]+:)|(?<![\w./@-])(?:[a-z0-9-]+\.){1,4}(?:com|org|net|link|fi|be|fm)/)"
    r"(?:(?![,;](?:https?://|spotify:))[^\s<>\"])+",
    re.IGNORECASE,
)

_HOSTS = {"open.spotify.com", "play.spotify.com", "embed.spotify.com"}
_SHORT_HOSTS = {"spotify.link", "link.tospotify.com", "spotify.app.link", "spoti.fi"}
_PATH = re.compile(
    r"(?:intl-[a-z-]+/)?(?:embed(?:-podcast)?/)?(?:user/[^/]+/)?"
    rf"(track|album|artist|playlist|episode|show|audiobook|chapter)/({ID.pattern})(?:/.*)?",
    re.IGNORECASE,
)
_SPOKEN = {"episode": EPISODE, "show": EPISODE, "audiobook": AUDIOBOOK, "chapter": AUDIOBOOK}


def parse_link(text: str) -> Link | None:
    """What one address points to, or None unless it is Spotify's or the library's. A bare id is a playlist's."""
    text = text.strip()
    if ID.fullmatch(text):
        return None if text.isalpha() else Link("playlist", text)
    scheme, _, rest = text.partition(":")
    if scheme.lower() == "segue":
        kind, _, key = rest.partition(":")
        return Link("library", key) if kind.lower() == "playlist" and key else None
    if scheme.lower() == "spotify":
        if rest.startswith("local:"):
            return _local([unquote_plus(part) for part in rest.split(":")[1:]])
        return _from_path(rest.partition("?")[0].replace(":", "/"))
    return _from_url(text if scheme.lower() in ("http", "https") else f"https://{text}")


def links_in(line: str) -> list[tuple[str, Link | None]]:
    """Each address in a line of text, with what it points to."""
    if bare := ID.fullmatch(line) and parse_link(line):
        return [(line, bare)]
    addresses = (address.rstrip(".,;:!?)]'’”*") for address in ADDRESS.findall(line))
    return [(address, parse_link(address)) for address in addresses]


def entry_for(link: Link, name: str) -> Row | Skipped | None:
    """The entry that a link to one track or episode stands for; `name` is what to call it if it is skipped."""
    if link.kind == "track":
        return Row(spotify_id=link.id)
    if link.kind == "local":
        artist, title = link.id.split("\t")
        return Row(artist or None, title) if title else Skipped(tidy(name), "a local file without a name")
    return Skipped(tidy(name), _SPOKEN[link.kind]) if link.kind in _SPOKEN else None


def _from_url(text: str) -> Link | None:
    try:
        url = urlsplit(text)
    except ValueError:
        return None
    host, path = url.netloc.lower(), url.path.strip("/")
    if path and (host in _SHORT_HOSTS or (host == "open.spotify.com" and path.startswith("s/"))):
        return Link("short", url._replace(scheme="https").geturl())
    if host not in _HOSTS:
        return None
    if path.startswith("local/"):
        return _local([unquote(part) for part in path.split("/")[1:]])
    embedded = parse_qs(url.query).get("uri", [""])[0]
    return _from_path(path) or _from_path(embedded.removeprefix("spotify:").replace(":", "/"))


def _from_path(path: str) -> Link | None:
    found = _PATH.fullmatch(path)
    return Link(cast(Kind, found[1].lower()), found[2]) if found else None


def _local(parts: list[str]) -> Link | None:
    """`parts` are the artist, album, title and length."""
    return Link("local", f"{tidy(parts[0])}\t{tidy(parts[2])}") if len(parts) >= 3 else None
