import socket

import pytest

from app.errors import SegueError
from app.settings import Settings
from tests.standins import DeezerStandIn, ReccoBeatsStandIn, SpotifyStandIn


@pytest.fixture
def spotify():
    with SpotifyStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def reccobeats():
    with ReccoBeatsStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def deezer():
    with DeezerStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def nowhere():
    """A loopback address that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


@pytest.fixture
def settings_for(tmp_path, nowhere):
    """Makes settings in which every service but the given stand-in is unreachable."""

    def make(stand_in=None, **changes):
        urls = {name: nowhere for name in Settings.model_fields if name.endswith("_url") and name != "database_url"}
        return Settings(home=tmp_path).model_copy(update=urls | (stand_in.settings if stand_in else {}) | changes)

    return make


@pytest.fixture
def error_of():
    """Calls a function, and returns the error that it must raise."""

    def call(function, *arguments):
        with pytest.raises(SegueError) as caught:
            function(*arguments)
        assert 400 <= caught.value.status < 500 or caught.value.status == 503
        return caught.value

    return call
