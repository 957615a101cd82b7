import io
import json
import plistlib
import zipfile

import msgspec
import pytest

from app.errors import SegueError
from app.intake.rows import Music, Row
from tests.intake.music import id_of, link_to

URI = f"spotify:track:{id_of('Waterloo')}"
WATERLOO = Row("ABBA", "Waterloo", id_of("Waterloo"))


def item(artist, title):
    return {"track": {"artistName": artist, "trackName": title, "trackUri": None}, "episode": None}


def play(title, milliseconds=200_000, **more):
    names = {"master_metadata_album_artist_name": title and "ABBA", "master_metadata_track_name": title}
    return {"ts": "2024-01-01T10:00:00Z", "ip_addr": "192.0.2.1", "ms_played": milliseconds} | names | more


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return data.getvalue()


def plays(music):
    return [(row.title, row.plays) for row in music.rows]


PLAYLISTS = {
    "playlists": [
        {"name": "Morning ", "items": [item("ABBA", "SOS"), item("Sade", "Jezebel"), item("ABBA", "SOS")]},
        {"name": "Empty", "items": []},
        {
            "name": "Night",
            "items": [
                {"track": None, "localTrack": {"uri": "spotify:local:::Demo%3A+1:60"}},
                {"track": None, "episode": {"episodeName": "News"}},
                item("ABBA", "SOS"),
            ],
        },
    ]
}


def test_several_playlists_are_merged_until_one_is_chosen(upload):
    stored = msgspec.json.encode(upload(json.dumps(PLAYLISTS)))
    music = msgspec.json.decode(stored, type=Music)
    assert (music.playlists, music.title, music.ordered) == (("Morning", "Night"), "", False)
    assert plays(music) == [("SOS", 3), ("Jezebel", 1), ("Demo: 1", 1)]

    night = music.only("night")
    assert (night.title, night.ordered, night.playlists, len(night.skipped)) == ("Night", True, (), 1)
    assert night.rows == (Row(None, "Demo: 1"), Row("ABBA", "SOS"))
    assert night.only("Night") == night
    assert (plays(music.only("Morning")), music.only("Morning").skipped) == ([("SOS", 2), ("Jezebel", 1)], ())
    with pytest.raises(SegueError, match="“Morning”, “Night”"):
        music.only("Noon")


def test_a_history_counts_real_plays_and_keeps_only_the_music(upload):
    history = [play("SOS"), play("Fernando", 900), play("SOS"), play(None, episode_name="Private matters")] * 2
    music = upload(json.dumps([*history, play(None, audiobook_title="Private matters")]))
    assert (plays(music), music.ordered, music.title) == ([("SOS", 4)], False, "")
    assert [(skipped.reason, skipped.count) for skipped in music.skipped] == [
        ("played for under 30 seconds", 2),
        ("a podcast episode", 2),
        ("an audiobook", 1),
    ]
    assert not any(secret in repr(music) for secret in ("192.0.2.1", "2024", "Private"))


def test_account_data_is_read_from_its_zip(upload):
    library = {
        "tracks": [{"artist": "ABBA", "track": "Waterloo", "uri": URI}],
        "bannedTracks": [{"artist": "Boston", "track": "Amanda"}],
        "albums": [{"artist": "Boston", "album": "Third Stage"}],
    }
    members = {
        "data/Read me.pdf": b"%PDF",
        "data/notes.txt": "Support - see the website",
        "data/Marquee.json": [{"artistName": "Boston", "segment": "Light listeners"}],
        "data/SearchQueries.json": [{"searchQuery": "amanda", "searchInteractionURIs": [URI]}],
        "data/Playlist1.json": PLAYLISTS,
        "data/History_0.json": [play("Fernando")],
        "data/History_1.json": [play("Fernando")],
        "data/History_2.json": '[{"ts": "2024',
        "data/YourLibrary.json": library,
        "__MACOSX/data/._Playlist1.json": b"\x00\x05\x16\x07",
    }
    music = upload(zipped(members))
    assert plays(music) == [("SOS", 3), ("Jezebel", 1), ("Demo: 1", 1), ("Fernando", 2), ("Waterloo", 1)]
    assert music.playlists == ("Morning", "Night", "Listening history", "Library")
    assert [skipped.text for skipped in music.skipped] == ["Podcasts", "History_2.json"]
    assert music.only("Library") == Music((WATERLOO,), ordered=False)


