"""What a short list is like, apart from its hits."""

import numpy as np

from models.arrays import Floats, Ints
from models.audio import COLUMN, FEATURES
from models.dataset import Dataset, Query

_COMPARED = [COLUMN[name] for name in FEATURES if name not in ("duration_ms", "time_signature")]
_RANGES = np.array([{"loudness": 60, "tempo": 250, "key": 11}.get(FEATURES[column], 1) for column in _COMPARED])


def good_pick_rate(picks: Ints, query: Query, data: Dataset) -> float:
    """The share that have a seed's artist or album, or lie within 0.2 of a seed on 6 of 11 features scaled to 0-1."""
    related = np.isin(data.track_artist[picks], query.artists) | np.isin(
        data.track_album[picks], query.albums[query.albums >= 0]
    )
    gaps = np.abs(data.audio[picks][:, None, _COMPARED] - query.audio[None, :, _COMPARED]) / _RANGES
    return float(np.mean(related | ((gaps <= 0.2).sum(axis=2) >= 6).any(axis=1)))


def variety(picks: Ints, data: Dataset) -> float:
    """Different artists per pick."""
    return len(np.unique(data.track_artist[picks])) / len(picks)


def novelty(picks: Ints, data: Dataset) -> float:
    """Mean surprise in bits: 1 for a track that is in half of all playlists, 10 for one in a thousand."""
    return float(np.mean(-np.log2((data.listings[picks] + 1) / (len(data.playlists) + 1))))


def feature_means(audio: Floats) -> Floats:
    """The mean of each column over the rows that have it, or NaN."""
    known = (~np.isnan(audio)).sum(axis=0)
    return np.where(known > 0, np.nansum(audio, axis=0) / np.maximum(known, 1), np.nan)
