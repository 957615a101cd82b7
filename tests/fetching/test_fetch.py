"""`segue fetch` against a mirror on loopback."""

import json
from hashlib import md5

import pytest
from filelock import FileLock

from app.engine import Engines
from app.fetching.download import ATTEMPTS
from tests.library.helpers import plays_in, snapshot, write, zenodo, zipped

SONG = "SOAAAAAAAAAAAAAAAA"
ZENODO = zipped({"spotify_dataset.csv": zenodo(("u", "ABBA", "SOS", "mix"), ("u", "ABBA", "Eagle", "mix"))})


@pytest.fixture
def fetch(segue, settings, mirror):
    def run(source="listenbrainz", *options, folder="", train=False):
        training = ["--models", "popular"] if train else ["--no-train"]
        status, output, errors = segue(settings, "fetch", source, "--from", mirror.url + folder, *options, *training)
        assert output == ""
        return status, errors

    return run


def downloads(settings):
    return [path for path in settings.home.glob("downloads/*/*/*") if path.is_file()]


def test_it_states_the_size_and_terms_then_imports_and_trains(fetch, settings, mirror):
    mirror.add_day(8)
    size = sum(len(mirror.files[mirror.add_day(day)]) for day in (9, 10))
    status, errors = fetch("listenbrainz", "--days", 2, train=True)

    assert (status, errors.splitlines()[0]) == (0, f"ListenBrainz: {size} bytes in 2 files to download.")
    assert errors.splitlines()[1].startswith("Licence: CC0 1.0. Credit: The MetaBrainz Foundation")
    assert "Downloading listenbrainz-listens-dump-10-" in errors
    assert list(plays_in(settings).values()) == [{"SOS": 2, "Day 9": 1, "Day 10": 1}]
    engine = Engines(settings).current()
    assert set(engine.catalog.titles) == {"SOS", "Day 9", "Day 10"}
    assert "CC0 1.0" in repr(engine.statistics)
    assert downloads(settings) == []


def test_running_it_again_adds_only_new_days_and_trains_only_when_due(fetch, segue, settings, mirror):
    first = mirror.add_day(1)
    fetch()
    mirror.requests.clear()
    assert "Trained popular" in fetch(train=True)[1]
    bundle = Engines(settings).current().bundle.folder
    assert fetch(train=True) == (0, "ListenBrainz: nothing new.\nThe models are up to date.\n")
    assert Engines(settings).current().bundle.folder == bundle

    also_neighbours = ("fetch", "listenbrainz", "--from", mirror.url, "--models", "neighbours")
    assert "Trained neighbours" in segue(settings, *also_neighbours)[2]

    mirror.add_day(2)
    assert "Trained neighbours, popular" in fetch(train=True)[1]
    assert list(plays_in(settings).values()) == [{"SOS": 2, "Day 1": 1, "Day 2": 1}]
    assert mirror.calls(first) == []


def test_a_day_that_is_still_being_published_is_left_for_later(fetch, settings, mirror):
    mirror.add_day(1)
    del mirror.files[mirror.add_day(2) + ".sha256"]
    assert fetch("listenbrainz", "--days", 1)[0] == 0
    assert list(plays_in(settings).values()) == [{"SOS": 1, "Day 1": 1}]


def test_a_cut_connection_is_carried_on_from_within_a_run_and_across_runs(fetch, settings, mirror):
    size = len(mirror.files[mirror.add_day(1)])
    mirror.most_bytes = step = size // (ATTEMPTS + 2)
    status, errors = fetch()
    assert (status, "Run the command again to go on" in errors) == (1, True)
    assert [path.stat().st_size for path in downloads(settings)] == [ATTEMPTS * step]
    assert snapshot(settings).sources == []

    assert fetch()[0] == 0
    assert mirror.ranges() == [f"bytes={start}-" for start in range(step, size, step)]
    assert snapshot(settings).counts()["entries"] == 2


