"""The "Spotify Playlists" data set on Zenodo: one row of names for each entry of a playlist."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from app.library.files import DataFile
from app.library.records import Batch, Importer, Kind, Playlist, Track, encode_track, playlist_key

_HEADER = re.compile(r'"user_id", ?"artistname", ?"trackname", ?"playlistname"\s*')
_LINES_PER_REPORT = 200_000


def _recognises(file: DataFile) -> bool:
    return any(map(_HEADER.fullmatch, file.opening_lines[:1]))


def _read(file: DataFile) -> Iterator[Batch]:
    places: dict[bytes, int] = {}
    entries: dict[tuple[str, str], array[int]] = defaultdict(partial(array, "i"))
    with file.open() as stream:
        lines = enumerate(io.TextIOWrapper(stream, file.encoding, errors="replace", newline="\n"), 1)
        next(lines)
        for number, line in lines:
            if number % _LINES_PER_REPORT == 0:
                yield Batch.of([], done=stream.tell() / file.size)
            if not (row := line.rstrip()):
                continue
            # Quotes inside a value are not escaped, so a CSV reader would garble or drop the row.
            cells = row[1:-1].split('","')
            if len(cells) != 4 or row[0] != '"' or row[-1] != '"':
                raise file.broken(
                    f"line {number}", "expected a user, an artist, a title and a playlist, each in quotes"
                )
            user, artist, title, playlist = map(str.strip, cells)
            if artist and title:
                entries[user, playlist].append(places.setdefault(encode_track(Track(artist, title)), len(places)))
    # A playlist's rows may lie anywhere in the file, so none is complete before its end.
    playlists = [
        Playlist(playlist_key(user, title), title, np.asarray(tracks)) for (user, title), tracks in entries.items()
    ]
    yield Batch(list(places), playlists, (), 1)


IMPORTER = Importer(
    Kind("Zenodo Spotify Playlists", "Pichl, Zangerle and Specht, 2015; Zenodo record 2594557", "CC BY 4.0"),
    _recognises,
    _read,
)
