import pytest

from app.settings import Settings
from app.web import create_app
from tests.web.visitor import Visitor


@pytest.fixture
def make_app(planted_home, tmp_path):
    """Makes sites that share a new, empty home, and serve the planted bundle."""
    home = tmp_path / "site"
    home.mkdir()
    (home / "bundles").symlink_to(planted_home / "bundles")
    return lambda **settings: create_app(Settings(home=home, **settings))


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def app_on_each_database(make_app, each_database):
    return make_app(database_url=each_database.database_url)


@pytest.fixture
def visitor(app):
    return Visitor(app)
