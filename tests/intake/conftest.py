import socket

import pytest

from app.intake.matching import match
from app.intake.reading import read_file, read_text
from app.settings import Settings
from tests.intake.music import small_catalog


@pytest.fixture(scope="session")
def catalog():
    return small_catalog()


@pytest.fixture(scope="session")
def offline(tmp_path_factory):
    """Settings with no keys, in which every service is a loopback port that the tests hold and do not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{held.getsockname()[1]}/"
        urls = {name: nowhere for name in Settings.model_fields if name.endswith("_url") and name != "database_url"}
        keys = {"spotify_client_id": None, "spotify_client_secret": None}
        yield Settings(home=tmp_path_factory.mktemp("home")).model_copy(update=urls | keys)


@pytest.fixture(scope="session")
def paste(catalog, offline):
    return lambda text: read_text(text, catalog, offline)


@pytest.fixture(scope="session")
def upload(catalog, offline):
    return lambda data: read_file(data.encode() if isinstance(data, str) else data, "upload", catalog, offline)


@pytest.fixture(scope="session")
def songs(catalog):
    """The artist and title of each row, with the lead artist resolved."""
    return lambda music: [(row.row.artist, row.row.title) for row in match(music, catalog).rows]
