"""A small library of real songs under made-up ids."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.database import Store
from app.library.catalog import Catalog
from app.library.indexing import build_catalog
from app.library.records import AUDIO, Batch, Kind, Playlist, Track
from app.library.snapshot import read_snapshot
from app.library.sources import add_source, sources_in_use
from app.settings import Settings
from tests.standins import made_up_id

SONGS = [
    ("ABBA", "Waterloo"),
    ("ABBA", "Fernando"),
    ("Blondie", "Call Me"),
    ("Blondie", "Atomic - 2001 Remaster"),
    ("Blondie", "Atomic"),
    ("Björk", "Jóga"),
    ("Blood, Sweat & Tears", "Spinning Wheel"),
    ("Hall & Oates", "Maneater"),
    ("The Cure", "Boys Don't Cry"),
    ("The Smashing Pumpkins", "1979"),
    ("Daft Punk", "Get Lucky (feat. Pharrell Williams)"),
    ("Pharrell Williams", "Happy"),
    ("Eurythmics", "Sweet Dreams (Are Made of This)"),
    ("Pink Floyd", "Another Brick in the Wall, Part II"),
    ("Nirvana", "Lithium - Live"),
    ("Кино", "Группа крови"),
    ("宇多田ヒカル", "初恋"),
    ("Hank Williams", "Jambalaya"),
    ("Boston", "More Than a Feeling"),
    ("Simon", "Free at Last"),
    ("Bombay Bicycle Club", "Shuffle"),
    ("Death by Stereo", "Wasted Words"),
]
WATERLOO_ISRC = "ZZAAA7400001"
WATERLOO_AUDIO = (0.5, 0.75, -4, 0.25, 0.25, 0, 0.25, 0.75, 148, 168_000, 2, 1, 4)


def id_of(name: str) -> str:
    """The id of the track, album or artist of that name."""
    return "1" + made_up_id(name)[1:]


def link_to(name: str, kind: str = "track") -> str:
    return f"https://open.spotify.com/{kind}/{id_of(name)}"


@cache
def small_catalog() -> Catalog:
    tracks = [
        Track(
            artist,
            title,
            spotify_id=id_of(title),
            artist_id=id_of(artist),
            album_id=id_of(f"Best of {artist}"),
            isrc=WATERLOO_ISRC if title == "Waterloo" else None,
            audio=AUDIO.pack(*WATERLOO_AUDIO) if title == "Waterloo" else None,
        )
        for artist, title in SONGS
    ]
    listed = np.array([place for place, (_, title) in enumerate(SONGS) if "Remaster" not in title])
    playlists = [Playlist("7", "Seventies", np.array([2, 0, 3]))]
    playlists += [Playlist(f"all-{number}", "Everything", listed) for number in range(20)]
    with TemporaryDirectory() as home:
        store = Store(Settings(home=Path(home), database_url=None), "library")
        with store.writing() as connection:
            batches = [Batch.of(tracks, playlists)]
            add_source(connection, Kind("Test", "", ""), "test", "test", batches, lambda *_: None)
            return build_catalog(read_snapshot(connection, sources_in_use(connection)))
