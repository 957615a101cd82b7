"""The mood-playlist test: does one song of a playlist with a mood in its title lead to that playlist's other songs?"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from models.arrays import Ints
from models.base import CannotAnswer, Model
from models.dataset import Dataset
from models.evaluation.cases import SHORTEST_HELD_OUT, Case, split_cases
from models.evaluation.metrics import estimate
from models.evaluation.report import Scoreboard
from models.picking import Rules, pick_tracks, without_songs
from models.text import words

PLAYLISTS, SONGS, PICKS = 20, 10, 5  # at most, per mood and per playlist


def mood_playlists(data: Dataset, moods: Sequence[str]) -> dict[str, Ints]:
    """For each mood, some playlists whose title says it: at most half of them, so that the rest can be learned from."""
    titles = [f" {' '.join(words(title))} " for title in data.titles] if moods else []
    chosen = {}
    for mood in moods:
        said = f" {' '.join(words(mood))} "
        rows = np.array([row for row, title in enumerate(titles) if said in title and said.strip()], int)
        rows = np.random.default_rng(0).permutation(rows[data.playlists.lengths_of(rows) >= SHORTEST_HELD_OUT])
        chosen[mood] = rows[: min(PLAYLISTS, (len(rows) + 1) // 2)]
    return chosen


def mood_scores(model: Model, whole: Dataset, playlists: Mapping[str, Ints]) -> Scoreboard:
    """Per mood, the share of the picks from single songs that lie in the hidden fifth of their playlist."""
    return {
        mood: estimate([_share(model, case) for case in split_cases(whole, rows)]) for mood, rows in playlists.items()
    }


def _share(model: Model, case: Case) -> float:
    data, seeds, hits = model.data, case.query.tracks[:SONGS], 0
    rules = Rules(PICKS, without_songs(data, data.track_song[case.query.tracks]))
    for seed in seeds:
        with suppress(CannotAnswer):
            picks = pick_tracks(model.score(data.query([seed])), data, rules).tracks
            hits += int(np.isin(data.track_song[picks], data.track_song[case.hidden]).sum())
    return hits / (PICKS * len(seeds))
