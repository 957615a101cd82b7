"""Reading the cells of a table of audio features, in each of the ways that published files spell them."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import repeat
from math import nan
from typing import Any

import numpy as np

from app.library.delimited import Chunk
from app.library.records import AUDIO, Track
from models.arrays import Floats
from models.audio import COLUMN, FEATURES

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


class BadCell(Exception):
    """Its arguments are the cell's line and what is wrong."""


def tracks_from(chunk: Chunk) -> list[Track]:
    """Raises BadCell."""
    audio = np.stack([_numbers(chunk, name) for name in FEATURES], axis=1)
    packed, analysed = audio.astype("<f4").view(f"V{AUDIO.size}").ravel().tolist(), ~np.isnan(audio[:, 0])
    durations = np.nan_to_num(audio[:, COLUMN["duration_ms"]]).clip(min=0).astype(int).tolist()
    # R writes NA for a missing value. A song that is really called NA has an artist.
    names = [
        (None, None) if artist == title == "NA" else (artist or None, title or None)
        for artist, title in zip(_column(chunk, "artist", _lead_artist), chunk.text("title"), strict=True)
    ]
    fields = (
        *zip(*names, strict=True),
        _column(chunk, "album", str),
        _column(chunk, "id", _track_id, required=True),
        _column(chunk, "artist_id", _first_id),
        _column(chunk, "album_id", _first_id),
        _column(chunk, "isrc", str.upper),
        repeat(None),
        [duration or None for duration in durations],
        _column(chunk, "year", _year),
        _column(chunk, "explicit", lambda cell: _FLAGS.get(cell.lower())),
        [sound if known else None for sound, known in zip(packed, analysed.tolist(), strict=True)],
    )
    return list(map(Track, *fields))


def _column(chunk: Chunk, name: str, read: Callable[[str], Any], required: bool = False) -> list[Any]:
    """What `read` makes of each cell, or None for an empty one."""
    values: list[Any] = []
    try:
        values.extend(read(cell) if cell or required else None for cell in chunk.text(name))
    except ValueError as error:
        raise BadCell(chunk.lines[len(values)], str(error)) from error
    return values


def _numbers(chunk: Chunk, name: str) -> Floats:
    try:
        values = np.array([float(cell) if cell else nan for cell in chunk.cells[name]])
    except (KeyError, ValueError):
        values = np.array(_column(chunk, name, partial(_spelt_number, name)), float)
    lowest, highest = _RANGES[name]
    faults = {f"from {lowest} to {highest}": (values < lowest) | (values > highest)}
    if name == "duration_ms":  # 222.586 is either seconds or a thousands separator
        faults["whole milliseconds, without separators"] = (values > 0) & (values < 1000) & (np.floor(values) != values)
    for rule, faulty in faults.items():
        if faulty.any():
            row = int(faulty.argmax())
            raise BadCell(chunk.lines[row], f"{name} is {chunk.cells[name][row]}, but must be {rule}")
    return values


@lru_cache(maxsize=4096)
def _spelt_number(name: str, cell: str) -> float:
    text = "".join(cell.lower().split()).replace("−", "-")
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


def _first_id(cell: str) -> str | None:
    found = _SPOTIFY_ID.search(cell)
    return found[0] if found else None


def _track_id(cell: str) -> str:
    if spotify_id := _first_id(cell):
        return spotify_id
    raise ValueError(f"{cell!r} is not a Spotify track id")


def _year(cell: str) -> int | None:
    found = _YEAR.search(cell)
    return int(found[0]) if found else None


def _lead_artist(cell: str) -> str:
    if cell.startswith(("['", '["')):
        try:
            return str(ast.literal_eval(cell)[0])
        except (SyntaxError, ValueError):
            raise ValueError(f"the list of artists {cell!r} is not complete") from None
    return "" if cell == "[]" else cell.partition(";")[0].strip()
