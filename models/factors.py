"""Implicit-feedback matrix factorisation by alternating least squares (Hu, Koren and Volinsky 2008).

The fixed side is whitened before each half step. Each row's system then becomes the identity plus one term per entry,
so conjugate gradients cost time in proportion to the entries, with no factors-by-factors product per row.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from models.arrays import Floats, Ints, unit_rows
from models.kernels import compiled
from models.parallel import WORKERS

_ROWS_AT_ONCE = 2048
_GRADIENT_STEPS = 3


@dataclass(frozen=True)
class FactorSettings:
    size: int
    confidence: float  # how much more a listed item counts than an unlisted one
    penalty: float
    rounds: int


@dataclass(frozen=True)
class Factors:
    items: Floats  # (items, size), whitened
    confidence: float

    @classmethod
    def fit(cls, matrix: Any, settings: FactorSettings, report: Callable[[float], None]) -> tuple[Self, Floats]:
        """Factorise a CSR matrix of (playlists, items), whose cells scale the confidence.

        Also returns each playlist's vector, scaled to length 1.
        """
        by_item = matrix.T.tocsr()
        items = np.random.default_rng(0).standard_normal((matrix.shape[1], settings.size), np.float32) * 0.01
        playlists = np.zeros((matrix.shape[0], settings.size), np.float32)
        for done in range(settings.rounds):
            playlists = _half_step(matrix, items, playlists, settings)
            items = _half_step(by_item, playlists, items, settings)
            report((done + 1) / settings.rounds)
        whiten, colour = _whitening(items, settings.penalty)
        return cls(items @ whiten, settings.confidence), unit_rows(playlists @ colour)

    def fold_in(self, items: Ints, weights: Floats) -> Floats:
        """For a new playlist, how much of each of its items' vectors its own vector is made of."""
        own = self.items[items]
        return np.linalg.solve(own @ own.T + np.diag(1 / (self.confidence * weights)), np.ones(len(items), np.float32))


def _whitening(vectors: Floats, penalty: float) -> tuple[Floats, Floats]:
    """A matrix that turns the penalised Gram matrix of `vectors` into the identity, and its inverse transposed."""
    root = np.linalg.cholesky((vectors.T @ vectors).astype(np.float64) + penalty * np.eye(vectors.shape[1]))
    return np.linalg.inv(root).T.astype(np.float32), root.astype(np.float32)


def _half_step(matrix: Any, fixed: Floats, moving: Floats, settings: FactorSettings) -> Floats:
    whiten, colour = _whitening(fixed, settings.penalty)
    basis, solved = fixed @ whiten, moving @ colour
    starts, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    confidences = matrix.data * np.float32(settings.confidence)

    def improve(first: int) -> None:
        last = first + _ROWS_AT_ONCE
        _improve_rows(solved[first:last], starts[first : last + 1], columns, confidences, basis)

    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(improve, range(0, len(solved), _ROWS_AT_ONCE)))
    return solved @ whiten.T


@compiled
def _improve_rows(solved: Floats, starts: Ints, columns: Ints, confidences: Floats, basis: Floats) -> None:
    size = solved.shape[1]
    residual, direction, image = np.empty(size, np.float32), np.empty(size, np.float32), np.empty(size, np.float32)
    for row in range(len(solved)):
        own, weights = columns[starts[row] : starts[row + 1]], confidences[starts[row] : starts[row + 1]]
        vector = solved[row]
        _apply(vector, own, weights, basis, np.float32(1), image)
        for axis in range(size):
            residual[axis] = direction[axis] = -image[axis]
        error = _dot(residual, residual)
        for _ in range(_GRADIENT_STEPS):
            if error < 1e-12:
                break
            _apply(direction, own, weights, basis, np.float32(0), image)
            stride = error / _dot(direction, image)
            for axis in range(size):
                vector[axis] += stride * direction[axis]
                residual[axis] -= stride * image[axis]
            previous, error = error, _dot(residual, residual)
            for axis in range(size):
                direction[axis] = residual[axis] + error / previous * direction[axis]


@compiled
def _apply(vector: Floats, own: Ints, weights: Floats, basis: Floats, target: np.float32, image: Floats) -> None:
    """Set `image` to the gradient at `vector` (for a `target` of 1), or to the curvature along it (for 0)."""
    for axis in range(len(vector)):
        image[axis] = vector[axis]
    for entry in range(len(own)):
        other = basis[own[entry]]
        amount = weights[entry] * (_dot(other, vector) - target) - target
        for axis in range(len(vector)):
            image[axis] += amount * other[axis]


@compiled
def _dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for axis in range(len(left)):
        total += left[axis] * right[axis]
    return total
