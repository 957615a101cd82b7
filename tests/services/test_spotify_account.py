import pytest

from app.services.remote import PlaylistSummary
from app.services.spotify import MAX_TOP_TRACKS, Spotify
from tests.standins import Reply, Song

SONGS = [Song("Artist", f"Song {number}") for number in range(250)]
IDS = [song.id for song in SONGS]


@pytest.fixture
def client(spotify, settings_for):
    spotify.add_account("account-a", liked=SONGS, top=SONGS[::-1])
    return Spotify(settings_for(spotify), spotify.token_for("account-a"))


def test_liked_songs_and_top_tracks(client):
    assert [track.spotify_id for track in client.liked_songs().tracks] == IDS
    assert [track.spotify_id for track in client.top_tracks().tracks] == IDS[::-1][:MAX_TOP_TRACKS]


def test_an_account_with_no_music(spotify, settings_for, error_of):
    client = Spotify(settings_for(spotify), spotify.token_for("account-b"))

    assert client.own_playlists() == []
    assert error_of(client.liked_songs).code == "spotify_empty_playlist"
    assert error_of(client.top_tracks).code == "spotify_empty_playlist"


@pytest.mark.parametrize("entry_key", ["item", "track"])
def test_own_playlists_are_listed_past_the_first_page(spotify, client, entry_key):
    spotify.entry_key = entry_key
    ids = [spotify.add_playlist(f"Mix {size}", SONGS[:size], owner="account-a") for size in range(60)]
    spotify.add_playlist("Not mine", SONGS, owner="account-b")

    assert client.own_playlists() == [PlaylistSummary(ids[size], f"Mix {size}", size) for size in range(60)]


def test_an_account_without_a_display_name_goes_by_its_id(spotify, client):
    spotify.fail(Reply({"id": "account-id", "display_name": None}), "/me$")

    assert client.account_name() == "account-id"


def test_nothing_personal_is_asked_for_without_a_login(spotify, settings_for, error_of):
    client = Spotify(settings_for(spotify))

    for method in (client.account_name, client.own_playlists, client.liked_songs, client.top_tracks):
        assert error_of(method).code == "spotify_login_needed"
    assert error_of(client.create_playlist, "Mix").code == "spotify_login_needed"
    assert spotify.requests == []


def test_search_finds_the_song_itself_or_nothing(spotify, client):
    original = Song("Queen", "Under Pressure - Remastered 2011", guests=("David Bowie",))
    others = [Song("Cover Band", "Under Pressure"), Song("Queen", "Under Pressure - Live")]

    spotify.add_songs(others)
    assert client.find_id("Queen", "Under Pressure") is None

    spotify.add_songs([original])
    assert client.find_id("queen", "Under Pressure (feat. David Bowie)") == original.id
    assert client.find_id("David Bowie", "Under Pressure") == original.id


def test_a_list_is_saved_privately_and_in_order(spotify, client):
    playlist_id = client.create_playlist("Party")
    client.add_tracks(playlist_id, IDS)

    [saved] = spotify.saved
    assert (saved.title, saved.owner, saved.public, saved.track_ids) == ("Party", "account-a", False, IDS)
    assert client.playlist_size(playlist_id) == 250
    assert len(spotify.calls("POST .*/items")) == 3


@pytest.mark.parametrize("takes_effect", [False, True])
@pytest.mark.parametrize("fault", ["server_error", "disconnect", Reply(status=429, headers={"Retry-After": "0"})])
def test_a_failed_add_is_not_repeated_and_can_be_resumed(spotify, client, error_of, fault, takes_effect):
    playlist_id = client.create_playlist("Party")
    spotify.fail(fault, "POST .*/items", nth=2, takes_effect=takes_effect)

    error = error_of(client.add_tracks, playlist_id, IDS)

    assert "paste it into a playlist" in error.message
    assert len(spotify.calls("POST .*/items")) == 2
    client.add_tracks(playlist_id, IDS[client.playlist_size(playlist_id) :])
    assert spotify.saved[0].track_ids == IDS


def test_a_failed_create_is_not_repeated(spotify, client, error_of):
    spotify.fail("server_error", "POST .*/playlists", takes_effect=True)

    assert error_of(client.create_playlist, "Party").code == "spotify_failed"
    assert len(spotify.saved) == 1
