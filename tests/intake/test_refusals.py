import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import SegueError
from app.intake import limits
from app.intake.matching import match
from app.intake.rows import Music
from tests.intake.music import link_to
from tests.intake.test_files import zipped

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def error_of(read, data):
    with pytest.raises(SegueError) as caught:
        read(data)
    return caught.value


@pytest.mark.parametrize(
    ("data", "found"),
    [
        (b"", "empty"),
        (b"\x00\x01 - \x02", "not text"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x89PNG\r\n", "a picture"),
        (b"<!DOCTYPE html><html><p>Sign in", "a web page"),
        (b'{"debug": true}', "JSON with no tracks"),
        (b"<rss><item/></rss>", "XML with no tracks"),
        (b"Artist,Title\n", "a table with no tracks"),
        (b"Date,Payee,Amount\n2024-01-01,Rent - January,500", "“Date, Payee, Amount”"),
        (b"Minutes of the meeting.\nNothing was decided.\nWe meet again soon.", "“Minutes of the meeting.”"),
        (zipped({"photo.jpg": b"\xff\xd8\xff"}), "a zip with no playlist"),
    ],
)
def test_a_file_that_is_no_playlist_is_named_with_what_is_accepted(upload, data, found):
    error = error_of(upload, data)
    assert error.code == "not_a_playlist"
    assert found in error.message and "Exportify" in error.message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'[{"artistName": "AB', "cut short"),
        (b"<playlist><trackList>", "cut short"),
        (b'<!DOCTYPE playlist [<!ENTITY a "b">]><playlist>&a;</playlist>', "entities"),
        (zipped({"a.csv": "Artist,Title\nABBA,SOS"})[:-30], "cut short"),
        (zipped({"[Content_Types].xml": "<Types/>"}), "Save it as CSV"),
    ],
)
def test_a_damaged_or_unsupported_file_names_its_cause(upload, data, cause):
    assert cause in error_of(upload, data).message


@pytest.mark.parametrize("text", ["[" * 100_000, "[" * 60 + "]" * 60, "<a>" * 100_000], ids=["json", "closed", "xml"])
def test_deep_nesting_is_refused(upload, text):
    assert "nested more than 50 levels" in error_of(upload, text).message


@pytest.mark.parametrize(
    ("limit", "data"),
    [
        ("reading.MAX_UPLOAD_BYTES", "ABBA - SOS\n"),
        ("reading.MAX_TEXT_CHARS", "ABBA - SOS\n"),
        ("reading.MAX_RECORDS", zipped({f"{name}.csv": "Artist,Title\nABBA,SOS" for name in "abc"})),
        ("archives.MAX_UNPACKED_BYTES", zipped({"a.json": "[]", "b.json": "[]"})),
        ("archives.MAX_UPLOAD_BYTES", zipped({"a.json": "[{}]"})),
        ("archives.MAX_ZIP_MEMBERS", zipped({f"{name}.json": "[]" for name in "abc"})),
        ("collecting.MAX_ROWS", "Artist,Title\nABBA,SOS\nABBA,Eagle\nABBA,Money"),
        ("cells.MAX_LINE_CHARS", "Artist,Title\nABBA,SOS"),
        ("linked.MAX_COLLECTION_LINKS", "\n".join(f"segue:playlist:all-{number}" for number in range(3))),
    ],
    ids=lambda value: value if "MAX" in str(value) else "",
)
def test_each_limit_refuses(upload, monkeypatch, limit, data):
    monkeypatch.setattr(f"app.intake.{limit}", 2)
    error = error_of(upload, data)
    assert (error.code, error.status) == ("too_large", 413)


def test_too_long_a_paste_is_refused(paste):
    assert error_of(paste, "a" * (limits.MAX_TEXT_CHARS + 1)).status == 413


def test_ten_thousand_tracks_are_within_the_limits(upload):
    assert len(upload("Artist,Title\n" + "".join(f"ABBA,Song {number}\n" for number in range(10_000))).rows) == 10_000


PIECES = [
    *("ABBA", "Waterloo", "Artist", "Title", "Track URI", "Plays", "Danceability", "Key", "Composer", "nan", "1e999"),
    *(
        link_to("Waterloo"),
        "spotify:local:",
        "spotify:artist:",
        "segue:playlist:7",
        "http://[",
        "#EXTM3U",
        "#EXTINF:1,",
    ),
    *(" - ", " by ", " feat. ", ".mp3", "[playlist]", "<playlist>", "<plist>", "<dict>", "</dict>", "</plist>", "```"),
    *',,;;\t\t\n\n\n""|\\/&=\'#()[]{}:%  01²é初\x00\r\ud83c',
]
KEYS = [
    "track",
    "tracks",
    "items",
    "name",
    "artists",
    "uri",
    "location",
    "header",
    "subtitles",
    "bannedTracks",
    "plays",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(PIECES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
).map(json.dumps)
ZIP = zipped({"a.csv": "Artist,Title\nABBA,SOS"})
DAMAGED_ZIPS = st.builds(
    lambda at, byte: ZIP[:at] + byte + ZIP[at + 1 :], st.integers(4, len(ZIP)), st.binary(max_size=1)
)


def check_is_music_or_refused(read, data, catalog):
    try:
        music = read(data)
    except SegueError as error:
        assert 400 <= error.status < 500
        return
    assert msgspec.json.decode(msgspec.json.encode(music), type=Music) == music
    matched = match(music, catalog)
    assert matched.recognised + matched.artist_only + matched.not_found == len(music.rows)


@quick
@given(TEXTS | TEXTS.map("Artist,Title,Danceability,Key,Plays\n".__add__) | DOCUMENTS | st.text())
def test_any_text_is_music_or_refused(paste, catalog, text):
    check_is_music_or_refused(paste, text, catalog)


@quick
@given(st.binary() | DAMAGED_ZIPS | TEXTS.map(lambda text: text.encode(errors="replace")))
def test_any_bytes_are_music_or_refused(upload, catalog, data):
    check_is_music_or_refused(upload, data, catalog)


def test_reading_imports_nothing_slow():
    script = "import sys, app.exports, app.intake.reading, app.intake.report; print(*sys.modules)"
    root = Path(__file__).parents[2]
    modules = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True
    ).stdout
    assert not {"flask", "pandas", "scipy", "sklearn", "sqlalchemy", "requests", "spotipy"} & set(modules.split())
