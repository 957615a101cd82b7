import numpy as np
import pytest
from msgspec.structs import replace

from app.intake.matching import match
from app.intake.report import report_json
from app.intake.rows import Music, Row
from app.library.catalog import Named
from models.audio import COLUMN
from tests.intake.music import WATERLOO_AUDIO, WATERLOO_ISRC, id_of


def matched(catalog, *rows):
    return match(Music(rows), catalog)


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("bjork - JOGA", "Jóga"),
        ("Blondie - Atomic (Remastered 2011)", "Atomic"),
        ("Cure – Boys Don’t Cry", "Boys Don't Cry"),
        ("Cure, The - Boys Dont Cry", "Boys Don't Cry"),
        ("Hall and Oates - Maneater", "Maneater"),
        ("Blood, Sweat and Tears, Cher - Spinning Wheel", "Spinning Wheel"),
        ("Daft Punk ft. Pharrell - Get Lucky", "Get Lucky (feat. Pharrell Williams)"),
        ("Pharrell Williams & Daft Punk - Get Lucky", "Get Lucky (feat. Pharrell Williams)"),
        ("ABBA - Watreloo", "Waterloo"),
        ("Blondei - Call Me", "Call Me"),
        ("Vlondie - Call Me", "Call Me"),
        ("Teh Smashing Pumpkins - 1979", "1979"),
        ("Eurythmics - Sweet Dreams", "Sweet Dreams (Are Made of This)"),
        ("ABBA - Waterloo (Official Music Video)", "Waterloo"),
        ("Waterloo - ABBA", "Waterloo"),
        ("КИНО - группа крави", "Группа крови"),
        ("宇多田ヒカル - 初恋", "初恋"),
    ],
)
def test_a_song_is_found_by_name(paste, catalog, line, title):
    (row,) = match(paste(line), catalog).rows
    assert (row.by, row.named.title) == ("name", title)


@pytest.mark.parametrize(
    ("line", "artist"),
    [
        ("Cher - Waterloo", None),
        ("Blondei - Call Mee", None),
        ("Hank Williams, Jr. - Jambalaya", None),
        ("Simon & Garfunkel - America", None),
        ("Waterloo", None),
        ("ABBA - Waterloo - Live", "ABBA"),
        ("ABBA - Waterloo (Club Remix)", "ABBA"),
        ("Nirvana - Lithium", "Nirvana"),
        ("The Smashing Pumpkins - 1978", "The Smashing Pumpkins"),
        ("Pink Floyd - Another Brick in the Wall, Part III", "Pink Floyd"),
        ("宇多田ヒカル - 初夢", "宇多田ヒカル"),
        ("ABBA & Blondie - Untitled", "ABBA"),
        ("SOS - ABBA", "ABBA"),
        ("the cure", "The Cure"),
        ("Bombay Bicycel Club", "Bombay Bicycle Club"),
    ],
)
def test_no_song_is_better_than_a_wrong_one(paste, catalog, line, artist):
    (row,) = match(paste(line), catalog).rows
    assert (row.track, row.by, row.named) == (-1, artist and "artist", artist and Named(artist, ""))


def test_a_title_that_is_also_a_band_is_read_like_the_rest_of_its_list(paste, catalog):
    forwards = match(paste("ABBA - Waterloo\nAugustana - Boston"), catalog).rows[1]
    backwards = match(paste("Waterloo - ABBA\nBoston - Augustana"), catalog).rows[1]
    assert {(row.row.artist, row.by) for row in (forwards, backwards)} == {("Augustana", None)}
    assert matched(catalog, Row("Augustana", "Boston")).not_found == 1


def test_id_then_isrc_then_name_then_artist(catalog):
    unknown = id_of("unknown")
    result = matched(
        catalog,
        Row("ABBA", "Fernando", id_of("Call Me"), WATERLOO_ISRC),
        Row("ABBA", "Fernando", unknown, WATERLOO_ISRC),
        Row("ABBA", "Fernando", unknown, "ZZAAA0000000"),
        Row("ABBA", "SOS", unknown),
        Row(spotify_id=unknown),
    )
    assert [(row.by, row.named and row.named.title) for row in result.rows] == [
        ("id", "Call Me"),
        ("isrc", "Waterloo"),
        ("name", "Fernando"),
        ("artist", ""),
        (None, None),
    ]
    assert (result.recognised, result.artist_only, result.not_found) == (3, 1, 1)


def test_own_songs_are_those_named_by_id_and_by_name(catalog):
    result = matched(catalog, Row("ABBA", "Fernando", id_of("Atomic - 2001 Remaster")), Row("Boston"))
    assert {catalog.titles[catalog.song_tracks[song]] for song in result.own_songs} == {"Atomic", "Fernando"}


def test_the_query_has_a_seed_for_each_row_that_tells_anything(catalog):
    own = {"danceability": 0.125, "tempo": 90.0}
    rows = (
        Row("Sade", "Pearls"),
        Row("ABBA", "Waterloo", plays=20, audio=own),
        Row("ABBA"),
        Row("Sade", "Kiss", audio=own),
    )
    result = match(Music(rows, title="Mix", ordered=False), catalog)
    query, abba = result.query, catalog.artist_by_id.get(id_of("ABBA"))
    assert result.seed_rows.tolist() == [1, 2, 3]
    assert query.tracks.tolist() == [catalog.track_by_id.get(id_of("Waterloo")), -1, -1]
    assert query.artists.tolist() == [abba, abba, -1]
    assert query.albums.tolist() == [catalog.album_by_id.get(id_of("Best of ABBA")), -1, -1]
    assert query.weights.tolist() == pytest.approx([1 + np.log(20), 1, 1])
    assert tuple(query.audio[0]) == WATERLOO_AUDIO
    assert np.isnan(query.audio).sum(axis=1).tolist() == [0, 13, 11]
    assert query.audio[2, COLUMN["tempo"]] == 90
    assert (query.title, query.ordered) == ("Mix", False)
    assert (query.tracks.dtype, query.weights.dtype, query.audio.dtype) == (np.int32, np.float32, np.float32)


def test_no_music_is_an_empty_query(catalog):
    assert matched(catalog).query.audio.shape == (0, 13)


def test_a_corrected_row_is_not_read_from_its_old_line(paste, catalog):
    corrected = replace(paste("Waterloo - ABBA").rows[0], artist="Sade", title="Jezebel")
    assert matched(catalog, corrected).not_found == 1


def test_the_report(paste, catalog):
    music = paste("abba - waterloo\nBoston\nSade - Jezebel")
    song = {"by": "name", "artist": "ABBA", "title": "Waterloo", "uri": f"spotify:track:{id_of('Waterloo')}"}
    artist = {"by": "artist", "artist": "Boston", "title": None, "uri": None}
    assert report_json(music, match(music, catalog)) == {
        "tracks": [
            {"artist": "abba", "title": "waterloo", "spotify_id": None, "plays": 1, "match": song},
            {"artist": "Boston", "title": None, "spotify_id": None, "plays": 1, "match": artist},
            {"artist": "Sade", "title": "Jezebel", "spotify_id": None, "plays": 1, "match": None},
        ],
        "skipped": 0,
    }
