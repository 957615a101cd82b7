import csv
import io

import pytest

from app.intake.matching import match
from app.intake.rows import Row
from tests.intake.music import id_of

SONGS = [
    ("Blood, Sweat & Tears", "Spinning Wheel"),
    ("Björk", "Jóga"),
    ("The Smashing Pumpkins", "1979"),
    ("Sade", "NA"),
    ("David Bowie", '"Heroes" - 2017 Remaster'),
]
FEATURES = "0.5,0.75,2,-4.5,1,0.25,0.25,0,0.25,0.75,148,4"
AUDIO = {
    **{"danceability": 0.5, "energy": 0.75, "key": 2, "loudness": -4.5, "mode": 1, "speechiness": 0.25},
    **{"acousticness": 0.25, "instrumentalness": 0, "liveness": 0.25, "valence": 0.75, "tempo": 148},
    "time_signature": 4,
}
URI, ARTIST = f"spotify:track:{id_of('new')}", f"spotify:artist:{id_of('someone')}"


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("above", [[], [["Artist", "Title"]], [["My list"], [], [" KÜNSTLER ", "titel"], ["", ""]]])
def test_separators_encodings_and_headers_make_no_difference(upload, songs, delimiter, encoding, above):
    assert songs(upload(table(above + SONGS, delimiter=delimiter).encode(encoding))) == SONGS


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Album Artist Name(s),Artist Name(s),Album Name,Track Name", "Various,ABBA,Gold,SOS"),
        ("Track name,Artist name,Album,Playlist name,Type,ISRC,Deezer - id", "SOS,ABBA,Gold,Pop,Playlist,,884025"),
        ("title;artist;album;platform;trackId;url", "SOS;ABBA;Gold;tidal;884025;https://example.org/884025"),
        ("Video ID,Song Title,Album Title,Artist Name 1,Artist Name 2", "abcdefghijk,SOS,Gold,ABBA,"),
        ("#\tArtwork\tTrack Title\tArtist\tBPM\tKey", "1\t\tSOS\tABBA\t125\t7A"),
        ("Date Played,Track Description,Play Duration Milliseconds", "20240101,ABBA - SOS,200000"),
        ("Track name,Artist name", "ABBA - SOS,AbbaVEVO"),
        ("Song,Band,Type", "SOS,ABBA,Album"),
        ("Artist,Title", "ABBA\x00,SOS"),
        ("歌手,歌名", "ABBA,SOS"),
        ("sep=;\nArtist;Title", "ABBA;SOS"),
        ("artist, title, note", 'ABBA, "SOS", "loud, fast"'),
        ("| Artist | Title |\n|---|---|", "| ABBA | SOS |"),
        ("```csv\nArtist,Title", "ABBA,SOS\n```"),
        ("Title,Artist,Time", "SOS,ABBA,200\nTitle,Artist,Time\nTotal,,200"),
        ("Video-ID,Songtitel,Albumtitel,Name des Künstlers 1,Name des Künstlers 2", "abcdefghijk,SOS,Gold,ABBA,"),
        ("Track,Name,Artist/Band", "3,SOS,ABBA"),
        ("Name,Song request,Artist", "Someone,SOS,ABBA"),
        ('"Title,""Artist"",""Album"""', '"SOS,""ABBA"",""Gold"""'),
        ("artists,name", "\"['ABBA', 'Cher']\",SOS"),
    ],
)
def test_other_layouts(paste, header, row):
    assert [(row.artist, row.title, row.spotify_id) for row in paste(f"{header}\n{row}").rows] == [
        ("ABBA", "SOS", None)
    ]


def test_without_a_header_the_library_tells_the_columns_apart(paste, songs):
    assert songs(paste("1,Gold,Waterloo,ABBA\n2,Gold,SOS,ABBA")) == [("ABBA", "Waterloo"), ("ABBA", "SOS")]
    assert songs(paste("SOS,ABBA\nRapture,Blondie")) == [("ABBA", "SOS"), ("Blondie", "Rapture")]


def test_an_unknown_header_is_told_by_the_numbers_below_it(paste, songs):
    rows, expected = "\nWaterloo,ABBA,1974\nAtomic,Blondie,1979", [("ABBA", "Waterloo"), ("Blondie", "Atomic")]
    assert songs(paste(f"Όνομα,Καλλιτέχνης,Έτος{rows}")) == expected
    assert songs(paste(f"Amanda,Boston,unknown{rows}")) == [("Boston", "Amanda"), *expected]


def test_a_videos_title_may_name_its_artist(paste, catalog):
    rows = [
        ("ABBA - Waterloo", "ABBA Official"),
        ("Blondie - Call Me (Lyrics)", "A channel"),
        ("Maneater", "Hall &amp; Oates"),
        ("Boys Don&#39;t Cry", "The Cure - Tema"),
        ("Fernando - ABBA", "A tribute band"),
    ]
    matched = match(paste(table([("Title", "Artist"), *rows])), catalog).rows
    assert [row.named and row.named.title for row in matched] == [
        *("Waterloo", "Call Me", "Maneater", "Boys Don't Cry"),
        None,
    ]


