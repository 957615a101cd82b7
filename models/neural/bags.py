"""Sparse inputs: weighted bags of items, which a network reads by adding up their vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.arrays import Floats, Ints

SONGS_ONLY, ARTISTS_ONLY = np.eye(2)  # factors for the columns of `Vocabulary.items_of`
_PATH_POINTS = 16


@dataclass(frozen=True)
class Bags:
    count: int
    rows: Ints  # ascending: the bag that each item is in
    items: Ints
    weights: Floats

    @classmethod
    def of(cls, count: int, rows: Ints, items: Ints, weights: Floats) -> Self:
        """`items` and `weights` are (len(rows), 2). Unknown and weightless items are left out."""
        entries, columns = np.nonzero((items >= 0) & (weights > 0))
        return cls(count, rows[entries], items[entries, columns], weights[entries, columns])

    @classmethod
    def per_seed(cls, items: Ints, weights: Floats) -> Self:
        """A query, with a bag for each seed so that credit can be traced to it."""
        return cls.of(len(items), np.arange(len(items)), items, weights)

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    def means(self, table: Tensor) -> Tensor:
        """(bags, width): each bag's weighted mean of the rows of `table`. An empty bag gives zeros."""
        return replace(self, weights=self.weights / np.bincount(self.rows, self.weights)[self.rows])._sums(table)

    def parts_of_mean(self, table: Tensor) -> Tensor:
        """(bags, width): these add up to the weighted mean of all the bags' items."""
        return replace(self, weights=self.weights / self.total)._sums(table)

    def _sums(self, table: Tensor) -> Tensor:
        starts = np.searchsorted(self.rows, np.arange(self.count))
        items, offsets, weights = (
            torch.as_tensor(array, device=table.device)
            for array in (self.items, starts, self.weights.astype(np.float32))
        )
        return functional.embedding_bag(items, table, offsets, mode="sum", per_sample_weights=weights, sparse=True)


def attribute(parts: Tensor, score: Callable[[Tensor], Tensor]) -> Floats:
    """Split score(sum of `parts`) - score(0) among the parts, by integrated gradients (Sundararajan et al. 2017).

    `score` maps (points, width) to one value per point.
    """
    path = ((torch.arange(_PATH_POINTS)[:, None] + 0.5) / _PATH_POINTS * parts.sum(dim=0)).requires_grad_()
    (slopes,) = torch.autograd.grad(score(path).sum(), path)
    return (parts @ slopes.mean(dim=0)).numpy()
