"""spotipy's objects, built without its unsafe defaults.

Left alone, spotipy shares one token file between listeners, sleeps through a day-long rate limit, repeats a POST that
may have worked, waits for ever for a token and logs secrets. It is imported late because most requests never need it.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import requests

from app.errors import SegueError
from app.services import spotify_errors
from app.services.transport import Service, join
from app.settings import Settings

if TYPE_CHECKING:
    import spotipy

_SCOPES = "playlist-read-private playlist-read-collaborative playlist-modify-private user-library-read user-top-read"

# Its debug lines hold keys and tokens, and its error lines repeat what Segue reports.
logging.getLogger("spotipy").setLevel(logging.CRITICAL)


def api_client(settings: Settings, token: str) -> spotipy.Spotify:
    import spotipy

    # Given a session, spotipy neither retries nor sleeps.
    client = spotipy.Spotify(token, requests_session=requests.Session(), requests_timeout=settings.service_timeout)
    client.prefix = join(settings.spotify_api_url)
    return client


def app_token(service: Service, settings: Settings, *, renew: bool) -> str:
    """The token that stands for Segue itself, kept in this process's memory until it expires."""
    _require_keys(service, settings)
    manager = _app_credentials(
        settings.spotify_accounts_url,
        settings.spotify_client_id,
        settings.spotify_client_secret,
        settings.service_timeout,
    )
    with asking_for_token(service, if_refused=spotify_errors.bad_keys(service)):
        token = manager.get_access_token(as_dict=False, check_cache=not renew)
    return service.parse(token, str)


def login_manager(settings: Settings, redirect_uri: str) -> spotipy.SpotifyOAuth:
    """A manager for one step of one listener's login."""
    import spotipy

    _require_keys(spotify_errors.CONNECTING, settings)
    manager = spotipy.SpotifyOAuth(
        settings.spotify_client_id,
        settings.spotify_client_secret,
        redirect_uri,
        scope=_SCOPES,
        show_dialog=True,  # lets someone at a shared computer see whose account is about to be connected
        requests_timeout=settings.service_timeout,
        cache_handler=spotipy.MemoryCacheHandler(),
    )
    manager.OAUTH_AUTHORIZE_URL = join(settings.spotify_accounts_url, "authorize")
    manager.OAUTH_TOKEN_URL = join(settings.spotify_accounts_url, "api/token")
    return manager


@contextmanager
def asking_for_token(service: Service, if_refused: SegueError) -> Iterator[None]:
    """Turns a failed token call into an error. `if_refused` is the one for a code or token that Spotify rejects."""
    from spotipy import SpotifyOauthError

    try:
        with service.reaching():
            yield
    except SpotifyOauthError as refusal:
        if refusal.error == "invalid_grant":
            raise if_refused from None
        # spotipy drops the status, but raises while handling the HTTPError that holds it.
        cause = refusal.__context__
        response = cause.response if isinstance(cause, requests.HTTPError) else None
        if response is None or response.status_code in (400, 401):
            raise spotify_errors.bad_keys(service) from None
        raise service.failed(response.status_code, response.headers) from None
    except UnicodeEncodeError:  # keys pasted with a curly quote, say
        raise spotify_errors.bad_keys(service) from None
    except (AttributeError, KeyError, TypeError):  # spotipy reads replies without checking their shape
        raise service.garbled() from None


def _require_keys(service: Service, settings: Settings) -> None:
    if not settings.has_spotify_keys:
        raise spotify_errors.no_keys(service)


@lru_cache(maxsize=8)
def _app_credentials(
    accounts_url: str, client_id: str, client_secret: str, timeout: float
) -> spotipy.SpotifyClientCredentials:
    import spotipy

    manager = spotipy.SpotifyClientCredentials(
        client_id,
        client_secret,
        requests_session=False,  # this outlives the request, and a pooled connection must not cross a fork
        requests_timeout=timeout,
        cache_handler=spotipy.MemoryCacheHandler(),
    )
    manager.OAUTH_TOKEN_URL = join(accounts_url, "api/token")
    return manager
