from urllib.parse import urlsplit

import pytest
import requests

from tests import planted
from tests.standins import Song, SpotifyStandIn
from tests.web.visitor import Visitor


def remote(genre, count=4):
    return [Song(song.artist, song.title, song.id) for song in planted.hits_of(genre, count)]


@pytest.fixture
def spotify():
    with SpotifyStandIn() as spotify:
        spotify.add_account("account-a", liked=remote("jazz"), top=remote("techno"))
        yield spotify


@pytest.fixture
def app(make_app, spotify):
    return make_app(**spotify.settings)


def callback_for(page, spotify, account):
    spotify.log_in_as = account
    sent_back = requests.get(page.press("Connect Spotify").response.location, allow_redirects=False, timeout=5)
    return "{0.path}?{0.query}".format(urlsplit(sent_back.headers["Location"]))


def connected(app, spotify, account="account-a"):
    visitor = Visitor(app)
    return visitor.get(callback_for(visitor.get("/spotify"), spotify, account))


def logins(app):
    with app.extensions["segue"].store.reading() as connection:
        return connection.exec_driver_sql("SELECT token FROM spotify_logins").scalars().all()


def test_a_listener_continues_their_private_music(app, spotify):
    secret = spotify.add_playlist("Secret", remote("metal"), owner="account-a", public=False)
    page = connected(app, spotify)
    for label, genre in (("Liked Songs", "jazz"), ("Top tracks", "techno"), ("Secret", "metal")):
        assert [planted.genre_of(artist) for artist, _ in page.press(label).tracks] == [genre] * 5
    assert len(page.visitor.paste(f"spotify:playlist:{secret}").tracks) == 5


def test_two_browsers_never_get_each_others_account(make_app, each_database, spotify):
    app = make_app(**spotify.settings, database_url=each_database.database_url)
    secret = spotify.add_playlist("Secret", remote("metal"), owner="account-a", public=False)
    first, second = connected(app, spotify), connected(app, spotify, "account-b")
    assert "Connected as account-a" in first.visitor.get("/spotify").text
    assert ("Connected as account-b" in second.text, "Secret" in second.text) == (True, False)
    for other in (second.visitor, Visitor(app)):
        assert other.paste(f"spotify:playlist:{secret}").status >= 400
    with first.visitor.client.session_transaction(base_url=first.visitor.address) as cookie:
        assert set(cookie) <= {"browser", "csrf_token", "_permanent"}
    first.press("Disconnect")
    assert len(logins(app)) == 1
    assert "Connected as" not in first.visitor.get("/spotify").text


def test_a_login_counts_only_in_the_browser_that_began_it_and_only_once(app, spotify):
    visitor, other = Visitor(app), Visitor(app)
    callback = callback_for(visitor.get("/spotify"), spotify, "account-a")
    callback_for(other.get("/spotify"), spotify, "account-b")
    assert [other.get(callback).status, Visitor(app).get(callback).status, len(logins(app))] == [400, 400, 0]
    assert [visitor.get(callback).status, visitor.get(callback).status] == [200, 400]


def test_declined_and_refused_logins_keep_no_token(app, spotify):
    spotify.add_account("account-c", listed=False)
    assert "not connected" in connected(app, spotify, None).error
    assert connected(app, spotify, "account-c").status == 403
    assert logins(app) == []


def test_a_token_is_renewed_and_a_revoked_one_deleted(app, spotify):
    spotify.token_lifetime = 1
    page = connected(app, spotify)
    spotify.expire_access_tokens()
    spotify.token_lifetime = 60
    assert len(page.press("Liked Songs").tracks) == 5
    spotify.revoke_logins()
    assert page.press("Liked Songs").status >= 400
    assert logins(app) == []


@pytest.mark.parametrize("takes_effect", [False, True])
@pytest.mark.parametrize(("call", "nth"), [("POST .*me/playlists", 1), ("POST .*/items", 1), ("POST .*/items", 2)])
def test_a_failed_save_goes_on_without_duplicates(app, spotify, call, nth, takes_effect):
    result = connected(app, spotify).visitor.paste(title="jazz", count=120)
    spotify.fail("server_error", call, nth=nth, takes_effect=takes_effect)
    assert result.press("Save to Spotify").error
    for _ in range(2):
        assert "Saved to Spotify" in result.press("Save to Spotify").text
    (saved,) = spotify.saved
    assert (saved.title, saved.owner) == ("Segue: jazz", "account-a")
    assert saved.track_ids == [cover["data-id"] for cover in result.soup.select(".track [data-play]")]


def test_missing_ids_are_searched_for_when_saving_within_a_bound(app, spotify, monkeypatch):
    monkeypatch.setattr("app.site.spotify_saves.MAX_SEARCHES", 2)
    wishes = [Song("Some Band", title) for title in ("One", "Two", "Three")]
    spotify.add_songs(wishes)
    party = connected(app, spotify).visitor.get("/party").press("Start", name="Late").press("Update", length=4)
    page = party.follow("Add your own").press("Join", name="A", text=planted.SONGS[0].line)
    for song in wishes:
        page = page.press("Request", song=f"{song.artist} - {song.title}")
    assert "3 of 4 songs have no Spotify id" in page.text
    assert not spotify.calls("search")
    assert "1 of the songs could not be found" in page.press("Save to Spotify").text
    assert spotify.saved[0].track_ids[:2] == [song.id for song in wishes[:2]]


def test_an_address_that_spotify_would_refuse_is_explained(app):
    assert "127.0.0.1" in Visitor(app, "http://localhost:8000").get("/spotify").press("Connect Spotify").error
