import logging
import time
from base64 import b64encode
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests

from app.services.spotify import Spotify
from app.services.spotify_login import authorize_url, exchange, refresh
from tests.standins import Song


@pytest.fixture
def settings(spotify, settings_for):
    return settings_for(spotify)


@pytest.fixture
def callback(nowhere):
    return f"{nowhere}spotify/callback"


@pytest.fixture
def consent(spotify, settings, callback):
    """Visits the login page as an account, and returns the query that comes back."""

    def visit(account="account-a"):
        spotify.log_in_as = account
        response = requests.get(authorize_url(settings, callback, "state-1"), allow_redirects=False, timeout=5)
        assert response.headers["Location"].startswith(callback)
        return dict(parse_qsl(urlsplit(response.headers["Location"]).query))

    return visit


@pytest.fixture
def token(settings, callback, consent):
    return exchange(settings, callback, consent()["code"])


def test_the_state_comes_back_whether_or_not_the_listener_agrees(consent):
    assert consent()["state"] == "state-1"
    assert consent(None) == {"error": "access_denied", "state": "state-1"}


def test_each_login_gets_its_own_account_and_no_file(settings, callback, consent, tmp_path, monkeypatch, error_of):
    monkeypatch.chdir(tmp_path)
    names = ["account-a", "account-b"]

    tokens = [exchange(settings, callback, consent(name)["code"]) for name in names]

    assert [Spotify(settings, token.access_token).account_name() for token in tokens] == names
    assert tokens[0].expires_at == pytest.approx(time.time() + 3600, abs=30)
    assert error_of(Spotify(settings).account_name).code == "spotify_login_needed"
    assert list(tmp_path.iterdir()) == []


def test_a_login_asks_for_every_permission_that_segue_uses(spotify, settings, callback, consent):
    songs = [Song("ABBA", "Waterloo")]
    spotify.add_account("account-a", liked=songs, top=songs)
    client = Spotify(settings, exchange(settings, callback, consent()["code"]).access_token)

    playlist_id = client.create_playlist("Mix")

    assert [playlist.id for playlist in client.own_playlists()] == [playlist_id]
    assert len(client.liked_songs().tracks) == len(client.top_tracks().tracks) == 1


def test_a_used_or_missing_code_is_refused(settings, callback, consent, error_of):
    code = consent()["code"]
    exchange(settings, callback, code)

    assert error_of(exchange, settings, callback, code).code == "spotify_login_failed"
    assert error_of(exchange, settings, callback, "").code == "spotify_login_failed"


@pytest.mark.parametrize("rotates", [False, True])
def test_a_refresh_keeps_the_refresh_token_unless_another_comes(spotify, settings, token, rotates):
    spotify.rotates_refresh_tokens = rotates
    spotify.expire_access_tokens()

    fresh = refresh(settings, token)

    assert (fresh.refresh_token != token.refresh_token) is rotates
    assert Spotify(settings, refresh(settings, fresh).access_token).account_name() == "account-a"


def test_a_lapsed_login_says_to_connect_again(spotify, settings, token, error_of):
    spotify.revoke_logins()

    assert error_of(refresh, settings, token).code == "spotify_login_expired"


@pytest.mark.parametrize(
    ("fault", "code"),
    [("timeout", "spotify_timeout"), ("server_error", "spotify_failed"), ("garbled", "spotify_garbled")],
)
def test_an_outage_is_not_taken_for_a_lapsed_login(spotify, settings_for, token, error_of, fault, code):
    spotify.fail(fault)
    settings = settings_for(spotify, service_timeout=0.3 if fault == "timeout" else 5)

    assert error_of(refresh, settings, token).code == code


def test_logging_in_needs_keys(spotify, settings_for, callback, error_of):
    settings = settings_for(spotify, spotify_client_id=None)

    assert error_of(authorize_url, settings, callback, "state-1").code == "spotify_no_keys"


def test_no_secret_reaches_the_log(spotify, settings, callback, consent, caplog):
    code = consent()["code"]
    caplog.set_level(logging.DEBUG)

    token = refresh(settings, exchange(settings, callback, code))
    Spotify(settings, token.access_token).account_name()
    Spotify(settings).artist_name(spotify.add_artist("ABBA"))

    keys = b64encode(f"{settings.spotify_client_id}:{settings.spotify_client_secret}".encode()).decode()
    for secret in (code, keys, settings.spotify_client_secret, token.access_token, token.refresh_token, "Bearer"):
        assert secret not in caplog.text + repr(token)