def test_apples_activity_counts_each_play_once(paste):
    events = [("PLAY_START", ""), ("LYRIC_DISPLAY", ""), ("PLAY_END", 200_000), ("PLAY_END", -900)]
    header = ("Song Name", "Artist Name", "Event Type", "Play Duration Milliseconds")
    assert paste(table([header, *(("SOS", "ABBA", *event) for event in events)])).rows == (Row("ABBA", "SOS"),)


def test_lastfmstats_is_a_history(paste):
    music = paste("Artist;Album;AlbumId;Track;Date#someone\nABBA;Gold;;SOS;1700000000000")
    assert (music.rows, music.ordered) == ((Row("ABBA", "SOS"),), False)


@pytest.mark.parametrize(("width", "size"), [(26, 6), (27, 6), (31, 10)])
def test_apple_text_in_any_language(upload, width, size):
    row = {0: '"Heroes"', 1: "David Bowie", size: "900", size + 1: "371", size + 15: "12"}
    lines = ["\t".join(["sloupec"] * width), "\t".join(row.get(place, "") for place in range(width))]
    assert upload("\r".join(lines).encode("utf-16")).rows == (Row("David Bowie", '"Heroes"', plays=12),)


def test_scrobbles_without_a_header_are_a_history(paste):
    music = paste("Sade,Promise,Jezebel,01 Jan 2024 10:00\nSade,,Jezebel,02 Jan 2024 10:00")
    assert (music.rows, music.ordered) == ((Row("Sade", "Jezebel", plays=2),), False)


def test_exportify_in_an_unknown_language_is_read_by_content(paste):
    header = ",".join(f"στήλη {letter}" for letter in "αβγδεζηθικλμνξοπ")
    music = paste(f'{header}\n{URI},Our House,"{ARTIST}, {ARTIST}","Crosby\\, Stills, Nash",{FEATURES}')
    assert music.rows == (Row("Crosby, Stills", "Our House", id_of("new"), audio=AUDIO),)


@pytest.mark.parametrize(
    ("credit", "ids", "lead"),
    [
        ("Sade, Cher", "", "Sade"),
        ("ABBA,Cher", "", "ABBA"),
        ("Blood, Sweat & Tears, Cher", "", "Blood, Sweat & Tears"),
        ("Peter, Paul and Mary", "", "Peter, Paul and Mary"),
        ("10,000 Maniacs,Cher", "", "10,000 Maniacs"),
        ("Tyler, The Creator, Cher", "", "Tyler, The Creator"),
        ("Hello, Blue Roses;Cher", "", "Hello, Blue Roses"),
        ("Hello, Blue Roses", ARTIST, "Hello, Blue Roses"),
    ],
)
def test_the_lead_artist_of_a_credit(paste, songs, credit, ids, lead):
    text = table([["Track Name", "Artist Name(s)", "Artist IDs"], ["Untitled", credit, ids]])
    assert songs(paste(text)) == [(lead, "Untitled")]


def test_local_files_and_episodes(paste):
    music = paste(f"Track URI,Name\n{URI},SOS\nspotify:local:Sade::Jezebel:200,\nspotify:episode:{id_of('talk')},News")
    assert music.rows == (Row(None, "SOS", id_of("new")), Row("Sade", "Jezebel"))
    assert [(skipped.text, skipped.reason) for skipped in music.skipped] == [("News", "a podcast episode")]


def test_apple_text_has_literal_quotes_and_its_own_play_counts(upload):
    rows = ["Name\tArtist\tComposer\tPlays", '"Heroes"\tDavid Bowie\t\t1,204', '12" Mix\tSade\t\t']
    music = upload("\r".join([*rows, rows[1]]).encode("utf-16"))
    assert music.rows == (Row("David Bowie", '"Heroes"', plays=1204), Row("Sade", '12" Mix'))


def test_slips_in_a_table_made_by_hand_cost_no_rows(paste, songs):
    music = paste('Artist,Title\nSade,"Jezebel\nBlood, Sweat & Tears,Spinning Wheel\nABBA,"S,\nO, S"\nBoston')
    assert songs(music) == [("Sade", '"Jezebel'), SONGS[0], ("ABBA", "S, O, S"), ("Boston", None)]


def test_features_with_decimal_commas(paste):
    names = ";".join(name.replace("_", " ").title() for name in AUDIO)
    music = paste(
        f"Artist;Title;Duration (ms);{names}\nSade;Jezebel;200.000;{FEATURES.replace(',', ';').replace('.', ',')}"
    )
    assert music.rows[0].audio == AUDIO | {"duration_ms": 200_000}


def test_features_as_percentages_and_key_names(paste):
    music = paste("Song,Artist,BPM,Time,Dance,Happy,Live,Key\nA,Sade,90,03:20,50,1,900,C♯/D♭ minor\nB,Sade,90,,,,,")
    expected = {"tempo": 90, "duration_ms": 200_000, "danceability": 0.5, "valence": 0.01, "key": 1, "mode": 0}
    assert [row.audio for row in music.rows] == [expected, None]


def test_saved_artists_and_albums_are_artist_seeds(paste):
    music = paste("Track name,Artist name,Playlist name,Type\nPromise,Sade,Saved,Album\nABBA,,Saved,Artist")
    assert music.rows == (Row("Sade"), Row("ABBA"))
