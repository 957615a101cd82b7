from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.intake.rows import Music, Row
from app.recommending.grouping import GroupWishes, recommend_for_group
from app.recommending.members import Person, people_by_id
from models.groups.flow import flowing_order
from models.groups.pool import Pool
from models.groups.strategies import STRATEGIES, GroupList, satisfaction
from models.picking import Shortlist
from models.plays import rating
from tests import planted

#         A  B  C  D  E
RANKS = [[1, 2, 3, 4, 5], [5, 2, 3, 1, 4], [4, 5, 3, 2, 1]]
# sum    10  9  9  7 10
# worst   5  5  3  4  5
# best    1  2  3  1  1


def chosen(strategy, ranks=RANKS, chances=None, count=5):
    ranks = np.array(ranks)
    tracks = np.arange(ranks.shape[1])
    pool = Pool(tracks, 1 / (ranks + 1) if chances is None else np.array(chances), ranks, ranks < 0)
    shortlist = Shortlist(SimpleNamespace(track_song=tracks, track_artist=tracks), None)
    places = GroupList(pool, STRATEGIES[strategy], shortlist, tracks >= 0, 0).fill(count)
    return "".join("ABCDE"[place] for place in places)


@pytest.mark.parametrize(
    ("strategy", "order"), [("average", "DBCAE"), ("least-misery", "CDBAE"), ("most-pleasure", "DAEBC")]
)
def test_rank_strategies_match_the_hand_worked_table(strategy, order):
    assert chosen(strategy) == order


def test_most_hits_follows_the_majority_and_fair_reaches_the_odd_one_out():
    chances = [[0.5, 0.5, 0.5, 0.0, 0.0], [0.5, 0.5, 0.5, 0.0, 0.0], [0.0, 0.0, 0.0, 0.2, 0.1]]
    assert chosen("most-hits", chances=chances, count=3) == "ABC"
    assert "D" in chosen("fair", chances=chances, count=3)


def test_satisfaction_compares_with_a_list_of_ones_own():
    pool = Pool(np.arange(3), np.array([[0.6, 0.3, 0.1], [0.1, 0.1, 0.4]]), None, None)
    assert satisfaction(pool, [0, 1]) == pytest.approx([1, 0.2 / 0.5])


def person(name, songs, engine):
    return Person.reading(name, lambda: Music(tuple(Row(spotify_id=song.id) for song in songs)), engine)


tastes = st.lists(st.sampled_from(planted.SONGS), min_size=1, max_size=8, unique=True)


@settings(max_examples=25)
@given(st.lists(tastes, min_size=2, max_size=4), st.sampled_from(list(STRATEGIES)), st.randoms(use_true_random=False))
def test_the_order_of_members_does_not_matter(engine, group, strategy, random):
    people = [person(str(number), songs, engine) for number, songs in enumerate(group)]
    order = random.sample(range(len(people)), len(people))
    first = recommend_for_group(people, GroupWishes(strategy, 8), engine).picks
    second = recommend_for_group([people[place] for place in order], GroupWishes(strategy, 8), engine).picks
    assert [pick.track for pick in second] == [pick.track for pick in first]
    assert [pick.ranks for pick in second] == [tuple(pick.ranks[place] for place in order) for pick in first]


@settings(max_examples=12)
@given(st.permutations(planted.GENRES), st.sampled_from([0, 0.3]), st.integers(0, 99))
def test_fair_gives_ten_tracks_as_many_picks_as_two_thousand(engine, genres, familiar, seed):
    rng = np.random.default_rng(seed)
    few = person("few", planted.draw(genres[0], rng, 10, 11), engine)
    known = [song for genre in genres[1:3] for song in planted.draw(genre, rng, 60, 61)]
    rows = [Row(song.artist, song.title) for song in known] + [
        Row(known[n % 120].artist, f"Rarity {n}") for n in range(1880)
    ]
    many = Person.reading("many", lambda: Music(tuple(rows)), engine)
    picks = recommend_for_group([few, many], GroupWishes("fair", 20, familiar), engine).picks
    assert 8 <= [planted.genre_of(pick.track.artist) for pick in picks].count(genres[0]) <= 12


def test_ratings_run_from_1_to_6():
    assert rating(np.array([1, 24, 500])) == pytest.approx([1, 6, 6])
    assert rating(np.array([5])) == pytest.approx(3.532, abs=1e-3)


def test_the_ensemble_learns_who_plays_a_lot(engine):
    errors = {name: error.mean for name, error in engine.evaluation.rating_errors.items()}
    assert set(errors) >= {"normal", "global mean", "knn", "nmf", "co-clustering", "als baseline", "svd", "ensemble"}
    assert errors["ensemble"] < 0.8 * errors["global mean"] < 0.8 * errors["normal"]
    assert errors["ensemble"] < 1.03 * min(errors.values())


def test_the_group_ranker_puts_known_ratings_in(engine):
    data, ranker = engine.catalog.data, engine.group_ranker
    (listener,) = people_by_id(["fan-jazz-0"], engine, lambda _: None)
    tracks, plays = engine.listeners.plays.of(engine.listeners.find("fan-jazz-0"))
    top = np.isin(data.track_song[tracks], ranker.songs)
    ratings = ranker.ratings(listener.matched.query, data)
    assert top.any()
    assert ratings[np.searchsorted(ranker.songs, data.track_song[tracks[top]])] == pytest.approx(
        rating(plays[top]), abs=1e-4
    )


def test_flow_spaces_artists_and_evens_energy_but_keeps_pinned_tracks():
    free, unknown = np.zeros(4, bool), np.full(4, np.nan)
    assert flowing_order(np.array([1, 1, 2, 2]), unknown, free) == [0, 2, 1, 3]
    assert flowing_order(np.arange(4), np.array([0.1, 0.9, 0.2, 0.8]), free) == [0, 2, 3, 1]
    assert flowing_order(np.array([1, 1, 2, 2]), unknown, np.array([True, True, False, False]))[:2] == [0, 1]
