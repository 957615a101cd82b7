"""Each data set's layouts and quirks."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

from app.errors import SegueError
from app.library.records import AUDIO
from app.settings import Settings
from models.audio import FEATURES
from tests.library.helpers import bring, playlists_in, plays_in, snapshot, write, zenodo, zipped

ID, ARTIST, TITLE = "1234567890abcdefghijkl", "Earth, Wind & Fire", 'Fantasía ("Live")'
SOUND = dict(zip(FEATURES, (0.5, 0.75, -6.5, 0.04, 0.25, 1.01e-06, 0.1, 0.9, 120.5, 216520, 1, 0, 4), strict=True))
ARTISTS = repr([ARTIST, "The Emotions"])
LAYOUTS = {
    "114k": {"": 0, "track_id": ID, "artists": f"{ARTIST};The Emotions", "track_name": TITLE, **SOUND},
    "1200k": {"id": ID, "name": TITLE, "artists": ARTISTS, **SOUND, "time_signature": "4.0"},
    "160k": {**dict(sorted(SOUND.items())), "artists": ARTISTS, "id": ID, "name": TITLE},
    "232k": {"artist_name": ARTIST, "track_name": TITLE, "track_id": ID, **SOUND}
    | {"key": "C#", "mode": "Minor", "time_signature": "4/4"},
    "232k after Excel": {
        "artist_name": ARTIST,
        "track_name": TITLE,
        "track_id": ID,
        **SOUND,
        "time_signature": "04-Apr",
    },
    "TidyTuesday": {"track_id": ID, "track_name": TITLE, "track_artist": ARTIST, "playlist_id": "p", **SOUND},
}
SONG = "SOAAAAAAAAAAAAAAAA"


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")


def table(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


def assert_the_track_is_read(settings):
    (track,) = snapshot(settings).tracks.itertuples()
    assert (track.spotify_id, track.artist, track.title, track.duration_ms) == (ID, ARTIST, TITLE, 216520)
    assert AUDIO.unpack(track.audio) == pytest.approx(list(SOUND.values()))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_of_features(settings, tmp_path, layout):
    bring(settings, write(tmp_path / "features.csv", table(LAYOUTS[layout])))
    assert_the_track_is_read(settings)


def test_features_in_sqlite_even_inside_a_zip(settings, tmp_path):
    row = {"track_uri": f"spotify:track:{ID}", "track_name": TITLE, "artist_name": ARTIST, "album_name": None, **SOUND}
    with closing(sqlite3.connect(tmp_path / "db")) as database, database:
        database.execute(f"CREATE TABLE extracted ({', '.join(row)})")
        database.execute(f"INSERT INTO extracted VALUES ({', '.join('?' * len(row))})", list(row.values()))
    bring(settings, write(tmp_path / "archive.zip", zipped({"extracted": (tmp_path / "db").read_bytes()})))
    assert_the_track_is_read(settings)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_features_as_a_european_spreadsheet_saves_them(settings, tmp_path, encoding):
    numbers = {name.title(): str(value).replace(".", ",") for name, value in SOUND.items()} | {"Duration_Ms": "216 520"}
    text = table({"Track ID": ID, "Artist": ARTIST, "Title": TITLE, **numbers}, delimiter=";")
    bring(settings, write(tmp_path / "features.csv", f"My features\r\n\r\n{text};;;\r\n".encode(encoding)))
    assert_the_track_is_read(settings)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"energy": 75}, "energy is 75, but must be from 0 to 1"),
        ({"duration_ms": "216.520"}, "duration_ms is 216.520, but must be whole milliseconds"),
        ({"id": ""}, "'' is not a Spotify track id"),
        ({"artists": "['ABBA"}, "the list of artists"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_line(settings, tmp_path, cells, message):
    row = LAYOUTS["1200k"]
    with pytest.raises(SegueError, match=f"line 3: {message}"):
        bring(settings, write(tmp_path / "features.csv", table(row, row | cells, row)))


def test_tidy_tuesday_has_playlists_and_missing_names(settings, tmp_path):
    row = LAYOUTS["TidyTuesday"] | {"playlist_name": "Funk"}
    unnamed = row | {"track_id": "x" * 22, "track_name": "NA", "track_artist": "NA", "danceability": "NA"}
    rows = [row, row | {"playlist_id": "q", "playlist_name": "Soul"}, unnamed]
    bring(settings, write(tmp_path / "songs.csv", table(*rows)))
    assert playlists_in(settings) == [("Funk", [TITLE, None]), ("Soul", [TITLE])]
    assert snapshot(settings).counts()["tracks without features"] == 1


@pytest.mark.parametrize("names_first", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        f"TRAAAAAAAAAAAAAAAA<SEP>{SONG}<SEP>ABBA<SEP>\nTRBBBBBBBBBBBBBBBB<SEP>{SONG}<SEP>ABBA<SEP>敞泵镀惯\n",
        f"song_id,title,release,artist_name,year\n{SONG},敞泵镀惯,Gold,ABBA,0\n{SONG},敞泵镀惯,Hits,ABBA,1975\n",
    ],
)
def test_play_counts_find_their_names_in_either_order(settings, tmp_path, names, names_first):
    plays = write(tmp_path / "plays", f"u1\t{SONG}\t3\r\nu1\tSOBBBBBBBBBBBBBBBB\t1\r\nu2\t{SONG}\t0\r\n")
    for path in [plays, write(tmp_path / "names", names)][:: -1 if names_first else 1]:
        bring(settings, path)
    assert plays_in(settings) == {"u1": {"敞泵镀惯": 3, None: 1}}


def test_a_bad_first_triplet_is_not_taken_for_a_heading(settings, tmp_path):
    with pytest.raises(SegueError, match="line 2: expected a user"):
        bring(settings, write(tmp_path / "plays", f"user\tsong\tplays\nu1\tSOS\t3\nu1\t{SONG}\t3\n"))


def test_zenodo_with_unescaped_quotes_and_scattered_rows(settings, tmp_path):
    rows = [
        ("u1", "New Order", 'Blue Monday (12" Mix)', "Dance, Night "),
        ("u2", "David Bowie", '"Heroes"', "Mix :\\"),
        ("u1", "", "Track 01", "Dance, Night"),
        ("u2", "ABBA", "SOS", "Dance, Night"),
        ("u1", "Beethoven", 'Bagatelle "Für Elise", WoO 59', "Dance, Night"),
    ]
    archive = zipped({"README.txt": "ABBA - Eagle", "spotify_dataset.csv": zenodo(*rows)})
    assert bring(settings, write(tmp_path / "z.zip", archive))[1] == "Passed over README.txt."
    assert playlists_in(settings) == [
        ("Dance, Night", ['Blue Monday (12" Mix)', 'Bagatelle "Für Elise", WoO 59']),
        ("Mix :\\", ['"Heroes"']),
        ("Dance, Night", ["SOS"]),
    ]


def test_zenodo_as_pandas_writes_it_again(settings, tmp_path):
    row = {"": 0, "user_id": "u1", ' "artistname"': ARTIST, ' "trackname"': TITLE, ' "playlistname"': "Funk"}
    bring(settings, write(tmp_path / "extract.csv", table(row, row | {' "artistname"': ""})))
    assert playlists_in(settings) == [("Funk", [TITLE])]


def test_a_challenge_set_is_never_imported(settings, tmp_path):
    challenge = {"playlists": [{"pid": 1, "num_holdouts": 5, "tracks": []}]}
    with pytest.raises(SegueError, match="segue predict"):
        bring(settings, write(tmp_path / "challenge_set.json", json.dumps(challenge)))
