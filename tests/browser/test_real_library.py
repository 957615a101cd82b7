"""The site in Chromium, on a library whose tracks have Spotify ids."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from app.settings import Settings
from tests import planted
from tests.browser.conftest import PHONE
from tests.server import serving
from tests.standins import Song, SpotifyStandIn

AXE = Path(os.environ.get("SEGUE_TEST_AXE", Path(sys.prefix) / "axe/node_modules/axe-core/axe.min.js"))

# Text wraps anywhere, so a squeezed column never overflows. It breaks its words instead.
BROKEN_WORDS = """
[...document.querySelectorAll("h1, h2, h3, .title")].flatMap((heading) => [...heading.childNodes])
  .filter((node) => node instanceof Text)
  .flatMap((node) => [...node.data.matchAll(/[a-z]+/gi)].filter((word) => {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))
"""


@pytest.fixture(scope="module")
def spotify():
    with SpotifyStandIn() as spotify:
        yield spotify


@pytest.fixture(scope="module")
def url(chromium, planted_home, spotify, tmp_path_factory):
    home = shutil.copytree(planted_home, tmp_path_factory.mktemp("browser") / "home")
    with serving(Settings(home=home, **spotify.settings)) as (url, _):
        yield url


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    page.wait_for_load_state()


def start_party(page):
    page.goto("/party")
    page.get_by_label("Party name").fill("Friday")
    press(page, "Start the party")
    return page.locator("#guest-link").input_value()


def join(page, link, name, genre):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Your songs").fill(planted.lines(planted.hits_of(genre, 3)))
    press(page, "Join the party")


def test_a_playlist_link_gives_five_picks_whose_players_load_on_click_one_at_a_time(new_page, url, spotify):
    songs = [Song(song.artist, song.title, song.id) for song in planted.hits_of("jazz", 8)]
    page = new_page(url)
    page.locator("#text").fill(f"https://open.spotify.com/playlist/{spotify.add_playlist('Late', songs)}")
    press(page, "Find the next songs")
    covers = page.locator(".track [data-play]")
    expect(covers).to_have_count(5)
    page.wait_for_load_state()
    assert page.outside == []
    for cover in (covers.first, covers.last):
        cover.focus()
        page.keyboard.press("Enter")
        expect(page.locator("iframe")).to_have_attribute(
            "src", f"https://open.spotify.com/embed/track/{cover.get_attribute('data-id')}"
        )
    press(page, "Close the player")
    expect(page.locator("iframe")).to_have_count(0)


def test_it_works_without_javascript(new_page, url):
    page = new_page(url, java_script_enabled=False)
    press(page, "metal")
    press(page, "More picks")
    expect(page.locator(".track")).to_have_count(10)
    assert page.locator("[data-play]").first.get_attribute("href").startswith("https://open.spotify.com/track/metal")


def test_connecting_spotify_comes_back_to_the_list_and_saves_it(new_page, url, spotify):
    page = new_page(url)
    press(page, "techno")
    press(page, "Connect Spotify to save it")
    press(page, "Save to Spotify")
    expect(page.get_by_role("status")).to_contain_text("Saved to Spotify")
    assert len(spotify.saved[0].track_ids) == 5


def test_a_group_is_put_together_without_leaving_the_page(new_page, url):
    page = new_page(url)
    page.goto("/group")
    page.get_by_label("Find library listeners").fill("fan-rainy-2")
    press(page, "fan-rainy-2")
    expect(page.get_by_role("button", name="fan-rainy-2", pressed=True)).to_be_visible()
    press(page, "Add another member")
    third = page.locator(".member").nth(2)
    third.get_by_label("Name").fill("Third")
    third.get_by_label("Search for a song").fill("amber copper techno")
    third.get_by_role("option").first.click()
    press(page, "Make the playlist")
    expect(page.locator("h1")).to_have_text("For fan-rainy-2 and Third")


def test_a_guest_joins_by_phone_and_the_screen_follows_and_plays_through(new_page, url):
    host, guest = new_page(url), new_page(url, **PHONE)
    link = start_party(host)
    host.get_by_label("Length").fill("3")
    press(host, "Update the playlist")
    host.get_by_role("link", name="Now-playing screen").click()
    assert host.locator(".qr").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    guest.goto(link)
    guest.get_by_label("Your name").fill("Guest A")
    guest.get_by_label("Search for a song").fill("ambr brigde jazz")
    expect(guest.locator(".suggestions li").first).to_contain_text("Jazz Song")
    guest.keyboard.press("Enter")
    guest.get_by_role("button", name="Join the party").tap()
    expect(host.locator("#party-people")).to_contain_text("Guest A")

    planned = [f"spotify:track:{cover.get_attribute('data-id')}" for cover in host.locator("[data-play]").all()]
    assert (len(planned), host.outside) == (3, [])
    host.locator("#advance").click()
    expect(host.locator("#party-now")).to_have_attribute("data-played", "3")
    host.wait_for_function("() => played.length == 3")
    assert host.evaluate("played") == planned
    expect(guest.get_by_role("heading", name="Played")).to_be_visible()
    press(host, "Keep it going")
    host.wait_for_function("() => played.length > 3")


def test_steering_keeps_the_player_the_place_and_the_focus(new_page, url):
    page = new_page(url, **PHONE)
    press(page, "jazz")
    page.locator("[data-play]").first.click()
    player = page.locator("iframe").element_handle()
    press(page, "More picks")
    expect(page.locator(".track")).to_have_count(10)
    before, last = page.locator(".title").all_inner_texts(), page.get_by_label("Options for").last
    last.press("Enter")
    page.get_by_role("button", name="Hide this song").press("Enter")
    expect(page.locator("#toast")).to_contain_text(f"“{before[-1]}” is hidden")
    expect(last).to_be_focused()
    expect(last).to_be_in_viewport()

    page.get_by_label("Lowest tempo").fill("150")
    page.get_by_label("Highest tempo").fill("100")
    press(page, "Update the picks")
    expect(page.locator("#toast")).to_contain_text("lowest tempo is above the highest")
    assert player.evaluate("frame => frame.isConnected")
    page.go_back()
    expect(page.locator(".title")).to_have_text(before)


def test_a_guests_page_follows_the_lock_and_loses_nothing_typed(new_page, url):
    host, guest = new_page(url), new_page(url, **PHONE)
    link = start_party(host)
    press(host, "Lock the party")
    guest.goto(link)
    press(host, "Unlock the party")
    guest.get_by_label("Search for a song").fill(planted.hits_of("jazz", 1)[0].artist)
    guest.get_by_label("Your name").fill("Guest A")
    press(guest, "Join the party")

    guest.get_by_label("Add more").fill("Half a na")
    veto = guest.get_by_label("Veto").nth(12)
    veto.tap()
    expect(guest.locator("#toast")).to_contain_text("is out")
    expect(veto).to_be_in_viewport()
    expect(guest.get_by_label("Add more")).to_have_value("Half a na")


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"]
)
def test_every_page_fits_the_screen_and_axe_finds_no_serious_fault(new_page, url, options):
    if not AXE.exists():
        pytest.skip(f"Accessibility is not tested: run `npm install --prefix {sys.prefix}/axe axe-core`")
    page, faults = new_page(url, **options), []

    def check(*paths):
        for path in paths or [None]:
            page.goto(path) if path else page.wait_for_load_state()
            page.evaluate(AXE.read_text())
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            faults.extend(
                (page.url, f["id"], f["nodes"][0]["html"]) for f in found if f["impact"] in ("serious", "critical")
            )
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
            faults.extend((page.url, "broken word", word) for word in page.evaluate(BROKEN_WORDS))
            assert (
                page.evaluate("new Set([...document.querySelectorAll('.top nav a')].map(a => a.offsetTop)).size") == 1
            )

    check("/songs", "/statistics", "/spotify", "/nothing", "/profile", "/group")
    press(page, "Try an example group")
    check()
    check("/")
    press(page, "jazz")
    page.wait_for_url("**/r/*")
    check(page.url, f"{page.url}/report", f"{page.url}/report/0", page.locator(".title").first.get_attribute("href"))
    link = start_party(page)
    check(link)
    join(page, link, "Guest A", "jazz")
    check(link, f"{link}/host", f"{link}/screen", "/party", "/mine")
    assert faults == []
