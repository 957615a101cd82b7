"""Each value here is worked by hand."""

from math import log2, sqrt

import numpy as np
import pytest

from models.audio import COLUMN
from models.evaluation.cases import CATEGORIES, challenge_cases, choose_held_out, split_cases
from models.evaluation.metrics import challenge_metrics, estimate
from models.evaluation.qualities import feature_means, good_pick_rate, novelty, variety
from tests import planted
from tests.models.contract import query_of

ARTIST = np.arange(1000) // 10


def test_challenge_metrics():
    # Hits come 2nd and 5th. Among the first three, artists 0 and 1 are wanted and artist 9 is not.
    found = challenge_metrics(np.array([90, 1, 15, 91, 11]), np.array([1, 11, 21]), ARTIST)
    assert found == pytest.approx(
        {
            "r_precision": 1 / 3,
            "r_precision_artist": (1 + 0.25 * 2) / 3,
            "ndcg": (1 / log2(3) + 1 / log2(6)) / (1 + 1 / log2(3) + 1 / log2(4)),
            "clicks": 0,
            "hit_at_5": 1,
        }
    )


@pytest.mark.parametrize(
    ("place", "clicks", "early"), [(4, 0, 1), (5, 0, 0), (9, 0, 0), (10, 1, 0), (499, 49, 0), (500, 51, 0)]
)
def test_clicks_count_pages_of_ten(place, clicks, early):
    found = challenge_metrics(np.arange(500), np.array([place]), ARTIST)
    assert (found["clicks"], found["hit_at_5"]) == (clicks, early)


def test_ndcg_is_measured_against_all_hidden_tracks_not_only_the_hits():
    assert challenge_metrics(np.array([1]), np.array([1, 2]), ARTIST)["ndcg"] == pytest.approx(1 / (1 + 1 / log2(3)))


def test_interval_of_a_plain_mean():
    found = estimate([1, 2, 3, 6])
    assert (found.mean, found.margin) == pytest.approx((3, 1.96 * sqrt(14 / 3 / 4)))


def test_categories_count_equally_whatever_their_size():
    assert estimate([0, 0, 0, 1], ["a", "a", "a", "b"]).mean == 0.5


def test_repeating_a_playlist_does_not_narrow_the_interval():
    assert estimate([1, 1, 3, 3], units=[7, 7, 8, 8]).margin == pytest.approx(estimate([1, 3]).margin)


def test_qualities_of_a_list(engine):
    data, jazz = engine.catalog.data, planted.songs_of("jazz")
    picks = query_of([jazz[0], jazz[1], jazz[10], jazz[20]], engine).tracks
    assert variety(picks, data) == 0.75
    assert novelty(picks[:1], data) == pytest.approx(log2(331 / (data.listings[picks[0]] + 1)))
    means = feature_means(np.array([[1, np.nan, np.nan], [3, 5, np.nan]]))
    np.testing.assert_array_equal(means, [2, 5, np.nan])


def test_a_good_pick_shares_an_artist_or_six_features(engine):
    data, jazz = engine.catalog.data, planted.songs_of("jazz")
    query, (own_artist, other) = query_of([jazz[0]], engine), query_of([jazz[1], jazz[10]], engine).tracks
    query.audio[:] = np.nan
    assert good_pick_rate(np.array([own_artist, other]), query, data) == 0.5
    shared = [COLUMN[name] for name in ("danceability", "energy", "valence", "tempo", "liveness", "loudness")]
    for count, rate in ((5, 0), (6, 1)):
        query.audio[0, shared[:count]] = data.audio[other, shared[:count]]
        assert good_pick_rate(np.array([other]), query, data) == rate


def test_cases_split_held_out_playlists_into_seeds_and_the_rest(engine):
    data = engine.catalog.data
    held_out = choose_held_out(data, 1000)
    assert len(held_out) == 330 // 5
    assert len(data.without(held_out).playlists) == 330 - 66
    by_name = {category.name: category for category in CATEGORIES}
    for case in challenge_cases(data, held_out):
        assert [*case.query.tracks, *case.hidden] == data.playlists[case.playlist].tolist()
        assert (len(case.query), bool(case.query.title)) == (
            by_name[case.category].seeds,
            by_name[case.category].titled,
        )
    for case in split_cases(data, held_out):
        assert len(case.query) == len(data.playlists[case.playlist]) * 4 // 5
        assert not set(case.query.tracks) & set(case.hidden)
