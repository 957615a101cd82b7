"""The second stage: small networks that turn a candidate's features into the chance that it is wanted.

They scored as well as boosted trees on the same features, and answer several times faster.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Bools, Floats
from models.parallel import map_on_threads

NETWORKS = 2  # their log-odds are averaged
WIDTHS = (96, 48)
LEARNING_RATES = (2e-3, 1.5e-3, 1e-3, 4e-4, 1e-4)  # one per stage of training
BATCH = 1024
MIN_BATCHES = 100  # per stage, so that a small library is gone through several times


@dataclass(frozen=True)
class Ranker:
    lowest: Floats  # per feature: values are clipped to what training saw
    highest: Floats
    first: Floats  # (networks, inputs + 1, outputs): a layer's weights, with its bias as the last row
    second: Floats
    last: Floats

    @classmethod
    def fit(cls, features: Floats, hits: Bools, misses_kept: float, report: Callable[[float], None]) -> Self:
        """Overwrites `features`. `misses_kept` is the share of all misses that the examples include."""
        lowest, highest = features.min(axis=0), features.max(axis=0)
        means = features.mean(axis=0, dtype=float).astype(np.float32)
        spreads = features[:: 1 + len(hits) // 100_000].std(axis=0) + np.float32(0.02)
        features -= means
        features /= spreads
        networks = list(map_on_threads(lambda seed: _train(features, hits, seed, report), range(NETWORKS)))
        first, second, last = map(np.stack, zip(*networks, strict=True))
        first[:, :-1] /= spreads[:, None]
        first[:, -1] -= means @ first[:, :-1]
        last[:, -1] += np.log(misses_kept)  # leaving misses out raised the odds by exactly this much
        return cls(lowest, highest, first, second, last)

    def chances(self, features: Floats) -> Floats:
        signal = np.clip(features, self.lowest, self.highest)
        for layer in (self.first, self.second):
            signal = signal @ layer[:, :-1]
            signal += layer[:, -1:]
            np.maximum(signal, 0, out=signal)
        odds = np.exp(np.clip((signal @ self.last[:, :-1] + self.last[:, -1:]).mean(axis=0)[:, 0], -30, 30))
        return odds / (1 + odds)


def _train(features: Floats, hits: Bools, seed: int, report: Callable[[float], None]) -> list[Floats]:
    from sklearn.neural_network import MLPClassifier  # slow to import, and only training needs it

    batch = min(BATCH, len(hits))
    network = MLPClassifier(WIDTHS, batch_size=batch, alpha=0.03, random_state=np.random.RandomState(seed))
    for stage, rate in enumerate(LEARNING_RATES):
        if seed == 0:  # one speaks for all, which keep much the same pace
            report(stage / len(LEARNING_RATES))
        network.set_params(learning_rate_init=rate)
        vars(network).pop("_optimizer", None)  # or it would keep the rate that it was made with
        for _ in range(-(-MIN_BATCHES * batch // len(hits))):
            network.partial_fit(features, hits, classes=[False, True])
    return [np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)]
