"""The "Spotify Playlists" data set on Zenodo: one row of names for each entry of a playlist."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from app.library.delimited import CHUNK_ROWS, Delimited
from app.library.files import DataFile
from app.library.records import Batch, Importer, Kind, Playlist, Track, encode_track, playlist_key

_HEADER = re.compile(r'"user_id", ?"artistname", ?"trackname", ?"playlistname"\s*')
_COLUMNS = {name: (name,) for name in ("user_id", "artistname", "trackname", "playlistname")}
_CHUNKS_PER_REPORT = 400


def _is_as_published(file: DataFile) -> bool:
    return any(map(_HEADER.fullmatch, file.opening_lines[:1]))


def _saved_again(file: DataFile) -> Delimited | None:
    """An extract or a cleaned copy, which pandas or a spreadsheet has written as proper CSV."""
    return None if _is_as_published(file) else Delimited.find(file, _COLUMNS, set(_COLUMNS))


def _recognises(file: DataFile) -> bool:
    return _is_as_published(file) or _saved_again(file) is not None


def _published_rows(file: DataFile) -> Iterator[tuple[float, Iterable[Iterable[str]]]]:
    """Rows in batches, with the share of the file read so far."""

    def cells(number: int, row: str) -> Iterable[str]:
        # Quotes inside a value are not escaped, so a CSV reader would garble or drop the row.
        values = row[1:-1].split('","')
        if len(values) != 4 or row[0] != '"' or row[-1] != '"':
            raise file.broken(f"line {number}", "expected a user, an artist, a title and a playlist, each in quotes")
        return map(str.strip, values)

    with file.open() as stream:
        lines = enumerate(io.TextIOWrapper(stream, file.encoding, errors="replace", newline="\n"), 1)
        next(lines)
        while chunk := list(islice(lines, CHUNK_ROWS)):
            yield stream.tell() / file.size, (cells(number, row) for number, line in chunk if (row := line.rstrip()))


def _table_rows(table: Delimited) -> Iterator[tuple[float, Iterable[Iterable[str]]]]:
    return ((chunk.done, zip(*map(chunk.text, _COLUMNS), strict=True)) for chunk in table.chunks())


def _read(file: DataFile) -> Iterator[Batch]:
    places: dict[bytes, int] = {}
    entries: dict[tuple[str, str], array[int]] = defaultdict(partial(array, "i"))
    table = _saved_again(file)
    for number, (done, rows) in enumerate(_table_rows(table) if table else _published_rows(file), 1):
        for user, artist, title, playlist in rows:
            if artist and title:
                entries[user, playlist].append(places.setdefault(encode_track(Track(artist, title)), len(places)))
        if number % _CHUNKS_PER_REPORT == 0:
            yield Batch.of([], done=done)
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
