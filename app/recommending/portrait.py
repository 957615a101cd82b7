"""The listener's own playlist, described beside their picks."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import numpy as np

from app.engine import Engine
from app.library.catalog import Catalog, Named
from app.recommending.results import Result
from models.arrays import Floats
from models.audio import COLUMN
from models.base import CannotAnswer
from models.dataset import Query
from models.evaluation.qualities import feature_means

SHOWN = ("energy", "danceability", "valence", "acousticness", "instrumentalness", "speechiness", "tempo")
_CLUSTERS = "playlist-clusters"


def with_portrait(result: Result, query: Query, engine: Engine) -> Result:
    catalog = engine.catalog
    own, picked = _means(query.audio), sound_of([pick.track for pick in result.picks], catalog)
    return msgspec.structs.replace(
        result,
        sound=side_by_side(own, picked),
        cluster=_cluster(query, engine),
        artists=main_artists(query, catalog),
    )


def main_artists(query: Query, catalog: Catalog) -> tuple[str, ...]:
    """The two that the seeds have most of."""
    counted = Counter(query.artists[query.artists >= 0].tolist())
    return tuple(catalog.artist_name(artist) for artist, _ in counted.most_common(2))


def sound_of(tracks: Sequence[Named], catalog: Catalog) -> dict[str, float]:
    """The means of the audio features that are known."""
    return _means(catalog.data.audio[catalog.known(tracks)])


def side_by_side(first: dict[str, float], second: dict[str, float]) -> dict[str, tuple[float, float]]:
    return {name: (first[name], second[name]) for name in first if name in second}


def _means(audio: Floats) -> dict[str, float]:
    means = feature_means(audio)
    return {name: float(means[COLUMN[name]]) for name in SHOWN if not np.isnan(means[COLUMN[name]])}


def _cluster(query: Query, engine: Engine) -> str | None:
    if _CLUSTERS in engine.models:
        with suppress(CannotAnswer):
            number = engine.model(_CLUSTERS).cluster_of(query)  # type: ignore[attr-defined]
            return engine.statistics.clusters[_CLUSTERS].clusters[number].name
    return None
