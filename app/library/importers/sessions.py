"""Turning a log of who played what into playlists and play counts."""

import numpy as np
import pandas as pd

from models.arrays import Ints

PAUSE_SECONDS = 30 * 60  # a longer time between two listens starts a new session
LONGEST_SESSION = 100
TRACKS_PER_ALBUM = 2
# Most of a dump is the whole history of a few users, who must not outweigh the rest.
SESSION_LISTENS_PER_USER = 500
COUNTED_TRACKS_PER_USER = 500


def sessions(log: pd.DataFrame) -> list[Ints]:
    """The tracks of each session of two or more. `log` has user, time, track and album (0 if unknown), sorted."""
    log = log.groupby("user").tail(SESSION_LISTENS_PER_USER)
    log = log.assign(session=((log.user.diff() != 0) | (log.time.diff() > PAUSE_SECONDS)).cumsum())
    log = log.drop_duplicates(["session", "track"])
    # An album played through would teach only its own running order, so a few of its tracks stand for it.
    shuffled = log.sample(frac=1, random_state=0)
    place_in_album = shuffled.groupby(["session", "album"]).cumcount().reindex(log.index)
    log = log[(log.album == 0) | (place_in_album < TRACKS_PER_ALBUM)]
    starts = np.flatnonzero(log.groupby("session").cumcount() % LONGEST_SESSION == 0)
    return [tracks for tracks in np.split(log.track.to_numpy(), starts) if len(tracks) > 1]


def play_counts(log: pd.DataFrame) -> dict[int, tuple[Ints, Ints]]:
    """Each user's most played tracks, and how often they played each."""
    counts = log.groupby(["user", "track"], as_index=False).size().sort_values("size", ascending=False, kind="stable")
    kept = counts.groupby("user").head(COUNTED_TRACKS_PER_USER)
    tracks, plays = kept.track.to_numpy(), kept["size"].to_numpy()
    return {user: (tracks[rows], plays[rows]) for user, rows in kept.groupby("user").indices.items()}