def test_each_table_in_a_zip_is_a_playlist(upload):
    music = upload(zipped({"gym.csv": "Artist,Title\nABBA,SOS", "rest.csv": "Artist,Title\nSade,Jezebel"}))
    assert (music.playlists, plays(music.only("rest"))) == (("gym", "rest"), [("Jezebel", 1)])


@pytest.mark.parametrize(
    "document",
    [
        {"playlist": {"creator": "someone", "track": [{"creator": "ABBA", "title": "SOS", "identifier": ["urn:1"]}]}},
        {
            "tracks": {
                "items": [{"track": {"track": True, "name": "SOS", "artists": [{"name": "ABBA"}, {"name": "Cher"}]}}]
            }
        },
        [{"track": [{"artist": {"#text": "ABBA"}, "name": "SOS"}]}],
        [{"listened_at": 1, "track_metadata": {"artist_name": "ABBA", "track_name": "SOS"}}],
        [{"endTime": "2024-01-01 10:00", "artistName": "ABBA", "trackName": "SOS", "msPlayed": 30_000}],
        {"listened_at": 1, "track_metadata": {"artist_name": "ABBA", "track_name": "SOS"}},
        {"playlists": {"Mix": {"Tracks": [{"Artist": "ABBA", "Title": "SOS"}]}}},
        [play("SOS"), play("Unknown Track", master_metadata_album_artist_name="Unknown Artist")],
        [{"Content Type": "Song", "Title": "SOS", "Artist": "ABBA", "Track Play Count": 0}],
        [
            {"header": "YouTube Music", "title": "Watched SOS", "subtitles": [{"name": "ABBA - Topic"}]},
            {"header": "YouTube", "title": "Watched the news", "subtitles": [{"name": "A channel"}]},
        ],
    ],
)
def test_other_json(paste, document):
    assert paste(json.dumps(document)).rows == (Row("ABBA", "SOS"),)


@pytest.mark.parametrize(
    ("wording", "channel"),
    [("Watched {}", "ABBA - Topic"), ("{} angesehen", "ABBA - Thema"), ("Je hebt naar {} gekeken", "ABBA")],
)
def test_a_youtube_history_in_any_language(paste, wording, channel):
    records = [
        {"header": "YouTube\u00a0Music", "title": wording.format(title), "subtitles": [{"name": channel}]}
        for title in ("SOS", "Super Trouper", "SOS")
    ]
    assert paste(json.dumps(records)).rows == (Row("ABBA", "SOS", plays=2), Row("ABBA", "Super Trouper"))


@pytest.mark.parametrize(
    "text",
    [
        '{"scrobbles": [{"artist": "ABBA", "track": "SOS", "date": 1}]}',
        '{"recenttracks": {"track": [{"artist": {"#text": "ABBA"}, "name": "SOS", "date": {"uts": "1"}}]}}',
        "<lfm><recenttracks><track><artist><name>ABBA</name></artist><name>SOS</name></track></recenttracks></lfm>",
    ],
)
def test_scrobbles_are_a_history(paste, text):
    assert paste(text) == Music((Row("ABBA", "SOS"),), ordered=False)


def test_json_lines(paste):
    assert plays(paste("\n".join(json.dumps(play("SOS")) for _ in range(3)))) == [("SOS", 3)]


def test_m3u_takes_names_from_tags_then_paths(upload, songs):
    lines = [
        *("#EXTM3U", "#PLAYLIST:Drive", '#EXTINF:200 group="a,b",Blood, Sweat & Tears - Spinning Wheel', "a.mp3"),
        *("#EXTINF:-1,Jezebel", "..\\Sade - Jezebel.flac", "/music/50 Cent - In da Club.mp3"),
        *("file:///music/Bj%C3%B6rk/Homogenic/1-02%20J%C3%B3ga.m4a", "/home/someone/memo.wav", link_to("Waterloo")),
        "https://example.org/stream",
    ]
    music = upload("\n".join(lines))
    assert songs(music) == [
        ("Blood, Sweat & Tears", "Spinning Wheel"),
        ("Sade", "Jezebel"),
        ("50 Cent", "In da Club"),
        ("Björk", "Jóga"),
        (None, "memo"),
        (None, None),
    ]
    assert (music.title, music.rows[-1].spotify_id, len(music.skipped)) == ("Drive", id_of("Waterloo"), 1)
    assert "someone" not in repr(music)


