"""Kills, a full disk and heavy use. Imports and downloads have their own such tests beside them."""

import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import count
from threading import Event, Semaphore

import requests

from app.database import Store
from app.engine import Engines
from app.site.parties import Parties
from models.bundle import current_folder
from tests import planted
from tests.server import Session, kill, serving, start
from tests.standins import SpotifyStandIn

SONG = planted.SONGS[0].line
TRAIN = ("train", "--models", "neighbours")
# Kills the process at the first call of a function whose arguments mention some text.
KILLED_AT = """
import os, pkgutil, signal, sys
from scripts.main import main
owner, name, text = pkgutil.resolve_name(sys.argv[1]), sys.argv[2], sys.argv[3]
real = getattr(owner, name)
setattr(owner, name, lambda *a, **k: os.kill(os.getpid(), signal.SIGKILL) if text in repr(a[:1]) else real(*a, **k))
main(sys.argv[4:])
"""


def new_party(url):
    return Session(url).send_form("/party", name="Late").headers["Location"].removesuffix("/host")


def guest_names(settings):
    return {guest.name for guest in Parties(Store(settings, "site")).listed(None)[0].guests}


def test_training_that_is_killed_leaves_the_old_bundle_and_can_be_run_again(trained, segue):
    before = current_folder(trained.bundles)
    for point in (("numpy", "save", "catalog"), ("shutil", "copytree", "best"), ("os", "replace", "current.new")):
        assert start(trained, "-c", KILLED_AT, *point, *TRAIN, stderr=subprocess.DEVNULL).wait() == -9
        assert Engines(trained).current().bundle.folder == before
    assert segue(trained, "recommend", SONG)[0] == segue(trained, *TRAIN)[0] == 0
    assert {path for path in trained.bundles.iterdir() if path.is_dir()} == {before, current_folder(trained.bundles)}


def test_training_on_a_full_disk_says_so_and_leaves_the_old_bundle(trained):
    before = current_folder(trained.bundles)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    process = start(
        trained, "-B", "-m", "scripts.train", *TRAIN[1:], preexec_fn=fill_disk, stderr=subprocess.PIPE, text=True
    )
    told = process.communicate()[1]
    assert (process.returncode, "Traceback" in told, "could not be written" in told) == (1, False, True)
    assert Engines(trained).current().bundle.folder == before
    assert [path for path in trained.bundles.iterdir() if path.is_dir()] == [before]


def test_every_acknowledged_join_survives_a_kill(trained):
    acknowledged, joined = [], Semaphore(0)

    def join(name):
        with suppress(requests.RequestException):
            if Session(url).send_form(party, name=name, text=SONG).status_code == 303:
                acknowledged.append(name)
                joined.release()

    with serving(trained) as (url, process), ThreadPoolExecutor(8) as pool:
        party = new_party(url)
        pool.map(join, [f"Guest {n}" for n in range(48)])
        for _ in range(8):
            assert joined.acquire(timeout=60)
        kill(process)
    assert set(acknowledged) <= guest_names(trained)


def test_a_join_on_a_full_disk_is_refused_and_loses_nobody(trained):
    with serving(trained) as (url, process):
        party = new_party(url)
        assert Session(url).send_form(party, name="Early", text=SONG).status_code == 303
        workers = subprocess.check_output(["pgrep", "-P", str(process.pid)]).split()
        for limit, status in ((0, 503), (resource.RLIM_INFINITY, 303)):
            late = Session(url)
            for worker in workers:
                resource.prlimit(int(worker), resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
            assert late.send_form(party, name="Late", text=SONG).status_code == status
    assert guest_names(trained) == {"Early", "Late"}


def test_importing_and_retraining_under_load_fail_no_request(trained, segue, tmp_path):
    stop = Event()

    def visit(name):
        session, statuses = Session(url), set()
        for number in count():
            statuses.add(session.post(f"{url}/api/v1/recommendations", json={"text": SONG}, timeout=60).status_code)
            statuses.add(session.send_form(party, name=f"{name} {number}", text=SONG).status_code)
            statuses.add(session.get(url + party, timeout=60).status_code)
            if stop.wait(0.1):
                return statuses

    with serving(trained) as (url, _), ThreadPoolExecutor(2) as pool:
        party = new_party(url)
        visits = pool.map(visit, "AB")
        try:
            with Store(trained, "library").writing():  # as a long import does
                assert Session(url).send_form(party, name="Meanwhile", text=SONG).status_code == 303
            assert (
                segue(trained, "import", planted.write_slice(tmp_path / "more.json", planted.playlists(9, seed=4)))[0]
                == 0
            )
            assert segue(trained, "train")[0] == 0
            assert "<dd>279</dd>" in requests.get(f"{url}/statistics", timeout=60).text
        finally:
            stop.set()
        assert list(visits) == [{200, 303}] * 2


def test_two_servers_on_one_postgresql_serve_the_same_results_and_parties(trained, postgres_url):
    settings = trained.model_copy(update={"database_url": postgres_url})
    with serving(settings) as (one, _), serving(settings) as (other, _):
        host = Session(one)
        result = host.send_form("/", text=SONG).headers["Location"]
        hosting = host.send_form("/party", name="Late").headers["Location"]
        Session(other).send_form(hosting.removesuffix("/host"), name="Guest A", text=SONG)
        for path in (result, hosting.removesuffix("/host")):
            lists = [host.get(f"{url}{path}/export/text").text.splitlines() for url in (one, other)]
            assert lists[0] == lists[1] != []
        assert "Guest A" in host.get(other + hosting).text


def test_a_slow_service_holds_up_no_other_visitor(trained):
    with SpotifyStandIn() as spotify, ThreadPoolExecutor(4) as pool:
        spotify.fail("timeout")
        with serving(trained.model_copy(update=spotify.settings | {"service_timeout": 60})) as (url, _):
            api = f"{url}/api/v1/recommendations"
            waiting = [pool.submit(requests.post, api, json={"text": "spotify:playlist:" + "a" * 22}) for _ in range(4)]
            while not spotify.requests:
                assert not any(wait(waiting, 0.05).done)
            assert requests.post(api, json={"text": SONG}, timeout=50).ok
            assert not any(request.done() for request in waiting)
