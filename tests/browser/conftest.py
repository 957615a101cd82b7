import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

# Follows the documented interface of Spotify's iFrame API. Each song "plays" for a moment.
IFRAME_API = """
window.played = [];
onSpotifyIframeApiReady({createController(element, {uri}, ready) {
  const listeners = {};
  const update = (position) => listeners.playback_update({data: {position, duration: 30000, isPaused: false}});
  ready({
    addListener: (name, listener) => (listeners[name] = listener),
    play() { played.push(uri); update(0); setTimeout(update, 100, 30000); setTimeout(update, 110, 30000); },
    destroy() {},
  });
  listeners.ready();
}});
"""

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("The site is not tested in a browser: Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def new_page(chromium):
    """Opens a page in a new browser profile. Requests to other hosts are answered here and noted in `page.outside`."""
    problems = []

    def open_page(url, **options):
        context = stack.enter_context(chromium.new_context(base_url=url, **options))
        page = context.new_page()
        page.outside = []

        def answer(route):
            page.outside.append(route.request.url)
            script = "iframe-api" in route.request.url
            route.fulfill(body=IFRAME_API if script else "", content_type="text/javascript" if script else "text/html")

        context.route(lambda address: not address.startswith("http://127.0.0.1:"), answer)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
        page.goto("/")
        return page

    with ExitStack() as stack:
        yield open_page
    assert problems == []
