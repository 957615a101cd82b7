"""A folder of the operator's own exported playlists, read as a listener's uploads are."""

from collections.abc import Iterator
from functools import cache, partial
from math import nan
from pathlib import Path

import numpy as np
from sqlalchemy import create_engine

from app.errors import SegueError
from app.intake.limits import MAX_UPLOAD_BYTES
from app.intake.matching import match
from app.intake.reading import read_file
from app.intake.rows import Music, Row
from app.library import tables
from app.library.catalog import Catalog
from app.library.files import DataFile
from app.library.indexing import LISTENER_TRACKS, build_catalog
from app.library.records import AUDIO, Batch, Importer, Kind, Playlist, Track, playlist_key
from app.library.snapshot import read_snapshot
from app.settings import Settings
from models.audio import FEATURES

KIND = Kind("Own exports", "The operator of this site", "Private")


def importer(settings: Settings) -> Importer:
    # Without keys no link in a file is read from Spotify, whose answers may not be trained on.
    keyless = settings.model_copy(update={"spotify_client_id": None, "spotify_client_secret": None})
    return Importer(KIND, partial(_recognises, keyless), partial(_read, keyless), sliced=True, replaces=True)


@cache
def _no_catalog() -> Catalog:
    """Files are read against an empty library, so that the result does not depend on what was imported before."""
    with create_engine("sqlite://").connect() as empty:
        tables.metadata.create_all(empty)
        return build_catalog(read_snapshot(empty, []))


def _music(settings: Settings, file: DataFile) -> Music:
    try:
        return read_file(file.read(), file.name, _no_catalog(), settings)
    except SegueError as error:
        if error.code == "not_a_playlist":
            return Music()
        raise SegueError(error.code, f"{file}: {error.message}") from error


def _recognises(settings: Settings, file: DataFile) -> bool:
    return file.size <= MAX_UPLOAD_BYTES and any(map(_is_track, _music(settings, file).rows))


def _read(settings: Settings, file: DataFile) -> Iterator[Batch]:
    whole = _music(settings, file)
    for music in [whole.only(name) for name in whole.playlists] or [whole]:
        rows = [matched.row for matched in match(music, _no_catalog()).rows if _is_track(matched.row)]
        if not music.ordered:  # a whole history counts as one playlist of its favourites
            rows = sorted(rows, key=lambda row: -row.plays)[:LISTENER_TRACKS]
        title = music.title or (Path(file.name).stem.replace("_", " ") if music.ordered else "")
        tracks = list(map(_track, rows))
        yield Batch.of(tracks, [Playlist(playlist_key(title, tracks), title, np.arange(len(tracks)))])


def _is_track(row: Row) -> bool:
    return bool(row.spotify_id or (row.artist and row.title))


def _track(row: Row) -> Track:
    audio = AUDIO.pack(*(row.audio.get(name, nan) for name in FEATURES)) if row.audio else None
    return Track(row.artist, row.title, spotify_id=row.spotify_id, isrc=row.isrc, audio=audio)
