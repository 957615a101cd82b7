import subprocess
import sys

import pytest

from app.services.remote import RemotePlaylist, RemoteTrack
from app.services.spotify import MAX_TRACKS, Spotify
from tests.standins import EPISODE, Reply, Song

WATERLOO = Song("ABBA", "Waterloo", isrc="SEAYD7401010")


def numbered(count):
    return [Song("Artist", f"Song {number}") for number in range(count)]


@pytest.fixture
def client(spotify, settings_for):
    return Spotify(settings_for(spotify))


@pytest.mark.parametrize("entry_key", ["item", "track"])
def test_every_entry_is_accounted_for(spotify, client, entry_key):
    spotify.entry_key = entry_key
    duet = Song("Queen", "Under Pressure", guests=("David Bowie",))
    playlist_id = spotify.add_playlist("Mix", [WATERLOO, None, EPISODE, Song("", "voice memo", local=True), duet, None])

    assert client.playlist(playlist_id) == RemotePlaylist(
        "Mix",
        (
            RemoteTrack("ABBA", "Waterloo", WATERLOO.id, "SEAYD7401010"),
            RemoteTrack("", "voice memo", None),
            RemoteTrack("Queen", "Under Pressure", duet.id),
        ),
        skipped=1,
        unavailable=2,
    )


@pytest.mark.parametrize(("size", "pages"), [(50, 1), (51, 2), (10_000, 200)])
def test_a_playlist_is_read_in_order_to_its_last_page(spotify, client, size, pages):
    songs = numbered(size)

    playlist = client.playlist(spotify.add_playlist("Long", songs))

    assert [track.spotify_id for track in playlist.tracks] == [song.id for song in songs]
    assert len(spotify.calls("/items")) == pages


def test_a_playlist_past_the_limit_is_refused_after_one_page(spotify, client, error_of):
    error = error_of(client.playlist, spotify.add_playlist("Endless", [WATERLOO] * (MAX_TRACKS + 1)))

    assert error.code == "spotify_playlist_too_long"
    assert "20,000" in error.message
    assert len(spotify.calls("/items")) == 1


def test_a_next_link_to_another_host_is_not_followed(spotify, deezer, client):
    playlist_id = spotify.add_playlist("Mix", numbered(3))
    page = {"items": [None], "total": 3, "limit": 1, "next": f"{deezer.url}/search"}
    spotify.fail(Reply(page), "/items", nth=1)

    assert client.playlist(playlist_id).tracks[0].title == "Song 1"
    assert deezer.requests == []


@pytest.mark.parametrize("fault", ["server_error", "garbled", "quota", "disconnect"])
def test_the_tracks_survive_a_failure_to_get_the_title(spotify, client, fault):
    playlist_id = spotify.add_playlist("Mix", [WATERLOO])
    spotify.fail(fault, f"/playlists/{playlist_id}$")

    playlist = client.playlist(playlist_id)

    assert (playlist.title, len(playlist.tracks)) == ("", 1)


def test_a_lost_page_is_an_error_and_stops_the_reading(spotify, client, error_of):
    spotify.fail("quota", "/items", nth=2)

    assert error_of(client.playlist, spotify.add_playlist("Long", numbered(10_000))).code == "spotify_quota"
    assert len(spotify.calls("/items")) < 200


def test_a_brief_rate_limit_is_waited_out_once(spotify, client, error_of):
    playlist_id = spotify.add_playlist("Mix", [WATERLOO])
    brief = Reply(status=429, headers={"Retry-After": "0"})

    spotify.fail(brief, "/items", nth=1)
    assert len(client.playlist(playlist_id).tracks) == 1

    spotify.fail(brief, "/items")
    assert error_of(client.playlist, playlist_id).code == "spotify_rate_limited"
    assert len(spotify.calls("/items")) == 4


def test_an_album_is_read_past_its_first_page(spotify, client):
    album = client.album(spotify.add_album("Box set", numbered(120)))

    assert album.title == "Box set"
    assert [track.title for track in album.tracks] == [f"Song {number}" for number in range(120)]


def test_an_artist_link_gives_a_name(spotify, client):
    assert client.artist_name(spotify.add_artist("Sigur Rós")) == "Sigur Rós"


def test_the_app_token_is_shared_between_requests_and_never_written_down(spotify, settings_for, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    artist_id = spotify.add_artist("ABBA")

    for _ in range(3):
        Spotify(settings_for(spotify)).artist_name(artist_id)

    assert len(spotify.calls("/api/token")) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_dead_app_token_is_replaced(spotify, client):
    artist_id = spotify.add_artist("ABBA")
    client.artist_name(artist_id)
    spotify.expire_access_tokens()

    assert client.artist_name(artist_id) == "ABBA"


def test_service_addresses_need_no_final_slash(spotify, settings_for):
    settings = settings_for(spotify, spotify_api_url=f"{spotify.url}/v1", spotify_accounts_url=spotify.url)

    assert Spotify(settings).artist_name(spotify.add_artist("ABBA")) == "ABBA"


def test_spotipy_is_not_imported_until_it_is_needed(pytestconfig):
    program = (
        "import sys, app.services.spotify as s, app.services.spotify_login, app.settings;"
        "s.Spotify(app.settings.Settings()); sys.exit('spotipy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=pytestconfig.rootpath, check=True)
