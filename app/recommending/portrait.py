"""The listener's own playlist, described beside their picks."""

from contextlib import suppress

import msgspec
import numpy as np

from app.engine import Engine
from app.recommending.continuing import tracks_of
from app.recommending.results import Result
from models.audio import COLUMN
from models.base import CannotAnswer
from models.dataset import Query
from models.evaluation.qualities import feature_means

SHOWN = ("energy", "danceability", "valence", "acousticness", "instrumentalness", "speechiness", "tempo")
_CLUSTERS = "playlist-clusters"


def with_portrait(result: Result, query: Query, engine: Engine) -> Result:
    catalog = engine.catalog
    picks = tracks_of([pick.track for pick in result.picks], catalog)
    own, picked = feature_means(query.audio), feature_means(catalog.data.audio[picks])
    pairs = {name: (float(own[COLUMN[name]]), float(picked[COLUMN[name]])) for name in SHOWN}
    sound = {name: pair for name, pair in pairs.items() if not np.isnan(pair).any()}
    return msgspec.structs.replace(result, sound=sound, cluster=_cluster(query, engine))


def _cluster(query: Query, engine: Engine) -> str | None:
    if _CLUSTERS in engine.models:
        with suppress(CannotAnswer):
            number = engine.model(_CLUSTERS).cluster_of(query)  # type: ignore[attr-defined]
            return engine.statistics.clusters[_CLUSTERS].clusters[number].name
    return None