@pytest.mark.parametrize("change", ["no ranges", "another file"])
def test_a_part_that_cannot_be_carried_on_is_started_afresh(fetch, settings, mirror, change):
    path = mirror.add_day(1)
    mirror.most_bytes = 10
    fetch()
    mirror.most_bytes = None
    if change == "no ranges":
        mirror.honours_ranges = False
    else:
        other = mirror.add_day(2)
        mirror.files |= {path + end: mirror.files.pop(other + end) for end in ("", ".sha256")}
    assert fetch()[0] == 0
    assert (snapshot(settings).counts()["entries"], downloads(settings)) == (2, [])


def test_a_wrong_checksum_imports_nothing(fetch, settings, mirror):
    path = mirror.add_day(1)
    right, mirror.files[path] = mirror.files[path], mirror.files[path][:-1] + b"?"
    status, errors = fetch()
    assert (status, "does not match its published checksum" in errors) == (1, True)
    assert snapshot(settings).sources == downloads(settings) == []
    mirror.files[path] = right
    assert fetch()[0] == 0


def test_zenodo_is_checked_against_its_record(fetch, settings, mirror):
    def publish(content):
        listed = [{"key": "spotify_playlists.zip", "checksum": f"md5:{md5(content).hexdigest()}"}]
        mirror.files["/api/records/7"] = json.dumps({"files": listed}).encode()

    mirror.files["/record/7/files/spotify_playlists.zip"] = ZENODO
    publish(b"something else")
    assert "does not match" in fetch("zenodo", folder="/record/7/files")[1]
    publish(ZENODO)
    assert fetch("zenodo", folder="/record/7/files/spotify_playlists.zip")[0] == 0
    assert [(source.name, source.licence) for source in snapshot(settings).sources] == [
        ("spotify_playlists.zip", "CC BY 4.0")
    ]
    assert "nothing new" in fetch("zenodo")[1]


def test_a_damaged_file_without_a_checksum_is_not_kept(fetch, settings, mirror):
    mirror.files["/spotify_playlists.zip"] = ZENODO[:-30]
    status, errors = fetch("zenodo")
    assert (status, "No checksum is published" in errors, "is damaged" in errors) == (1, True, True)
    assert downloads(settings) == []


@pytest.mark.parametrize("folders", [("challenge/", "AdditionalFiles/"), ("", "")])
def test_taste_profile_in_the_publishers_folders_or_flat(fetch, settings, mirror, segue, tmp_path, folders):
    triplets = zipped({"train_triplets.txt": f"u1\t{SONG}\t3\n"})
    mirror.files[f"/{folders[0]}train_triplets.txt.zip"] = triplets
    mirror.files[f"/{folders[1]}unique_tracks.txt"] = f"TRAAAAAAAAAAAAAAAA<SEP>{SONG}<SEP>ABBA<SEP>SOS\n".encode()
    assert fetch("taste-profile")[0] == 0
    assert plays_in(settings) == {"u1": {"SOS": 3}}
    assert "already in the library" in segue(settings, "import", write(tmp_path / "copy.zip", triplets))[2]


@pytest.mark.parametrize(
    ("source", "fault", "message"),
    [
        ("zenodo", None, "There is no spotify_playlists.zip at"),
        ("listenbrainz", "garbled", "There is no ListenBrainz dump"),
        ("listenbrainz", "server_error", "answered with an error (502)"),
        ("taste-profile", "disconnect", "The connection to"),
    ],
)
def test_each_failure_is_one_message(fetch, mirror, source, fault, message):
    if fault:
        mirror.fail(fault)
    status, errors = fetch(source)
    assert (status, len(errors.splitlines()), message in errors) == (1, 1, True)


def test_two_runs_do_not_share_a_download(fetch, settings):
    with FileLock(write(settings.home / "downloads" / "zenodo.lock", "")):
        assert fetch("zenodo") == (1, "segue: Another `segue fetch zenodo` is running. Let it finish.\n")
