"""A list of tracks as a file for another program. Each format reads back in through `app.intake`."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from app.intake.lines import DASH, DASHES, LENGTH, without_marker
from app.intake.paths import AUDIO
from app.intake.rows import one_line
from app.library.catalog import Named

# Apostrophes are included so that a reader can tell the one that we add from a name's own.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_FILE_OR_LENGTH = re.compile(
    rf"(?:{AUDIO}|{LENGTH.pattern}[)\]]?)$", re.IGNORECASE
)  # a title that ends so needs quotes
_HYPHEN_BULLETS = str.maketrans(dict.fromkeys(DASHES, "⁃"))  # which look like dashes, and separate nothing


@dataclass(frozen=True)
class Format:
    label: str
    extension: str  # without the dot
    media_type: str
    write: Callable[[str, Sequence[Named]], bytes]  # from the list's title and its tracks


def _spotify(title: str, tracks: Sequence[Named]) -> bytes:
    """Leaves out the tracks that have no Spotify id."""
    return "".join(f"{_link(track)}\n" for track in tracks if track.spotify_id).encode()


def _csv(title: str, tracks: Sequence[Named]) -> bytes:
    text = io.StringIO()
    text.write("Title,Artist,Spotify URI\r\n")
    rows = ((_cell(track.title), _cell(track.artist), track.uri or "") for track in tracks)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a local code page


def _text(title: str, tracks: Sequence[Named]) -> bytes:
    # A name that starts like a list number, a heading or markup is kept whole by a bullet before it.
    lines = (
        line if line[0].isalnum() and without_marker(line) == line else f"• {line}" for line in map(_label, tracks)
    )
    return _encoded(list(lines))


def _m3u(title: str, tracks: Sequence[Named]) -> bytes:
    lines = ["#EXTM3U", f"#PLAYLIST:{one_line(title)}"]
    for track in tracks:
        search = f"https://open.spotify.com/search/{quote(_label(track), safe='')}"
        lines += [f"#EXTINF:-1,{_label(track)}", _link(track) if track.spotify_id else search]
    return _encoded(lines)


def _jspf(title: str, tracks: Sequence[Named]) -> bytes:
    entries = [
        {"creator": track.artist, "title": track.title} | ({"identifier": [_link(track)]} if track.spotify_id else {})
        for track in tracks
    ]
    return json.dumps({"playlist": {"title": title, "track": entries}}, indent=2).encode() + b"\n"


def _link(track: Named) -> str:
    return f"https://open.spotify.com/track/{track.spotify_id}"


def _label(track: Named) -> str:
    """ "Artist - Title", in which the first dash between spaces is always the separator."""
    artist, title = one_line(track.artist), one_line(track.title)
    if DASH.search(f" {artist} "):
        artist = artist.translate(_HYPHEN_BULLETS)
    return f'{artist} - "{title}"' if _FILE_OR_LENGTH.search(title) else f"{artist} - {title}"


def _cell(name: str) -> str:
    name = one_line(name)
    return f"'{name}" if _FORMULA.match(name) else name


def _encoded(lines: list[str]) -> bytes:
    """Plain text cannot name its encoding, so anything beyond ASCII gets a byte order mark."""
    text = "".join(f"{line}\n" for line in lines)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


FORMATS = {
    "spotify": Format("Spotify links", "txt", "text/plain", _spotify),
    "csv": Format("CSV", "csv", "text/csv", _csv),
    "text": Format("Text", "txt", "text/plain", _text),
    "m3u": Format("M3U", "m3u8", "audio/x-mpegurl", _m3u),
    "jspf": Format("JSPF", "jspf", "application/json", _jspf),
}
