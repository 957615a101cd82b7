import time

import pytest

from app.services.spotify import Spotify
from tests.standins import EPISODE, Reply, Song, made_up_id

SONGS = [Song("ABBA", "Waterloo")]
NEXT_STEP = "select them all, copy, and paste them here"


@pytest.fixture
def client(spotify, settings_for):
    return Spotify(settings_for(spotify))


@pytest.fixture
def playlist_id(spotify):
    return spotify.add_playlist("Mix", SONGS)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"spotify_client_id": None}, "spotify_no_keys"),
        ({"spotify_client_secret": None}, "spotify_no_keys"),
        ({"spotify_client_secret": "wrong"}, "spotify_bad_keys"),
        ({"spotify_client_secret": "“quoted”"}, "spotify_bad_keys"),
    ],
)
def test_missing_or_wrong_keys(spotify, settings_for, playlist_id, error_of, changes, code):
    error = error_of(Spotify(settings_for(spotify, **changes)).playlist, playlist_id)

    assert error.code == code
    assert "SPOTIPY_CLIENT_ID" in error.message
    assert NEXT_STEP in error.message
    assert spotify.calls("/v1/") == []


@pytest.mark.parametrize("where", ["/api/token", "/items"])
@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("timeout", "spotify_timeout"),
        ("stall", "spotify_timeout"),
        ("disconnect", "spotify_unreachable"),
        ("garbled", "spotify_garbled"),
        ("wrong_shape", "spotify_garbled"),
        (Reply({}), "spotify_garbled"),
        (Reply(["unexpected"], 500), "spotify_garbled"),
        ("server_error", "spotify_failed"),
        ("rate_limit", "spotify_rate_limited"),
    ],
)
def test_a_failing_service_is_reported_at_once(spotify, settings_for, playlist_id, error_of, where, fault, code):
    client = Spotify(settings_for(spotify, service_timeout=0.3 if code == "spotify_timeout" else 5))
    spotify.fail(fault, where)
    start = time.monotonic()

    error = error_of(client.playlist, playlist_id)

    assert (error.code, error.status) == (code, 503)
    assert NEXT_STEP in error.message
    assert time.monotonic() - start < 4
    assert len(spotify.calls(where)) <= 1


@pytest.mark.parametrize("address", ["spotify_api_url", "spotify_accounts_url"])
def test_an_unreachable_service(spotify, settings_for, nowhere, playlist_id, error_of, address):
    client = Spotify(settings_for(spotify, **{address: nowhere}))

    assert error_of(client.playlist, playlist_id).code == "spotify_unreachable"


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        ("quota", "in 23 hours"),
        (Reply(status=429, headers={"Retry-After": "1800"}), "in 30 minutes"),
        (Reply({"error": {"reason": "QUOTA_EXCEEDED"}}, 429), "later"),
    ],
)
def test_a_spent_quota_says_how_long_to_wait(spotify, client, playlist_id, error_of, fault, wait):
    spotify.fail(fault, "/v1/")

    error = error_of(client.playlist, playlist_id)

    assert error.code == "spotify_quota"
    assert f"Try again {wait}." in error.message
    assert len(spotify.calls("/v1/")) == 1


@pytest.mark.parametrize("refuses_app_token", [False, True])
def test_spotifys_own_playlist_offers_no_login(spotify, client, error_of, refuses_app_token):
    spotify.refuses_app_token = refuses_app_token

    error = error_of(client.playlist, "37i9dQZF1DXcBWIGoYBM5M")

    assert error.code == "spotify_owned_playlist"
    assert NEXT_STEP in error.message


def test_a_private_playlist_opens_only_for_its_owner(spotify, settings_for, client, error_of):
    playlist_id = spotify.add_playlist("Mine", SONGS, owner="account-a", public=False)
    owner, other = (Spotify(settings_for(spotify), spotify.token_for(name)) for name in ("account-a", "account-b"))

    assert owner.playlist(playlist_id).title == "Mine"
    assert error_of(other.playlist, playlist_id).code == "spotify_private_playlist"
    assert error_of(client.playlist, playlist_id).code == "spotify_private_playlist"


def test_a_forbidden_playlist_is_not_blamed_on_the_account(spotify, settings_for, playlist_id, error_of):
    spotify.fail(Reply({"error": {"status": 403, "message": "Forbidden"}}, 403), "/items")
    client = Spotify(settings_for(spotify), spotify.token_for("account-a"))

    assert error_of(client.playlist, playlist_id).code == "spotify_private_playlist"


def test_links_to_nothing(client, error_of):
    assert error_of(client.playlist, made_up_id("gone")).code == "spotify_private_playlist"
    assert error_of(client.album, made_up_id("gone")).code == "spotify_not_found"
    assert error_of(client.artist_name, made_up_id("gone")).code == "spotify_not_found"


@pytest.mark.parametrize("entries", [[], [EPISODE, None]])
def test_a_playlist_with_no_songs(spotify, client, error_of, entries):
    assert error_of(client.playlist, spotify.add_playlist("Empty", entries)).code == "spotify_empty_playlist"


def test_a_refused_app_token_offers_a_login_which_works(spotify, settings_for, client, playlist_id, error_of):
    spotify.refuses_app_token = True

    error = error_of(client.playlist, playlist_id)

    assert error.code == "spotify_login_needed"
    assert "Connect your Spotify account" in error.message
    assert Spotify(settings_for(spotify), spotify.token_for("account-a")).playlist(playlist_id).title == "Mix"


def test_an_account_outside_the_five(spotify, settings_for, playlist_id, error_of):
    spotify.add_account("account-f", listed=False)
    client = Spotify(settings_for(spotify), spotify.token_for("account-f"))

    assert error_of(client.account_name).code == "spotify_user_not_listed"
    assert error_of(client.playlist, playlist_id).code == "spotify_user_not_listed"


def test_an_app_whose_owner_has_no_premium(spotify, client, playlist_id, error_of):
    spotify.fail(Reply(b"Active premium subscription required for the owner of the app.", 403), "/v1/")

    assert error_of(client.playlist, playlist_id).code == "spotify_premium_needed"


def test_an_expired_listener_token_is_not_swapped_for_the_apps(spotify, settings_for, playlist_id, error_of):
    client = Spotify(settings_for(spotify), spotify.token_for("account-a"))
    spotify.expire_access_tokens()

    assert error_of(client.playlist, playlist_id).code == "spotify_login_expired"
    assert spotify.calls("/api/token") == []
