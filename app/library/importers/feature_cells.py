"""Reading the cells of one row of audio features, in each of the ways that published files spell them."""

import ast
import re
from math import isnan, nan

from app.library.records import AUDIO, Track
from models.audio import FEATURES

_MISSING = {"", "na", "nan", "n/a", "null", "none"}
_NOTES = ("c", "c#", "d", "d#", "e", "f", "f#", "g", "g#", "a", "a#", "b")
_WORDS = {"key": {note: key for key, note in enumerate(_NOTES)}, "mode": {"minor": 0, "major": 1}}
_FLAGS = {"true": 1, "1": 1, "1.0": 1, "false": 0, "0": 0, "0.0": 0}
_RANGES = dict.fromkeys(FEATURES, (0, 1)) | {
    "loudness": (-100, 20),
    "tempo": (0, 400),
    "duration_ms": (-1, 2**31 - 1),
    "key": (-1, 11),
    "time_signature": (0, 7),
}
_SPOTIFY_ID = re.compile(r"(?<![0-9A-Za-z])[0-9A-Za-z]{22}(?![0-9A-Za-z])")
_BEATS = re.compile(r"(\d)/4|0(\d)-[a-z]{3}|(\d)-apr")  # "3/4", which Excel saves as a date: "03-Apr"
_YEAR = re.compile(r"\b[12]\d{3}\b")


def track_from(cells: dict[str, str]) -> Track:
    """Raises ValueError, saying which cell is wrong."""
    spotify_id = _first_id(cells["id"])
    if spotify_id is None:
        raise ValueError(f"{cells['id']!r} is not a Spotify track id")
    audio = {name: _number(name, cells.get(name, "")) for name in FEATURES}
    artist, title = cells.get("artist", ""), cells.get("title", "")
    if artist == title == "NA":  # R's missing value; a song that is really called NA has an artist
        artist = title = ""
    year = _YEAR.search(cells.get("year", ""))
    return Track(
        artist=_lead_artist(artist) or None,
        title=title or None,
        album=cells.get("album") or None,
        spotify_id=spotify_id,
        artist_id=_first_id(cells.get("artist_id")),
        album_id=_first_id(cells.get("album_id")),
        isrc=cells.get("isrc", "").upper() or None,
        duration_ms=int(audio["duration_ms"]) if audio["duration_ms"] > 0 else None,
        year=int(year[0]) if year else None,
        explicit=_FLAGS.get(cells.get("explicit", "").lower()),
        audio=None if isnan(audio["danceability"]) else AUDIO.pack(*audio.values()),
    )


def _number(name: str, cell: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = _spelt_number(name, cell)
    lowest, highest = _RANGES[name]
    if value < lowest or value > highest:
        raise ValueError(f"{name} is {cell}, but must be from {lowest} to {highest}")
    return value


def _spelt_number(name: str, cell: str) -> float:
    text = cell.lower()
    if text in _MISSING:
        return nan
    if text in _WORDS.get(name, ()):
        return _WORDS[name][text]
    if name == "time_signature" and (beats := _BEATS.fullmatch(text)):
        return int(beats[1] or beats[2] or beats[3])
    try:
        # No feature but the duration reaches 1,000, so elsewhere a comma can only be a decimal comma.
        return float(text.replace(",", "" if name == "duration_ms" else "."))
    except ValueError:
        raise ValueError(f"{name} is {cell!r}, which is not a number") from None


def _first_id(cell: str | None) -> str | None:
    found = _SPOTIFY_ID.search(cell) if cell else None
    return found[0] if found else None


def _lead_artist(cell: str) -> str:
    if cell.startswith(("['", '["')):
        try:
            return str(ast.literal_eval(cell)[0])
        except (SyntaxError, ValueError):
            raise ValueError(f"the list of artists {cell!r} is not complete") from None
    return cell.partition(";")[0].strip()
