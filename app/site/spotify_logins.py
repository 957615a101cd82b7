"""Each browser's Spotify login. Tokens never leave the server."""

import time

import msgspec
from sqlalchemy import delete, insert, select, update

from app.database import Store
from app.errors import SegueError
from app.services.spotify_login import Token, refresh
from app.settings import Settings
from app.site.tables import spotify_logins, spotify_saves, to_json

_MARGIN_SECONDS = 120


class SpotifyLogins:
    def __init__(self, site: Store, settings: Settings) -> None:
        self._site = site
        self._settings = settings

    def connect(self, browser: str, account: str, token: Token) -> None:
        with self._site.writing() as connection:
            its_own = spotify_logins.c.browser == browser
            if connection.scalar(select(spotify_logins.c.account).where(its_own)) != account:
                connection.execute(delete(spotify_saves).where(spotify_saves.c.browser == browser))
            connection.execute(delete(spotify_logins).where(its_own))
            connection.execute(insert(spotify_logins).values(browser=browser, account=account, token=to_json(token)))

    def disconnect(self, browser: str) -> None:
        with self._site.writing() as connection:
            for table in (spotify_logins, spotify_saves):
                connection.execute(delete(table).where(table.c.browser == browser))

    def account(self, browser: str) -> str | None:
        with self._site.reading() as connection:
            return connection.scalar(select(spotify_logins.c.account).where(spotify_logins.c.browser == browser))

    def access_token(self, browser: str) -> str | None:
        """A token that works, renewed if need be. A login that Spotify has ended is deleted."""
        its_own = spotify_logins.c.browser == browser
        with self._site.reading() as connection:
            stored = connection.scalar(select(spotify_logins.c.token).where(its_own))
        if stored is None:
            return None
        token = msgspec.json.decode(stored, type=Token)
        if token.expires_at < time.time() + _MARGIN_SECONDS:
            try:
                token = refresh(self._settings, token)
            except SegueError as error:
                if error.code == "spotify_login_expired":
                    self.disconnect(browser)
                raise
            with self._site.writing() as connection:
                connection.execute(update(spotify_logins).where(its_own).values(token=to_json(token)))
        return token.access_token
