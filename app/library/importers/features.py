"""Tables of Spotify audio features, as CSV or SQLite. Columns are found by name, so any order will do."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from tempfile import NamedTemporaryFile

import numpy as np

from app.library.delimited import Delimited
from app.library.files import DataFile
from app.library.importers.feature_cells import track_from
from app.library.records import Batch, Importer, Kind, Playlist, Track
from models.audio import FEATURES

BATCH_ROWS = 50_000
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
}

Rows = Iterator[tuple[int, float, dict[str, str]]]


def _recognises(file: DataFile) -> bool:
    return file.head.startswith(_SQLITE) or Delimited.find(file, _ALIASES, _REQUIRED) is not None


def _read(files: Sequence[DataFile]) -> Iterator[Batch]:
    for count, file in enumerate(files):
        table = None if file.head.startswith(_SQLITE) else Delimited.find(file, _ALIASES, _REQUIRED)
        tracks: list[Track] = []
        playlists: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, done, cells in table.rows() if table else _database_rows(file):
            try:
                tracks.append(track_from(cells))
            except ValueError as error:
                raise file.broken(f"{'line' if table else 'row'} {number}", str(error)) from error
            if cells.get("playlist_id"):
                playlists[cells["playlist_id"], cells.get("playlist_name", "")].append(len(tracks) - 1)
            # A playlist's rows may lie anywhere in the file, so a file with playlists is one batch.
            if len(tracks) == BATCH_ROWS and not playlists:
                yield Batch.of(tracks, done=(count + done) / len(files))
                tracks = []
        listed = [Playlist(key, title, np.array(places)) for (key, title), places in playlists.items()]
        yield Batch.of(tracks, listed, done=(count + 1) / len(files))


def _database_rows(file: DataFile) -> Rows:
    with NamedTemporaryFile() as copy, file.open() as stream:  # SQLite cannot read from inside an archive
        shutil.copyfileobj(stream, copy)
        copy.flush()
        try:
            with closing(sqlite3.connect(copy.name)) as database:
                yield from _rows_of_feature_table(file, database)
        except sqlite3.Error as error:
            raise file.broken("as a SQLite database", str(error)) from error


def _rows_of_feature_table(file: DataFile, database: sqlite3.Connection) -> Rows:
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        present = {name.lower() for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])}
        columns = {name: alias for name, names in _ALIASES.items() for alias in reversed(names) if alias in present}
        if columns.keys() >= _REQUIRED:
            quoted = '"' + table.replace('"', '""') + '"'
            (total,) = database.execute(f"SELECT count(*) FROM {quoted}").fetchone()
            for number, row in enumerate(database.execute(f"SELECT {', '.join(columns.values())} FROM {quoted}"), 1):
                cells = ("" if value is None else str(value) for value in row)
                yield number, number / total, dict(zip(columns, cells, strict=True))
            return
    raise file.broken("as a SQLite database", "no table has track ids and audio features")


IMPORTER = Importer(
    Kind("Audio features", "Spotify's audio analysis", "As stated by the file's publisher"), _recognises, _read
)
