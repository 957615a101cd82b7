import numpy as np
import pytest

from models.audio import COLUMN, FEATURES
from models.scale import Scale
from models.sound import SCALED, WIDTH, SoundSpace, profiles
from tests import planted
from tests.models.contract import query_of


def test_a_profile_has_means_commonest_categories_and_spreads():
    audio = np.zeros((3, len(FEATURES)), np.float32)
    audio[:, COLUMN["energy"]] = [0, 0, 3]
    audio[:, COLUMN["key"]] = [2, 7, 7]
    audio[:, COLUMN["time_signature"]] = np.nan
    space = SoundSpace(Scale(np.zeros(SCALED), np.ones(SCALED)))
    (profile,) = profiles(np.ones((1, 3)), space.vectors(audio))
    assert profile[COLUMN["energy"]] == 1
    assert np.flatnonzero(profile[SCALED:WIDTH]).tolist() == [7, 12]  # key 7 and mode 0, and no time signature
    assert profile[WIDTH + COLUMN["energy"]] == pytest.approx(2**0.5)


@pytest.mark.parametrize("name", ["track-clusters", "playlist-clusters"])
def test_cluster_models_use_17_clusters_with_readable_names(engine, name):
    assert engine.model(name).kmeans.n_clusters == 17
    assert len({cluster.name for cluster in engine.statistics.clusters[name].clusters}) == 17


def test_track_clusters_pick_from_one_cluster(engine):
    model = engine.model("track-clusters")
    tracks = model.score(query_of(planted.hits_of("jazz", 5), engine)).top(500).tracks
    assert len(set(model.kmeans.predict(model.space.vectors(model.data.audio[tracks])))) == 1


def test_pca_keeps_the_fewest_components_that_hold_95_percent_of_the_variance(engine):
    model = engine.model("pca")
    vectors = model.space.vectors(model.data.audio[model.tracks])
    held = np.cumsum((vectors @ model.components).var(axis=0)) / vectors.var(axis=0).sum()
    assert held[-2] < 0.95 <= held[-1]


def test_euclidean_scores_by_distance(engine):
    model, query = engine.model("euclidean"), query_of(planted.hits_of("jazz", 1), engine)
    ranking = model.score(query).top(3)
    gaps = model.space.vectors(model.data.audio[ranking.tracks]) - model.space.vectors(query.audio)
    assert ranking.scores == pytest.approx(1 / (1 + np.linalg.norm(gaps, axis=1)), abs=1e-3)
