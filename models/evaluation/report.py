"""The results of an evaluation, as they are stored and shown."""

from dataclasses import dataclass, field

from models.evaluation.metrics import Estimate

Scoreboard = dict[str, Estimate]


@dataclass(frozen=True)
class FeatureMeans:
    hidden: float
    picks: float
    gap: Estimate  # the mean distance between the two, playlist by playlist


@dataclass(frozen=True)
class ModelReport:
    overall: Scoreboard  # the challenge's metrics, as the mean of the categories
    categories: dict[str, Scoreboard]
    five_picks: Scoreboard  # as a listener sees them: hit, variety, novelty, and the mean score beside the precision
    coverage: float  # the share of the catalogue's songs that were ever among the five picks
    artists_only: Estimate | None  # NDCG on "first 10" when only the seeds' artists are known
    split: Scoreboard  # with 80% shown: hits among as many picks as were hidden, and the good-pick rate
    feature_means: dict[str, FeatureMeans]
    milliseconds: float  # the median for five picks


@dataclass(frozen=True)
class Evaluation:
    library: str = ""  # the fingerprint of the sources
    playlists: int = 0
    queries: int = 0
    models: dict[str, ModelReport] = field(default_factory=dict)
    random_good_picks: Estimate | None = None
    rating_errors: Scoreboard = field(default_factory=dict)  # RMSE by rating model
    group_rankings: dict[str, Scoreboard] = field(default_factory=dict)
    moods: dict[str, Scoreboard] = field(default_factory=dict)  # by model
