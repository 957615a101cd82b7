"""The ranker's training examples, cut from playlists that the first stage has not seen."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from models.arrays import Bools, Floats, Ints
from models.base import Training
from models.best.candidates import candidates
from models.best.features import features
from models.best.index import Index
from models.best.neighbourhood import Neighbourhood
from models.best.seeds import Seeds
from models.dataset import Dataset, Origin
from models.evaluation.cases import SHORTEST_HELD_OUT, Case, cut
from models.evaluation.metrics import LIST_LENGTH
from models.parallel import map_on_processes, map_on_threads

FOLDS = 6
WORTH_PROCESSES = 300  # playlists
CUTS = {Origin.PERSONAL: 4, Origin.CURATED: 1, Origin.LISTENER: 1}  # per playlist
SEED_COUNTS = np.array([0, 1, 2, 5, 10, 25, 50, 100, 180])
SEED_CHANCES = np.array([1.0, 1.0, 0.4, 2.0, 2.0, 2.5, 1.5, 4.0, 2.0])
MISSES_KEPT = 0.08
_STEP = "Practising on held-out playlists"


T = TypeVar("T")
Examples = tuple[Floats, Bools]


def collect_examples(data: Dataset, training: Training) -> tuple[Examples, Index | None]:
    """The features of candidates, and whether each was a hit. Every hit is kept, and `MISSES_KEPT` of the misses.

    In a large library one fold is enough. Its first stage lacks very little, and is returned to be kept.
    """
    rows = np.random.default_rng(1).permutation(np.flatnonzero(data.playlists.lengths >= SHORTEST_HELD_OUT))
    rows = rows[np.argsort(data.origins[rows], kind="stable")]
    rows = rows[
        np.cumsum(np.array([CUTS[origin] for origin in Origin])[data.origins[rows]]) <= training.practice_queries
    ]
    if data.hardly_changed_by(len(rows)):
        index = Index.fit(data.without(rows), partial(training.progress, "Factorising playlists"))
        index.embedding.stand_for(data)
        found = map_on_threads(partial(_examples_from, data, index), rows.tolist())
        return _joined([each for part in _reported(found, len(rows), training) for each in part]), index
    folds = min(FOLDS, -(-FOLDS * len(rows) // len(data.playlists)))
    spread = map_on_processes if len(rows) >= WORTH_PROCESSES else map
    by_fold = spread(partial(_examples_from_fold, data), [rows[fold::folds] for fold in range(folds)])
    return _joined(list(_reported(by_fold, folds, training))), None


def _reported(outcomes: Iterable[T], count: int, training: Training) -> Iterator[T]:
    training.progress(_STEP, 0)
    for done, outcome in enumerate(outcomes, 1):
        yield outcome
        training.progress(_STEP, done / count)


def _examples_from_fold(data: Dataset, held_out: Ints) -> Examples:
    with threadpool_limits(1):
        index = Index.fit(data.without(held_out), lambda _: None)
        return _joined([found for playlist in held_out.tolist() for found in _examples_from(data, index, playlist)])


def _joined(examples: list[Examples]) -> Examples:
    """Row by row in memory, as training reads them."""
    tables, hits = zip(*examples, strict=True)
    return np.concatenate([np.ascontiguousarray(table) for table in tables]), np.concatenate(hits)


def _examples_from(data: Dataset, index: Index, playlist: int) -> list[Examples]:
    rng = np.random.default_rng(playlist)
    origin = Origin(data.origins[playlist])
    examples = []
    for _ in range(CUTS[origin]):
        case = _random_case(data, playlist, rng)
        seeds = Seeds.of(case.query, data, index)
        near = Neighbourhood.of(seeds, index)
        tracks = candidates(seeds, near, index, LIST_LENGTH, None)
        # A seed that passes for unknown would not be in the library, so it is neither a hit nor a miss.
        tracks = tracks[~np.isin(tracks, case.shown)]
        hits = np.isin(tracks, case.hidden)
        kept = hits | (rng.random(len(tracks)) < MISSES_KEPT)
        table = features(tracks[kept], seeds, near, index, data, curated=origin == Origin.CURATED)
        examples.append((table, hits[kept]))
    return examples


def _random_case(data: Dataset, playlist: int, rng: np.random.Generator) -> Case:
    """Queries as listeners bring them: of any size, with or without a title, and often of unknown tracks."""
    length, has_title = len(data.playlists[playlist]), bool(data.titles[playlist])
    chances = SEED_CHANCES * (0.75 * length >= SEED_COUNTS) * (has_title | (SEED_COUNTS > 0))
    size = round(rng.choice(SEED_COUNTS, p=chances / chances.sum()) * rng.uniform(0.8, 1.2))
    scattered = size > 2 and (rng.random() < (0.5 if size > 15 else 0.15) or data.origins[playlist] == Origin.LISTENER)
    case = cut(data, playlist, size, size == 0 or rng.random() < 0.7, rng if scattered else None)
    unknown_share = rng.choice([0, 0.6, 1], p=[0.8, 0.08, 0.12])
    return replace(case, query=case.query.by_artist_only(rng.random(size) < unknown_share))
