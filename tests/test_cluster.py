"""A real Dask cluster on loopback gives the same results as this machine alone."""

import json
import os
import signal
import sys
from contextlib import contextmanager
from functools import partial

import pytest

from app.recommending import challenge
from app.settings import Settings
from models import parallel
from models.parallel import WorkerError, map_on_processes, workers_at
from tests import planted
from tests.conftest import NOWHERE
from tests.library.helpers import bring, content, slices, write, zipped


def dying_once(marker, work, piece):
    """The first worker to get here is killed with its piece in hand."""
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        return work(piece)
    os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def local_cluster(workers):
    distributed = pytest.importorskip("distributed", reason="the cluster is not tested: install the `cluster` extra")
    no_dashboard = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", **no_dashboard) as running:
        yield running.scheduler_address


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as address:
        yield address


@pytest.fixture
def killing(monkeypatch, tmp_path):
    """Makes the cluster's next job kill one worker. Returns the file that shows that it did."""
    marker, map_on_cluster = tmp_path / "killed", parallel._map_on_cluster

    def with_a_death(client, work, pieces):
        return map_on_cluster(client, partial(dying_once, marker, work), pieces)

    monkeypatch.setattr(parallel, "_map_on_cluster", with_a_death)
    return marker


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    settings = Settings(home=folder / "home")
    bring(settings, planted.write_slice(folder / "slice.json", planted.playlists(150)))
    return settings


def test_import(cluster, killing, segue, tmp_path):
    archive = write(tmp_path / "mpd.zip", zipped(slices(7)))
    local, remote = Settings(home=tmp_path / "local"), Settings(home=tmp_path / "remote")
    assert segue(remote, "import", archive, "--cluster", cluster)[:2] == segue(local, "import", archive)[:2]
    assert killing.exists()
    assert (len(content(remote)[1]), content(remote)) == (42, content(local))


def test_a_broken_file_is_reported_from_a_worker(cluster, segue, tmp_path):
    archive = write(tmp_path / "mpd.zip", zipped(slices() | {"data/mpd.slice.90-99.json": "{\n]"}))
    status, _, errors = segue(Settings(home=tmp_path), "import", archive, "--cluster", cluster)
    assert (status, f"mpd.slice.90-99.json in {archive}, line 2" in errors) == (1, True)


def test_predict(cluster, killing, segue, small, tmp_path, monkeypatch):
    segue(small, "train", "--models", "neighbours")
    queries = [playlist | {"tracks": playlist["tracks"][:5]} for playlist in planted.playlists(9, seed=1)]
    command = ("predict", planted.write_slice(tmp_path / "challenge.json", queries), "-o")
    assert segue(small, *command, tmp_path / "local.csv")[0] == 0
    monkeypatch.setattr(challenge, "PLAYLISTS_AT_ONCE", 2)
    assert segue(small, *command, tmp_path / "remote.csv", "--cluster", cluster)[0] == 0

    assert killing.exists()
    assert (tmp_path / "remote.csv").read_text() == (tmp_path / "local.csv").read_text()
    rows = [line.split(",") for line in (tmp_path / "remote.csv").read_text().splitlines()[1:]]
    assert [(row[0], len(row)) for row in rows] == [(str(pid), 501) for pid in range(9)]
    assert all(planted.GENRES[pid % 6] in row[1] for pid, row in enumerate(rows))


def test_evaluate(cluster, killing, segue, small, monkeypatch):
    def scores(*options):
        output = segue(small, "evaluate", "--models", "neighbours", "--format", "json", *options)[1]
        return {name: report | {"milliseconds": None} for name, report in json.loads(output)["models"].items()}

    remote = scores("--cluster", cluster)
    assert killing.exists()
    monkeypatch.setattr("scripts.evaluate.Helpers", lambda *_: None)  # in this process, as within `segue train`
    assert remote == scores()
    assert remote["neighbours"]["overall"]["ndcg"]["mean"] > remote["popular"]["overall"]["ndcg"]["mean"]
    assert list(small.home.glob("evaluating-*")) == []


def test_a_killed_local_worker_is_a_clear_error():
    with pytest.raises(WorkerError, match="A worker process was killed or crashed"):
        list(map_on_processes(signal.raise_signal, [signal.SIGKILL] * 2))


def test_a_scheduler_that_is_gone_or_has_no_workers(monkeypatch):
    monkeypatch.setattr(parallel, "CLUSTER_WAIT_SECONDS", 1)
    with local_cluster(0) as address, pytest.raises(WorkerError, match="has no workers"), workers_at(address):
        pass
    with pytest.raises(WorkerError, match="No Dask scheduler answers"), workers_at(address):
        pass


def test_without_dask_the_command_says_what_to_install(segue, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, errors = segue(Settings(home=tmp_path), "evaluate", "--cluster", NOWHERE.replace("http", "tcp"))
    assert (status, errors.count("\n"), "pip install '.[cluster]'" in errors) == (1, 1, True)
