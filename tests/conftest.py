"""Fixtures for every test: homes, both databases, and one trained library of planted tastes."""

import os
import secrets
import shutil
import socket
from contextlib import contextmanager

import pytest
from filelock import FileLock
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from sqlalchemy import create_engine, make_url

from app.database import Store
from app.engine import Engines
from app.library.importing import import_paths
from app.settings import Settings
from app.training.train import train, training_turn
from models.base import Training
from models.progress import silent
from scripts.main import main
from tests import planted

POSTGRES_URL = os.environ.get("SEGUE_TEST_POSTGRES_URL")

# A port of our own that refuses every call, so that a test which forgets its stand-in cannot reach a real service.
_closed = socket.socket()
_closed.bind(("127.0.0.1", 0))
NOWHERE = f"http://127.0.0.1:{_closed.getsockname()[1]}/"

for variable in [name for name in os.environ if name.startswith(("SEGUE_", "SPOTIPY_")) and "_TEST_" not in name]:
    del os.environ[variable]
for service in ("SPOTIFY_API", "SPOTIFY_ACCOUNTS", "RECCOBEATS", "DEEZER"):
    os.environ[f"SEGUE_{service}_URL"] = NOWHERE

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@contextmanager
def new_postgres_database():
    if not POSTGRES_URL:
        pytest.skip("PostgreSQL is not tested: set SEGUE_TEST_POSTGRES_URL to a server where databases can be created")
    url, name = make_url(POSTGRES_URL).set(drivername="postgresql+psycopg2"), f"segue_{secrets.token_hex(6)}"
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    with new_postgres_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, tmp_path):
    """Settings for an empty home, once on each database."""
    url = request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
    return Settings(home=tmp_path / "home", database_url=url)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """A folder that all of the run's processes see."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session")
def planted_home(shared_folder):
    """A home with planted playlists, audio features and play counts, trained. Tests must not change it."""
    home = shared_folder / "planted"
    with FileLock(shared_folder / "planted.lock"):
        if not (home / "bundles" / "current").exists():
            settings, files = Settings(home=home), shared_folder / "planted-files"
            files.mkdir(exist_ok=True)
            paths = [
                planted.write_slice(files / "slice.json", planted.playlists()),
                planted.write_features(files / "f.csv"),
            ]
            import_paths(Store(settings, "library"), paths + planted.write_plays(files), silent)
            with training_turn(settings, silent):
                train(settings, None, Training())
    return home


@pytest.fixture(scope="session")
def engine(planted_home):
    return Engines(Settings(home=planted_home)).current()


@pytest.fixture
def trained(planted_home, tmp_path):
    """Settings for a copy of the planted home, which a test may change."""
    return Settings(home=shutil.copytree(planted_home, tmp_path / "trained"))


def environment_of(settings):
    names = {name: field.validation_alias or f"SEGUE_{name.upper()}" for name, field in Settings.model_fields.items()}
    return {names[name]: str(value) for name, value in settings if value is not None}


@pytest.fixture
def segue(monkeypatch, capfd):
    """Runs a command in this process: `segue(settings, "train")` gives the exit status, the output and the errors."""

    def run(settings, *arguments):
        with monkeypatch.context() as patch:
            for name, value in environment_of(settings).items():
                patch.setenv(name, value)
            status = main([str(argument) for argument in arguments])
        return (status, *capfd.readouterr())

    return run