@pytest.mark.parametrize(
    "text",
    [
        "ABBA - SOS.mp3",
        "D:\\ABBA\\Gold\\CD 2\\02-03 - SOS.flac",
        "/music/ABBA - Gold (1992)/103 SOS.flac",
        "/home/someone/Music/ABBA/Gold/SOS.mp3",
        "ABBA - Gold - 13 - SOS.mp3",
        "03-ABBA-SOS.mp3",
        "ABBA - SOS [a1-b2_c3d4e].opus",
        "#EXTM3U\n#EXTINF:200,03 - SOS.mp3\n/m/ABBA/Gold/03 - SOS.mp3",
        "#EXTM3U\n#EXTART:ABBA\n#EXTINF:200,SOS\na.mp3",
        "#EXTM3U\n#EXTART:Various Artists\n#EXTINF:200,ABBA - SOS\na.mp3",
        "#EXTVDJ:<time>21:00</time><artist>ABBA</artist><title>SOS</title>\nnetsearch://1",
        'PERFORMER "A DJ"\nFILE "a.wav" WAVE\n  TRACK 01 AUDIO\n    TITLE "SOS"\n    PERFORMER "ABBA"',
        '<?wpl version="1.0"?><smil><body><seq><media src="..\\ABBA\\Gold\\03 SOS.wma"/></seq></body></smil>',
        '<NML><COLLECTION><ENTRY TITLE="SOS" ARTIST="ABBA"><ALBUM TITLE="Gold"/></ENTRY></COLLECTION></NML>',
        "[playlist]\nFile1=a.mp3\nTitle1=ABBA - SOS\nNumberOfEntries=1",
        '<playlist xmlns="http://xspf.org/ns/0/"><trackList><track><creator>ABBA</creator><title>SOS</title></track>'
        "</trackList></playlist>",
        "<playlist><trackList><track><location>file:///ABBA%20-%20SOS.mp3</location></track></trackList></playlist>",
        '<?xml version="1.0" encoding="UTF-16"?><DJ_PLAYLISTS><COLLECTION><TRACK TrackID="1" Name="SOS" Artist="ABBA"/>'
        '</COLLECTION><PLAYLISTS><NODE Name="Set"><TRACK Key="1"/></NODE></PLAYLISTS></DJ_PLAYLISTS>',
    ],
)
def test_other_playlist_files(upload, songs, text):
    assert songs(upload(text)) == [("ABBA", "SOS")]


@pytest.mark.parametrize(
    ("text", "song"),
    [
        ("#EXTINF:200,Jezebel - Sade\n/m/Sade/Promise/05 Jezebel.m4a", ("Sade", "Jezebel")),
        ("/m/Sade/Promise/11 Jezebel - Remastered 2010.mp3", ("Sade", "Jezebel - Remastered 2010")),
        ("/home/someone/05 Jezebel.mp3", (None, "Jezebel")),
    ],
)
def test_folders_name_an_artist_whom_the_library_lacks(upload, songs, text, song):
    assert songs(upload(text)) == [song]


def test_an_apple_library_keeps_each_tracks_own_play_count(upload):
    def playlist(name, *ids, **flags):
        return {"Name": name, "Playlist Items": [{"Track ID": id_} for id_ in ids]} | flags

    tracks = {
        "1": {"Name": "SOS", "Artist": "ABBA", "Play Count": 7},
        "2": {"Name": "Maneater", "Artist": "Hall & Oates"},
        "3": {"Name": "News", "Podcast": True},
        "4": {"Name": "Jezebel", "Artist": "Sade"},
    }
    lists = [playlist("All", 1, 2, 3, 4, Master=True), playlist("Gym", 2, 1, 3), playlist("Car", 1)]
    music = upload(plistlib.dumps({"Tracks": tracks, "Playlists": lists}))
    assert plays(music) == [("Maneater", 1), ("SOS", 7), ("Jezebel", 1)]
    assert (music.playlists, [skipped.count for skipped in music.skipped]) == (("Gym", "Car", "Library"), [1])
    assert plays(music.only("Car")) == [("SOS", 7)]
