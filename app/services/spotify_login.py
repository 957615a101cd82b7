"""Connecting a listener's Spotify account. The caller stores the tokens and checks `state`."""

from dataclasses import dataclass, field

from msgspec import Struct

from app.services.spotify_errors import CONNECTING, login_expired
from app.services.spotipy_setup import asking_for_token, login_manager
from app.settings import Settings


@dataclass(frozen=True)
class Token:
    access_token: str = field(repr=False)
    refresh_token: str = field(repr=False)
    expires_at: int  # Unix time at which `access_token` stops working


class _Renewal(Struct):
    access_token: str
    expires_at: int
    refresh_token: str | None


def authorize_url(settings: Settings, redirect_uri: str, state: str) -> str:
    """Where to send the browser. Spotify sends it back to `redirect_uri` with `state`, and `code` or `error`."""
    return login_manager(settings, redirect_uri).get_authorize_url(state)


def exchange(settings: Settings, redirect_uri: str, code: str) -> Token:
    """The token for a `code`, which works once. `redirect_uri` must be the one given to `authorize_url`."""
    manager = login_manager(settings, redirect_uri)
    refused = CONNECTING.error("login_failed", "Spotify did not accept that login. Connect your account again.", 400)
    if not code:  # spotipy would start a login of its own, on the server's terminal
        raise refused
    with asking_for_token(CONNECTING, if_refused=refused):
        manager.get_access_token(code, as_dict=False, check_cache=False)
    return CONNECTING.parse(manager.cache_handler.get_cached_token(), Token)


def refresh(settings: Settings, token: Token) -> Token:
    """A fresh token. The error `spotify_login_expired` means that the old one is dead and can be deleted."""
    manager = login_manager(settings, redirect_uri="unused")  # spotipy demands one, but a refresh does not send it
    with asking_for_token(CONNECTING, if_refused=login_expired(CONNECTING)):
        reply = manager.refresh_access_token(token.refresh_token)
    renewal = CONNECTING.parse(reply, _Renewal)
    return Token(renewal.access_token, renewal.refresh_token or token.refresh_token, renewal.expires_at)
