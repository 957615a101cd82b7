import pytest

from app.services.short_links import MAX_REDIRECTS, expand
from tests.standins import Reply, ShortLinkStandIn

SHORT = "https://spotify.link/Example1"
PLAYLIST = "https://open.spotify.com/playlist/0SeguePlaylist10000000?si=01234567"


@pytest.fixture(autouse=True)
def links():
    with ShortLinkStandIn() as stand_in:
        yield stand_in


@pytest.mark.parametrize(
    "host", ["spotify.link", "spotify.app.link", "link.tospotify.com", "spoti.fi", "open.spotify.com/s"]
)
@pytest.mark.parametrize("scheme", ["https://", "http://", ""])
def test_every_kind_of_short_link_is_expanded(links, settings_for, host, scheme):
    links.redirect(f"https://{host}/Example1", PLAYLIST)

    assert expand(settings_for(), f" {scheme}{host}/Example1\n") == PLAYLIST


def test_each_stop_but_the_last_is_requested(links, settings_for):
    links.redirect(SHORT, "https://spotify.app.link/Example1", "https://open.spotify.com/s/Example1", "/album/Example2")

    assert expand(settings_for(), SHORT) == "https://open.spotify.com/album/Example2"
    assert [request.path for request in links.requests] == [
        "/spotify.link/Example1",
        "/spotify.app.link/Example1",
        "/open.spotify.com/s/Example1",
    ]


@pytest.mark.parametrize(
    "elsewhere",
    [
        "https://example.org/open.spotify.com/playlist/Example1",
        "https://open.spotify.com.example.org/playlist/Example1",
        "https://open.spotify.com@example.org/playlist/Example1",
        "https://example.org\\@spotify.link/Example1",
        "https://spotify.link.example.net/Example1",
        "https://spotify.link:8443/Example1",
        "ftp://spotify.link/Example1",
        "{stand_in}/Example1",
    ],
)
def test_no_other_host_is_requested(links, settings_for, error_of, elsewhere):
    elsewhere = elsewhere.format(stand_in=links.url)
    links.redirect(SHORT, elsewhere)

    assert error_of(expand, settings_for(), elsewhere).code == "short_link_not_spotify"
    assert error_of(expand, settings_for(), SHORT).code == "short_link_not_spotify"
    assert len(links.requests) == 1


def test_a_loop_is_given_up(links, settings_for, error_of):
    links.redirect(SHORT, SHORT)

    assert error_of(expand, settings_for(), SHORT).code == "short_link_dead_end"
    assert len(links.requests) == MAX_REDIRECTS


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (Reply(status=404), "short_link_dead_end"),
        (Reply(status=302, headers={"Location": "https://[broken"}), "short_link_dead_end"),
        ("garbled", "short_link_dead_end"),
        ("timeout", "short_link_timeout"),
        ("disconnect", "short_link_unreachable"),
        ("server_error", "short_link_failed"),
    ],
)
def test_a_link_that_cannot_be_followed_says_what_to_paste(links, settings_for, error_of, fault, code):
    links.fail(fault)

    error = error_of(expand, settings_for(service_timeout=0.3 if fault == "timeout" else 5), SHORT)

    assert error.code == code
    assert "open.spotify.com" in error.message
