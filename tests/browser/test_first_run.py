"""A first run with plain gunicorn, no keys and nothing imported."""

import pytest
import requests
from playwright.sync_api import expect

from app.settings import Settings
from tests.browser.test_real_library import press, start_party
from tests.server import serving
from tests.standins import DeezerStandIn, ReccoBeatsStandIn, Song

COPIED = [
    Song("ABBA", "Dancing Queen"),
    Song("Bee Gees", "Stayin' Alive - Remastered"),
    Song("Donna Summer", "A Rare B-Side"),
]


@pytest.fixture(scope="module")
def deezer():
    with DeezerStandIn() as deezer:
        yield deezer


@pytest.fixture(scope="module")
def url(deezer, tmp_path_factory):
    with ReccoBeatsStandIn() as reccobeats:
        reccobeats.add_songs(COPIED)
        settings = Settings(home=tmp_path_factory.mktemp("first") / "home", **reccobeats.settings, **deezer.settings)
        with serving(settings, plain_gunicorn=True) as (url, _):
            yield url


def test_every_page_is_filled_and_says_what_the_starter_library_is(url):
    pages = {path: requests.get(url + path, timeout=60).text for path in ("/", "/group", "/songs", "/statistics")}
    assert all("model-written" in page and "segue fetch listenbrainz" in page for page in pages.values())
    assert "These scores come from simulated playlists" in pages["/statistics"]
    assert "Try an example group" in pages["/group"]
    reply = requests.post(f"{url}/api/v1/recommendations", json={"title": "rainy sunday"}, timeout=60).json()
    assert (reply["model"], [track["uri"] for track in reply["tracks"]]) == ("best", [None] * 5)


def test_copied_links_are_named_on_request_and_picks_play_from_deezer(new_page, url, deezer):
    page = new_page(url)
    page.locator("#text").fill("\n".join(f"https://open.spotify.com/track/{song.id}" for song in COPIED))
    press(page, "Find the next songs")
    press(page, "Look them up at ReccoBeats")
    expect(page.locator(".lead")).to_contain_text("Recognised 2 of your 3 tracks, and the artists of 1 more")
    first, *_, last = covers = page.locator("[data-play]").all()
    assert (len(covers), deezer.requests) == (5, [])

    deezer.add_song(first.get_attribute("data-artist"), first.get_attribute("data-title"))
    first.click()
    page.wait_for_function("() => document.querySelector('audio')?.currentTime > 0")
    last.click()
    expect(page.get_by_role("link", name="Search for it on Spotify")).to_be_visible()
    expect(page.locator("audio")).to_have_count(0)
    assert page.outside == []


def test_a_party_moves_on_when_a_preview_ends(new_page, url, deezer):
    page = new_page(url)
    link = start_party(page)
    page.goto(link)
    page.get_by_label("Your name").fill("Guest A")
    page.get_by_label("Your songs").fill("Metallica")
    press(page, "Join the party")
    page.goto(f"{link}/screen")
    for cover in page.locator("[data-play]").all():
        deezer.add_song(cover.get_attribute("data-artist"), cover.get_attribute("data-title"))
    page.locator("#advance").click()
    page.wait_for_function("() => document.querySelector('audio')?.currentTime > 0")
    page.locator("audio").evaluate("audio => audio.playbackRate = 16")
    expect(page.locator("#party-now")).to_have_attribute("data-played", "2")
