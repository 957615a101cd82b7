import csv
import io
import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from app.exports import FORMATS
from app.intake.reading import read_file
from app.intake.rows import one_line
from app.library.catalog import Named
from app.library.names import song_key
from app.settings import Settings
from models.text import words
from tests.intake.music import id_of, link_to, small_catalog

TRACKS = [Named("ABBA", "Waterloo", id_of("Waterloo")), Named("Sade", "Kiss of Life")]
NO_SERVICES = Settings.model_construct(spotify_api_url="", spotify_accounts_url="")


def written(name, tracks=TRACKS, title="Mix"):
    return FORMATS[name].write(title, tracks)


def test_each_format():
    link, uri = link_to("Waterloo"), TRACKS[0].uri
    assert written("spotify").decode() == f"{link}\n"
    assert written("text").decode() == "ABBA - Waterloo\nSade - Kiss of Life\n"
    assert written("csv").decode() == (
        f'\ufeffTitle,Artist,Spotify URI\r\n"Waterloo","ABBA","{uri}"\r\n"Kiss of Life","Sade",""\r\n'
    )
    assert written("m3u").decode().splitlines() == [
        *("#EXTM3U", "#PLAYLIST:Mix", "#EXTINF:-1,ABBA - Waterloo", link, "#EXTINF:-1,Sade - Kiss of Life"),
        "https://open.spotify.com/search/Sade%20-%20Kiss%20of%20Life",
    ]
    assert json.loads(written("jspf"))["playlist"] == {
        "title": "Mix",
        "track": [
            {"creator": "ABBA", "title": "Waterloo", "identifier": [link]},
            {"creator": "Sade", "title": "Kiss of Life"},
        ],
    }


@pytest.mark.parametrize("name", ["=1+1", "+44", "-1", "@SUM(A1)", "\t=1", " =1", "\r\n=1", "＝1", "'=1"])
def test_no_cell_becomes_a_formula(name):
    data = written("csv", [Named(name, name)])
    _, cells = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert cells == [f"'{name.strip()}"] * 2 + [""]
    (row,) = read_file(data, "export", small_catalog(), NO_SERVICES).rows
    assert row.artist == row.title == name.strip()


def test_a_line_break_in_a_name_starts_no_new_entry():
    tracks = [Named("Sade\n#EXTINF:1,x", "Kiss\r\nof\u2028Life")]
    assert written("text", tracks) == b"Sade #EXTINF:1,x - Kiss of Life\n"
    assert len(written("m3u", tracks, "Mix\n/a.mp3").splitlines()) == 4


AWKWARD = [
    *"\"',;|\t\n\\=+-@#<>[]{}().:&%",
    " - ",
    " by ",
    " + ",
    "—",
    " (3:20)",
    ".wav",
    "**",
    "1. ",
    "NA",
    "1979",
    "Artist",
    "é",
    "初恋",
    "Кино",
    "🎵",
    " ",
    "a",
]
NAMES = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), min_size=1, max_size=5).map("".join).filter(words)
LISTS = st.lists(
    st.builds(
        lambda artist, title, has_id: Named(artist, title, id_of(artist + title) if has_id else None),
        NAMES,
        NAMES,
        st.booleans(),
    ),
    min_size=1,
    max_size=4,
    unique_by=lambda track: tuple(words(track.title)),
)


@pytest.mark.parametrize("name", ["csv", "text", "m3u", "jspf"])
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(tracks=LISTS)
@example(tracks=[Named("#1 Dads", "So Soldier"), Named("1. Futurologischer Congress", "Atempause")])
@example(tracks=[Named("0 + - ", "a"), Named("- a - - b |", "- c")])
@example(tracks=[Named("Sade", "Jezebel (5:30)"), Named("Jay-Z", "4:44")])
@example(tracks=[Named("Sade", "demo.wav")])
def test_an_export_reads_back_as_the_same_songs(name, tracks):
    rows = read_file(written(name, tracks), "export", small_catalog(), NO_SERVICES).rows
    assert [song_key(row.artist, row.title) for row in rows] == [
        song_key(one_line(track.artist), one_line(track.title)) for track in tracks
    ]
    assert [row.spotify_id for row in rows] == [None if name == "text" else track.spotify_id for track in tracks]


def test_spotify_links_read_back():
    rows = read_file(written("spotify"), "export", small_catalog(), NO_SERVICES).rows
    assert [row.spotify_id for row in rows] == [id_of("Waterloo")]
