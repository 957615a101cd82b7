"""Finding where one of Spotify's short links leads."""

from urllib.parse import SplitResult, urljoin, urlsplit

import requests

from app.errors import SegueError
from app.services.transport import Service
from app.settings import Settings

MAX_REDIRECTS = 5
_PLAYER = "open.spotify.com"
_HOSTS = frozenset({_PLAYER, "spotify.link", "spotify.app.link", "link.tospotify.com", "spoti.fi"})
_SHORT_LINK = Service(
    "short_link",
    "Spotify's link service",
    "You can open the link in a browser and paste the open.spotify.com address that it leads to.",
)


def expand(settings: Settings, url: str) -> str:
    """The open.spotify.com address that `url` leads to. Neither that nor any host but Spotify's is requested."""
    try:
        link = _on_spotify(url.strip() if "://" in url else f"https://{url.strip()}")
        for _ in range(MAX_REDIRECTS):
            if _is_expanded(link):
                break
            link = _on_spotify(_next_stop(settings, link.geturl()))
    except ValueError:  # an address that cannot be parsed
        raise _dead_end() from None
    if not _is_expanded(link):
        raise _dead_end()
    return link.geturl()


def _on_spotify(url: str) -> SplitResult:
    link = urlsplit(url)
    # Comparing the whole authority leaves no room for a port or a user name, which parsers disagree about.
    host = link.netloc.lower()
    if link.scheme not in ("http", "https") or host not in _HOSTS:
        message = "That link leads away from Spotify, so Segue did not follow it. Paste a Spotify link instead."
        raise SegueError("short_link_not_spotify", message)
    return link._replace(scheme="https", netloc=host, fragment="")


def _is_expanded(link: SplitResult) -> bool:
    return link.netloc == _PLAYER and not link.path.startswith("/s/")


def _next_stop(settings: Settings, url: str) -> str:
    with (
        _SHORT_LINK.reaching(),
        requests.get(url, allow_redirects=False, stream=True, timeout=settings.service_timeout) as response,
    ):
        if response.is_redirect:
            return urljoin(url, response.headers["Location"])
        if response.status_code == 429 or response.status_code >= 500:
            raise _SHORT_LINK.failed(response.status_code, response.headers)
    raise _dead_end()


def _dead_end() -> SegueError:
    return _SHORT_LINK.error("dead_end", "Segue could not find where that short link leads.", 404)
