"""Tables of Spotify audio features, as CSV or SQLite. Columns are found by name, so any order will do."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from tempfile import NamedTemporaryFile

import numpy as np

from app.library.delimited import CHUNK_ROWS, Chunk, Delimited
from app.library.files import DataFile
from app.library.importers.feature_cells import BadCell, tracks_from
from app.library.records import Batch, Importer, Kind, Playlist, Track
from models.audio import FEATURES

_SQLITE = b"SQLite format 3\0"
_REQUIRED = {"id", "danceability", "energy", "valence", "tempo"}
_ALIASES = {name: (name,) for name in FEATURES} | {
    "id": ("track_id", "spotify_id", "id", "track_uri", "uri"),
    "title": ("track_name", "name", "title"),
    "artist": ("artist_name", "track_artist", "artists", "artist"),
    "artist_id": ("artist_uri", "artist_ids", "artist_id"),
    "album": ("album_name", "track_album_name", "album"),
    "album_id": ("album_id", "track_album_id", "album_uri"),
    "year": ("year", "release_date", "track_album_release_date"),
    "explicit": ("explicit",),
    "isrc": ("isrc",),
    "playlist_id": ("playlist_id",),
    "playlist_name": ("playlist_name",),
    "added_at": ("added_at", "added_by"),
}


def _table(file: DataFile) -> Delimited | None:
    return None if file.head.startswith(_SQLITE) else Delimited.find(file, _ALIASES, _REQUIRED)


def _recognises(file: DataFile) -> bool:
    table = _table(file)
    # Exportify's files have audio features too, but each of those is someone's playlist.
    return "added_at" not in table.columns if table else file.head.startswith(_SQLITE)


def _has_playlists(file: DataFile) -> bool:
    table = _table(file)
    return table is not None and "playlist_id" in table.columns


def _read(file: DataFile) -> Iterator[Batch]:
    table, whole = _table(file), _has_playlists(file)  # a playlist's rows may lie anywhere in the file
    tracks: list[Track] = []
    playlists: dict[tuple[str, str], list[int]] = defaultdict(list)
    for chunk in table.chunks() if table else _database_chunks(file):
        try:
            found = tracks_from(chunk)
        except BadCell as error:
            number, problem = error.args
            raise file.broken(f"{'line' if table else 'row'} {number}", problem) from error
        if not whole:
            yield Batch.of(found, done=chunk.done)
            continue
        listed_in = zip(chunk.text("playlist_id"), chunk.text("playlist_name"), strict=True)
        for place, playlist in enumerate(listed_in, len(tracks)):
            playlists[playlist].append(place)
        tracks += found
    yield Batch.of(
        tracks, [Playlist(key, title, np.array(places)) for (key, title), places in playlists.items() if key]
    )


def _database_chunks(file: DataFile) -> Iterator[Chunk]:
    with NamedTemporaryFile() as copy, file.open() as stream:  # SQLite cannot read from inside an archive
        shutil.copyfileobj(stream, copy)
        copy.flush()
        try:
            with closing(sqlite3.connect(copy.name)) as database:
                yield from _chunks_of_feature_table(file, database)
        except sqlite3.Error as error:
            raise file.broken("as a SQLite database", str(error)) from error


def _chunks_of_feature_table(file: DataFile, database: sqlite3.Connection) -> Iterator[Chunk]:
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        present = {name.lower() for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])}
        columns = {name: alias for name, names in _ALIASES.items() for alias in reversed(names) if alias in present}
        if columns.keys() >= _REQUIRED:
            quoted = '"' + table.replace('"', '""') + '"'
            (total,) = database.execute(f"SELECT count(*) FROM {quoted}").fetchone()
            selected = ", ".join(f"coalesce(CAST({column} AS TEXT), '')" for column in columns.values())
            cursor, read = database.execute(f"SELECT {selected} FROM {quoted}"), 0
            while rows := cursor.fetchmany(CHUNK_ROWS):
                numbers, read = range(read + 1, read + len(rows) + 1), read + len(rows)
                yield Chunk(numbers, dict(zip(columns, zip(*rows, strict=True), strict=True)), read / total)
            return
    raise file.broken("as a SQLite database", "no table has track ids and audio features")


IMPORTER = Importer(
    Kind("Audio features", "Spotify's audio analysis", "As stated by the file's publisher"),
    _recognises,
    _read,
    _has_playlists,
)
