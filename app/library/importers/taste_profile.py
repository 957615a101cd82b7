"""The Echo Nest Taste Profile: play counts by song id, and the tables that give those songs their names."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from app.library.delimited import Delimited
from app.library.files import DataFile
from app.library.records import Batch, Importer, Kind, Listener, Track

BATCH_LINES = 500_000
_CREDIT = "The Echo Nest; Bertin-Mahieux, Ellis, Whitman and Lamere, ISMIR 2011"
_LICENCE = "Non-commercial use"
_TRIPLET = re.compile(r'\s*"?([^\s",;]+)"?\s*[\t,;]\s*"?(SO[0-9A-Z]{16})"?\s*[\t,;]\s*"?(\d{1,9})(?:\.0)?"?[\s,;]*')
_UNIQUE_TRACK = re.compile(r"TR\w{16}<SEP>(SO\w{16})<SEP>(.*?)<SEP>(.*?)\s*")
_SONG_COLUMNS = {
    "song_id": ("song_id",),
    "title": ("title",),
    "artist": ("artist_name", "artist"),
    "album": ("release",),
    "year": ("year",),
}


def _matches(file: DataFile, pattern: re.Pattern[str], expected: str) -> Iterator[tuple[float, list[re.Match[str]]]]:
    """The file's lines in batches, each with the share read so far. Headings may come before the first match."""
    with file.open() as stream:
        lines = enumerate(io.TextIOWrapper(stream, file.encoding, errors="replace"), 1)
        started = False
        while chunk := list(islice(lines, BATCH_LINES)):
            found = []
            for number, line in chunk:
                if match := pattern.fullmatch(line):
                    found.append(match)
                    started = True
                elif started and line.strip(" \t\r\n,;"):
                    raise file.broken(f"line {number}", f"expected {expected}")
            yield stream.tell() / file.size, found


def _opens_with(file: DataFile, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(line[:1000]) for line in file.opening_lines)


def _read_plays(files: Sequence[DataFile]) -> Iterator[Batch]:
    for file in files:
        for done, triplets in _matches(file, _TRIPLET, "a user, a song id and a play count"):
            songs: dict[str, int] = {}
            heard: dict[str, list[tuple[int, int]]] = {}
            for user, song, plays in (triplet.groups() for triplet in triplets):
                if int(plays):
                    heard.setdefault(user, []).append((songs.setdefault(song, len(songs)), int(plays)))
            listeners = [Listener(user, *np.array(pairs, np.int32).T) for user, pairs in heard.items()]
            yield Batch.of((Track(foreign_id=song) for song in songs), listeners=listeners, done=done)


def _song_table(file: DataFile) -> Delimited | None:
    return Delimited.find(file, _SONG_COLUMNS, {"song_id", "title", "artist"})


def _read_songs(files: Sequence[DataFile]) -> Iterator[Batch]:
    for file in files:
        if table := _song_table(file):
            rows = table.rows()
            while chunk := list(islice(rows, BATCH_LINES)):
                yield Batch.of((_song(**cells) for _, _, cells in chunk), done=chunk[-1][1])
        else:
            for done, lines in _matches(file, _UNIQUE_TRACK, "four fields joined by <SEP>"):
                yield Batch.of((_song(*line.groups()) for line in lines), done=done)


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
)
