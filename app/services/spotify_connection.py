"""Single calls to Spotify's API: which token goes with them, and which may be tried twice."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from app.services import spotify_errors, spotipy_setup
from app.services.transport import Service, waited_out
from app.settings import Settings

if TYPE_CHECKING:
    import spotipy

    Call = Callable[[spotipy.Spotify], object]

T = TypeVar("T")


class Connection:
    """Makes calls with the listener's token if there is one, and otherwise with the app's."""

    def __init__(self, service: Service, settings: Settings, access_token: str | None) -> None:
        self._service = service
        self._settings = settings
        self._access_token = access_token
        self._client: spotipy.Spotify | None = None

    def require_login(self) -> None:
        if not self._access_token:
            raise spotify_errors.login_needed(self._service)

    def read(self, call: Call, shape: type[T], playlist_id: str | None = None) -> T:
        """The reply to `call`, which is tried again once after a brief rate limit or with a new app token."""
        return self._ask(call, shape, playlist_id, may_repeat=True)

    def write(self, call: Call, shape: type[T], playlist_id: str | None = None) -> T:
        """The reply to `call`, which is sent once only: a call that seems to have failed may have taken effect."""
        self.require_login()
        return self._ask(call, shape, playlist_id, may_repeat=False)

    def _ask(self, call: Call, shape: type[T], playlist_id: str | None, *, may_repeat: bool) -> T:
        from spotipy import SpotifyException

        client = self._connect()
        try:
            with self._service.reaching():
                reply = call(client)
        except SpotifyException as refusal:
            if may_repeat and self._recovered_from(refusal):
                return self._ask(call, shape, playlist_id, may_repeat=False)
            logged_in = bool(self._access_token)
            raise spotify_errors.explain(self._service, refusal, logged_in=logged_in, playlist_id=playlist_id) from None
        except AttributeError:  # spotipy reads an error's JSON without checking its shape
            raise self._service.garbled() from None
        return self._service.parse(reply, shape)

    def _recovered_from(self, refusal: spotipy.SpotifyException) -> bool:
        if refusal.http_status == 401 and not self._access_token:
            self._connect().set_auth(spotipy_setup.app_token(self._service, self._settings, renew=True))
            return True
        return not spotify_errors.is_quota(refusal) and waited_out(refusal.http_status, refusal.headers)

    def _connect(self) -> spotipy.Spotify:
        if self._client is None:
            token = self._access_token or spotipy_setup.app_token(self._service, self._settings, renew=False)
            self._client = spotipy_setup.api_client(self._settings, token)
        return self._client
