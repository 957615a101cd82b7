"""What every view can reach."""

from flask import current_app, g, session

from app.database import Store
from app.engine import Engine, Engines
from app.settings import Settings
from app.site.parties import Parties
from app.site.profiles import Profiles
from app.site.results import Results
from app.site.spotify_logins import SpotifyLogins
from app.site.tables import new_key


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engines = Engines(settings)
        self.store = Store(settings, "site")
        self.store.engine.dispose()  # a connection must not be inherited by gunicorn's workers
        self.results = Results(self.store)
        self.profiles = Profiles(self.store)
        self.parties = Parties(self.store)
        self.logins = SpotifyLogins(self.store, settings)


def site() -> Site:
    return current_app.extensions["segue"]


def engine() -> Engine:
    """The same one for the whole of a request."""
    if "engine" not in g:
        g.engine = site().engines.current()
    return g.engine


def browser() -> str:
    """The random id by which this browser owns its results, parties and Spotify login."""
    if "browser" not in session:
        session["browser"] = new_key()
        session.permanent = True
    return session["browser"]
