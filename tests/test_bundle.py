import json
import os
import pickle

import pytest

from app.engine import Engines
from app.errors import SegueError
from models import store
from models.bundle import current_folder


def test_pickles_load_only_what_is_allowed(tmp_path):
    store.write_pickle(os.getcwd, tmp_path / "other.pickle")
    with pytest.raises(pickle.UnpicklingError, match="getcwd is not allowed"):
        store.read_pickle(tmp_path / "other.pickle")


def test_the_kmeans_models_and_the_group_ranker_are_the_pickles(engine):
    pickles = {file for file in engine.manifest.checksums if file.endswith(".pickle")}
    assert pickles == {
        "group-ranker.pickle",
        *(f"models/{kind}-clusters/kmeans.pickle" for kind in ("track", "playlist")),
    }


@pytest.mark.parametrize("file", ["manifest.json", "models/best/ranker/first.npy", "catalog/listings.npy"])
@pytest.mark.parametrize("damage", ["flip", "cut", "remove"])
def test_a_damaged_bundle_is_refused_by_name(trained, segue, file, damage):
    path = current_folder(trained.bundles) / file
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]) if damage == "flip" else content[:100])
    if damage == "remove":
        path.unlink()
    status, printed, told = segue(trained, "recommend", "--title", "jazz")
    assert (status, printed) == (1, "")
    assert all(words in told for words in (current_folder(trained.bundles).name, file, "segue train"))


def test_a_bundle_of_another_format_is_never_read(trained):
    path = current_folder(trained.bundles) / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 0}))
    with pytest.raises(SegueError, match=r"another version.*segue train"):
        Engines(trained).current()


def test_training_one_model_keeps_the_others_and_a_running_site_follows(trained, segue):
    engines = Engines(trained)
    before = engines.current()
    for clusters in (4, 5):
        assert segue(trained, "train", "--models", "track-clusters", "--clusters", clusters)[0] == 0
    after = engines.current()
    assert after.models == before.models == list(after.evaluation.models)
    assert [len(after.statistics.clusters[f"{kind}-clusters"].clusters) for kind in ("track", "playlist")] == [5, 17]
    assert sum(path.is_dir() for path in trained.bundles.iterdir()) == 2


def test_status_finds_damage_that_left_no_mark_on_the_file(trained, segue):
    path = current_folder(trained.bundles) / "catalog/listings.npy"
    before = path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b"\x7f")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "catalog/listings.npy is missing or has changed" in segue(trained, "status")[1]
