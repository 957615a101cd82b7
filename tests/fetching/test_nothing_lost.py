"""After a kill or a full disk the old library is whole, and running the command again finishes the job."""

import os
import signal
from functools import partial
from hashlib import sha256

import pytest

from app.engine import Engines
from tests import planted
from tests.conftest import environment_of
from tests.fetching.interrupted import fill_disk, kill_after, run
from tests.library.helpers import bring, content, listen, plays_in, slice_of, snapshot

FULL = partial(fill_disk, 40_000)


def killed_after(module, function, nth=1):
    return partial(kill_after, f"app.{module}", function, nth)


def interrupted(settings, accident, *arguments):
    log = settings.home.with_name("errors.log")
    status = run(accident, os.environ | environment_of(settings), list(map(str, arguments)), log)
    assert status == (1 if accident is FULL else -signal.SIGKILL), log.read_text()
    assert "Traceback" not in log.read_text()
    return log.read_text()


@pytest.fixture
def old(tmp_path):
    return slice_of(tmp_path / "old.json", [("old", "ABBA", "Eagle")])


@pytest.fixture
def new(tmp_path):
    return planted.write_slice(tmp_path / "new.json", planted.playlists(60)), planted.write_features(tmp_path / "f.csv")


def test_import_killed_within_a_source_and_just_before_the_end(each_database, segue, old, new):
    bring(each_database, old)
    before = content(each_database)
    for accident in (killed_after("library.sources", "insert_rows"), killed_after("library.importing", "_settle")):
        interrupted(each_database, accident, "import", *new)
        assert content(each_database) == before
    assert segue(each_database, "import", *new)[0] == 0
    counts = snapshot(each_database).counts()
    assert (counts["playlists"], counts["tracks without features"]) == (61, 1)


def test_import_on_a_full_disk(settings, segue, old, new):
    bring(settings, old)
    before = content(settings)
    assert interrupted(settings, FULL, "import", *new).endswith("Nothing was imported.\n")
    assert content(settings) == before
    assert segue(settings, "import", *new)[0] == 0
    assert snapshot(settings).counts()["playlists"] == 61


def test_fetch_survives_one_accident_after_another(settings, segue, mirror, old):
    bring(settings, old)
    segue(settings, "train", "--models", "popular")
    before = content(settings)
    titles = [sha256(bytes(number)).hexdigest() for number in range(2000)]
    mirror.add_day(1)
    archive = mirror.add_day(2, [listen(2, minute, title) for minute, title in enumerate(titles)])
    command = ("fetch", "listenbrainz", "--from", mirror.url, "--models", "popular")

    def served():
        return set(Engines(settings).current().catalog.titles)

    assert "could not be written" in interrupted(settings, FULL, *command)
    assert (content(settings), served()) == (before, {"Eagle"})

    interrupted(settings, killed_after("fetching.download", "_carry_on"), *command)  # downloaded, and not yet verified
    assert (content(settings), mirror.ranges()) == (before, ["bytes=40000-"])

    mirror.requests.clear()
    interrupted(settings, killed_after("library.sources", "insert_rows", 5), *command)  # in the middle of importing
    assert content(settings) == before
    assert len(mirror.calls(f"{archive}$")) == 1  # to see that it is unchanged

    interrupted(
        settings, killed_after("fetching.fetch", "import_from_disk", 2), *command
    )  # imported, and not yet trained
    assert (len(snapshot(settings).sources), served()) == (3, {"Eagle"})

    assert segue(settings, *command)[0] == 0
    assert served() >= {"Eagle", "Day 1", titles[-1]}
    assert {"SOS": 1, "Day 1": 1} in plays_in(settings).values()
    assert list(settings.home.glob("downloads/*/*")) == []
