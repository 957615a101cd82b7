"""The Echo Nest Taste Profile: play counts by song id, and the tables that give those songs their names."""

import io
import re
from collections.abc import Iterator
from itertools import islice, starmap

import numpy as np

from app.library.delimited import Delimited
from app.library.files import DataFile
from app.library.records import Batch, Importer, Kind, Listener, Track

BATCH_LINES = 100_000
_CREDIT = "The Echo Nest; Bertin-Mahieux, Ellis, Whitman and Lamere, ISMIR 2011"
_LICENCE = "Non-commercial use"
_TRIPLET = re.compile(r'\s*"?([^\s",;]+)"?\s*[\t,;]\s*"?(SO[0-9A-Z]{16})"?\s*[\t,;]\s*"?(\d{1,9})(?:\.0)?"?[\s,;]*')
_NO_HEADING = re.compile(r"\bSO[0-9A-Z]{16}\b|\t\d+\s*$")
_UNIQUE_TRACK = re.compile(r"TR\w{16}<SEP>(SO\w{16})<SEP>(.*?)<SEP>(.*?)\s*")
# In the order of the arguments of `_song`.
_SONG_COLUMNS = {
    "song_id": ("song_id",),
    "artist": ("artist_name", "artist"),
    "title": ("title",),
    "album": ("release",),
    "year": ("year",),
}


def _matches(file: DataFile, pattern: re.Pattern[str], expected: str) -> Iterator[tuple[float, list[tuple[str, ...]]]]:
    """The fields of each line, in batches with the share read so far. Headings may come before the first match."""
    with file.open() as stream:
        lines = enumerate(io.TextIOWrapper(stream, file.encoding, errors="replace"), 1)
        started = False
        while chunk := list(islice(lines, BATCH_LINES)):
            found = []
            for number, line in chunk:
                if match := pattern.fullmatch(line):
                    found.append(match.groups())
                    started = True
                elif (started or _NO_HEADING.search(line)) and line.strip(" \t\r\n,;\x1a"):
                    raise file.broken(f"line {number}", f"expected {expected}")
            yield stream.tell() / file.size, found


def _opens_with(file: DataFile, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(line[:1000]) for line in file.opening_lines)


def _read_plays(file: DataFile) -> Iterator[Batch]:
    for done, triplets in _matches(file, _TRIPLET, "a user, a song id and a play count"):
        songs: dict[str, int] = {}
        heard: dict[str, list[tuple[int, int]]] = {}
        for user, song, plays in triplets:
            if int(plays):
                heard.setdefault(user, []).append((songs.setdefault(song, len(songs)), int(plays)))
        listeners = [Listener(user, *np.array(pairs, np.int32).T) for user, pairs in heard.items()]
        yield Batch.of((Track(foreign_id=song) for song in songs), listeners=listeners, done=done)


def _song_table(file: DataFile) -> Delimited | None:
    return Delimited.find(file, _SONG_COLUMNS, {"song_id", "title", "artist"})


def _read_songs(file: DataFile) -> Iterator[Batch]:
    if table := _song_table(file):
        for chunk in table.chunks():
            yield Batch.of(map(_song, *map(chunk.text, _SONG_COLUMNS)), done=chunk.done)
    else:
        for done, lines in _matches(file, _UNIQUE_TRACK, "four fields joined by <SEP>"):
            yield Batch.of(starmap(_song, lines), done=done)


def _song(song_id: str, artist: str, title: str, album: str = "", year: str = "") -> Track:
    released = int(year) if re.fullmatch(r"[12]\d{3}", year) else None  # the table writes 0 for unknown
    return Track(artist.strip() or None, title.strip() or None, album or None, foreign_id=song_id, year=released)


PLAYS = Importer(
    Kind("Taste Profile play counts", _CREDIT, _LICENCE), lambda file: _opens_with(file, _TRIPLET), _read_plays
)
SONGS = Importer(
    Kind("Taste Profile song names", _CREDIT, _LICENCE),
    lambda file: _song_table(file) is not None or _opens_with(file, _UNIQUE_TRACK),
    _read_songs,
    has_listening=lambda _: False,
)
