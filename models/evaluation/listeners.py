"""Scoring rating models and ways of ranking for a group, on listeners' held-out plays."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from models.arrays import Ints
from models.base import CannotAnswer, Model
from models.dataset import Dataset, Origin
from models.evaluation.metrics import Estimate, estimate, ndcg
from models.evaluation.report import Scoreboard
from models.groups.pool import Member, Pool
from models.groups.ranker import MAX_LISTENERS, MIN_RATINGS, GroupRanker
from models.groups.rating_models import fit_all
from models.groups.strategies import DEFAULT_STRATEGY, STRATEGIES, GroupList
from models.picking import Shortlist, without_songs
from models.plays import Plays, Ratings

FOLDS = 5
GROUP_SIZE, LIST_LENGTH = 4, 20
_FEWEST_PLAYS = 20


def rating_errors(plays: Plays, data: Dataset, folds: int, report: Callable[[float], None]) -> Scoreboard:
    """Each rating model's RMSE, on the first `folds` of five."""
    ratings = Ratings.of(plays, data, MAX_LISTENERS)
    if len(ratings.values) < MIN_RATINGS:
        return {}
    squares: dict[str, list[np.ndarray]] = {}
    for done, (train, test) in enumerate(ratings.folds(FOLDS)[:folds]):
        report(done / folds)
        for name, predict in fit_all(train).items():
            squares.setdefault(name, []).append((predict(test.listeners, test.items) - test.values) ** 2)
    means = {name: estimate(np.concatenate(parts)) for name, parts in squares.items()}
    return {name: Estimate(mse.mean**0.5, mse.margin / (2 * mse.mean**0.5 + 1e-9)) for name, mse in means.items()}


def choose_listeners(plays: Plays, count: int) -> Ints:
    """Up to `count` listeners to hold out, and at most a fifth of all."""
    able = np.flatnonzero(plays.tracks.lengths >= _FEWEST_PLAYS)
    return np.random.default_rng(2014).permutation(able)[: min(count, len(plays.tracks) // 5)]


def listener_rows(data: Dataset, listeners: Ints) -> Ints:
    return np.flatnonzero(data.origins == Origin.LISTENER)[listeners]


def group_rankings(plays: Plays, listeners: Ints, model: Model, calibrated: bool) -> dict[str, Scoreboard]:
    """Groups of four tell half of their plays, and get 20 new songs. `model` must not have seen the `listeners`."""
    data, rng = model.data, np.random.default_rng(2014)
    held_out = np.isin(np.repeat(np.arange(len(plays.tracks)), plays.tracks.lengths), listeners)
    hidden = held_out & (rng.random(len(plays.counts)) < 0.5)
    told, enjoyed = plays.only(~hidden), plays.only(hidden)
    ranker = GroupRanker.fit(told, data)
    if ranker is None:
        return {}
    top_tracks = data.song_starts[ranker.songs]
    members = {}
    for listener in listeners.tolist():
        with suppress(CannotAnswer):
            query = told.query(listener, data)
            members[listener] = Member(query, model.score(query), calibrated)
    gains: dict[str, list[list[float]]] = {"catalogue": [], "ratings": []}
    for group in np.reshape(list(members)[: len(members) // GROUP_SIZE * GROUP_SIZE], (-1, GROUP_SIZE)).tolist():
        queries = [members[listener].query for listener in group]
        allowed = without_songs(data, data.track_song[np.concatenate([q.tracks for q in queries])]) & data.named
        pools = {
            "catalogue": Pool.of_catalogue([members[listener] for listener in group], data, allowed, LIST_LENGTH),
            "ratings": Pool.of_top_songs(queries, ranker, top_tracks[allowed[top_tracks]], data),
        }
        for name, pool in pools.items():
            available = np.ones(len(pool.tracks), bool)
            places = GroupList(pool, STRATEGIES[DEFAULT_STRATEGY], Shortlist(data, None), available, 0).fill(
                LIST_LENGTH
            )
            songs = data.track_song[pool.tracks[places]]
            gains[name].append([_gain(songs, data.track_song[enjoyed.tracks[listener]]) for listener in group])
    return {name: _summary(np.array(rows)) for name, rows in gains.items() if rows}


def _gain(songs: Ints, enjoyed: Ints) -> float:
    return ndcg(np.flatnonzero(np.isin(songs, enjoyed)), max(len(enjoyed), 1), LIST_LENGTH)


def _summary(gains: np.ndarray) -> Scoreboard:
    return {
        "no_hit": estimate((gains == 0).mean(axis=1)),
        "mean_ndcg": estimate(gains.mean(axis=1)),
        "min_ndcg": estimate(gains.min(axis=1)),
    }
