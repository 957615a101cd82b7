from dataclasses import replace

import pytest

from app.fetching.publishers import PUBLISHERS
from app.settings import Settings
from tests.conftest import NOWHERE
from tests.fetching.mirror import Mirror


@pytest.fixture(autouse=True)
def no_real_addresses(monkeypatch):
    for name, publisher in PUBLISHERS.items():
        monkeypatch.setitem(PUBLISHERS, name, replace(publisher, address=NOWHERE))


@pytest.fixture
def mirror():
    with Mirror() as server:
        yield server


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")
