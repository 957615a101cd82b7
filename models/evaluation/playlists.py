"""Scoring one fitted model on playlists that it has not seen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from time import thread_time

import numpy as np
from threadpoolctl import threadpool_limits

from models.arrays import Floats, Ints
from models.audio import CONTINUOUS
from models.base import CannotAnswer, Model, Ranking, Scores
from models.dataset import Dataset
from models.evaluation.cases import Case, challenge_cases, split_cases
from models.evaluation.metrics import LIST_LENGTH, Estimate, challenge_metrics, estimate
from models.evaluation.qualities import feature_means, good_pick_rate, novelty, variety
from models.evaluation.report import FeatureMeans, ModelReport, Scoreboard
from models.picking import Rules, pick_tracks, raw_ranking, without_songs


@dataclass(frozen=True)
class Exam:
    """The same questions for every model."""

    challenge: list[Case]
    artists_only: list[Case]
    split: list[Case]

    @classmethod
    def set(cls, data: Dataset, held_out: Ints) -> "Exam":
        challenge = challenge_cases(data, held_out)
        first_ten = (case for case in challenge if case.category == "first 10")
        masked = [replace(case, query=case.query.by_artist_only(np.ones(10, bool))) for case in first_ten]
        return cls(challenge, masked, split_cases(data, held_out))

    @property
    def cases(self) -> list[Case]:
        return self.challenge + self.artists_only + self.split


@dataclass(frozen=True)
class Answer:
    case: Case
    ranked: Ints
    picks: Ranking
    seconds: float


def evaluate_model(model: Model, popular: Model, exam: Exam, report: Callable[[float], None]) -> ModelReport:
    """Answer and mark the exam in this process."""
    return mark(model.data, exam, answer_cases(model, popular, exam.cases, report))


def answer_cases(
    model: Model, popular: Model, cases: Sequence[Case], report: Callable[[float], None] = lambda _: None
) -> list[Answer]:
    """`popular` answers where the model cannot, as it does for a listener."""
    answers = []
    with threadpool_limits(1):  # as in a server's worker
        for done, case in enumerate(cases):
            report(done / len(cases))
            answers.append(_answer(model, popular, case))
    return answers


def mark(data: Dataset, exam: Exam, answers: Iterable[Answer]) -> ModelReport:
    """Takes from `answers` one for each of the exam's cases, in order."""
    rest = iter(answers)
    challenge, masked, split = (
        list(islice(rest, len(part))) for part in (exam.challenge, exam.artists_only, exam.split)
    )

    def metrics(answer: Answer) -> dict[str, float]:
        return challenge_metrics(answer.ranked, answer.case.hidden, data.track_artist)

    seen = [answer for answer in challenge or split if len(answer.picks.tracks)]
    picked = np.unique(data.track_song[np.concatenate([np.empty(0, int), *(a.picks.tracks for a in seen)])])
    return ModelReport(
        overall=_summary(challenge or split, metrics),
        categories={
            category: _summary([answer for answer in challenge if answer.case.category == category], metrics)
            for category in dict.fromkeys(answer.case.category for answer in challenge)
        },
        five_picks=_summary(seen, partial(_as_seen, data)),
        coverage=len(picked) / len(np.unique(data.track_song[data.listings > 0])),
        artists_only=_summary(masked, metrics).get("ndcg"),
        split=_summary([answer for answer in split if len(answer.picks.tracks)], partial(_of_split, data)),
        feature_means=_feature_means(split, data),
        milliseconds=1000 * float(np.median([answer.seconds for answer in challenge or split])),
    )


def random_good_picks(data: Dataset, exam: Exam) -> Estimate:
    """The good-pick rate of tracks drawn at random, which shows how weak a test it is."""
    rng = np.random.default_rng(5)
    tracks = np.flatnonzero(data.has_audio if data.has_audio.any() else data.named)
    return estimate([good_pick_rate(rng.choice(tracks, 5), case.query, data) for case in exam.split])


def _answer(model: Model, popular: Model, case: Case) -> Answer:
    data, fallback = model.data, popular.score(case.query)
    started = thread_time()
    scores: Scores
    try:
        scores = model.score(case.query)
    except CannotAnswer:
        scores = fallback
    picks = pick_tracks(scores, data, Rules(5, without_songs(data, data.track_song[case.shown])))
    seconds = thread_time() - started
    # A seed that passes for unknown would not be in the library, so it cannot take up a place.
    ranked = raw_ranking(scores, fallback, LIST_LENGTH + len(case.shown) - len(case.query.known_tracks))
    return Answer(case, ranked[~np.isin(ranked, case.shown)][:LIST_LENGTH], picks, seconds)


def _as_seen(data: Dataset, answer: Answer) -> dict[str, float]:
    picks = answer.picks.tracks
    return {
        "hit": float(np.isin(data.track_song[picks], data.track_song[answer.case.hidden]).any()),
        "variety": variety(picks, data),
        "novelty": novelty(picks, data),
        "score": float(answer.picks.scores.mean()),
        "precision": float(np.isin(picks, answer.case.hidden).mean()),
    }


def _of_split(data: Dataset, answer: Answer) -> dict[str, float]:
    hidden = answer.case.hidden
    return {
        "hits": float(np.isin(answer.ranked[: len(hidden)], hidden).sum()),
        "good_picks": good_pick_rate(answer.picks.tracks, answer.case.query, data),
    }


def _summary(answers: Sequence[Answer], measure: Callable[[Answer], dict[str, float]]) -> Scoreboard:
    rows = [measure(answer) for answer in answers]
    categories, playlists = [a.case.category for a in answers], [a.case.playlist for a in answers]
    return {name: estimate([row[name] for row in rows], categories, playlists) for name in (rows[0] if rows else ())}


def _feature_means(split: Sequence[Answer], data: Dataset) -> dict[str, FeatureMeans]:
    def means(tracks: Ints) -> Floats:
        return feature_means(data.audio[tracks, : len(CONTINUOUS)])

    hidden = np.array([means(answer.case.hidden) for answer in split])
    picks = np.array([means(answer.ranked[: len(answer.case.hidden)]) for answer in split])
    return {
        name: FeatureMeans(float(left[both].mean()), float(right[both].mean()), estimate(np.abs(left - right)[both]))
        for name, left, right in zip(CONTINUOUS, hidden.T, picks.T, strict=True)
        if (both := ~np.isnan(left + right)).any()
    }
