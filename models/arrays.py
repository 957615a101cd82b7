"""Containers made only of flat arrays, so that they can be memory-mapped and shared between processes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models.text import digest

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length: row `i` is `values[starts[i] : starts[i + 1]]`."""

    starts: Ints
    values: Ints

    @classmethod
    def of(cls, rows: Sequence[ArrayLike]) -> Self:
        arrays = [np.asarray(row, np.int32) for row in rows]
        return cls(starts_of([len(row) for row in arrays]), np.concatenate([np.empty(0, np.int32), *arrays]))

    @classmethod
    def stacked(cls, parts: Sequence["Ragged"]) -> Self:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(starts_of(lengths), np.concatenate([part.values for part in parts]))

    @classmethod
    def by_column(cls, matrix: Any) -> Self:
        """Row `i` holds the rows of a sparse matrix that have a cell in column `i`."""
        columns = matrix.tocsc()
        return cls(columns.indptr.astype(np.int64), columns.indices.astype(np.int32, copy=False))

    @classmethod
    def grouping(cls, labels: Ints, count: int) -> Self:
        """Row `i` holds the positions whose label is `i`."""
        return cls(starts_of(np.bincount(labels, minlength=count)), np.argsort(labels, kind="stable").astype(np.int32))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int | np.integer[Any]) -> Ints:
        return self.values[self.starts[row] : self.starts[row + 1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def lengths_of(self, rows: Ints) -> Ints:
        return self.starts[rows + 1] - self.starts[rows]

    def take(self, rows: Ints, at_most: int | None = None) -> "Ragged":
        lengths = self.lengths_of(rows) if at_most is None else self.lengths_of(rows).clip(max=at_most)
        starts = starts_of(lengths)
        places = np.repeat(self.starts[rows] - starts[:-1], lengths)
        places += np.arange(starts[-1])
        return Ragged(starts, self.values[places])

    def rows_holding(self, value: int | np.integer[Any]) -> Ints:
        return np.searchsorted(self.starts, np.flatnonzero(self.values == value), "right") - 1

    def sums(self, amounts: Floats, rows: Ints) -> Floats:
        """For each of `rows`, the sum of `amounts` at its values."""
        return np.array([amounts[self[row]].sum() for row in rows.tolist()], np.float32)

    def matrix(self, columns: int) -> Any:
        """A SciPy CSR matrix that counts each value in each row."""
        from scipy import sparse  # slow to import, and only training needs it

        ones = np.ones(len(self.values), np.float32)
        matrix = sparse.csr_matrix((ones, self.values.copy(), self.starts.copy()), shape=(len(self), columns))
        matrix.sum_duplicates()
        return matrix

    def transposed(self, columns: int) -> "Ragged":
        """For each value, the distinct rows that hold it."""
        return Ragged.by_column(self.matrix(columns))


@dataclass(frozen=True)
class Texts:
    """A list of strings."""

    starts: Ints
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode() for text in texts]
        return cls(starts_of([len(text) for text in encoded]), np.frombuffer(b"".join(encoded), np.uint8))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int | np.integer[Any]) -> str:
        return self.utf8[self.starts[position] : self.starts[position + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self.between(0, len(self)))

    def between(self, start: int, stop: int) -> list[str]:
        block = self.utf8[self.starts[start] : self.starts[stop]].tobytes()
        edges = (self.starts[start : stop + 1] - self.starts[start]).tolist()
        return [block[left:right].decode() for left, right in pairwise(edges)]


@dataclass(frozen=True)
class Lookup:
    """A map from strings to positions. Only 64-bit hashes of the strings are kept."""

    digests: Ints
    positions: Ints

    @classmethod
    def of(cls, keys: Iterable[str], positions: ArrayLike | None = None) -> Self:
        """Map each key to its entry in `positions`, or to its own place. The first of equal keys wins."""
        digests, first = np.unique(np.fromiter(map(digest, keys), np.int64), return_index=True)
        return cls(digests, (first if positions is None else np.asarray(positions)[first]).astype(np.int32))

    def find(self, keys: Iterable[str]) -> Ints:
        """The position for each key, or -1."""
        return pick(self.positions, places_in(self.digests, np.fromiter(map(digest, keys), np.int64)), -1)

    def get(self, key: str) -> int | None:
        """As `find`, without the cost of making arrays for one key."""
        place = self.digests.searchsorted(wanted := digest(key))
        position = int(self.positions[place]) if place < len(self.digests) and self.digests[place] == wanted else -1
        return None if position < 0 else position


def starts_of(lengths: ArrayLike) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def places_in(ascending: Ints, wanted: Ints) -> Ints:
    """Where each of `wanted` stands in `ascending`, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    places = np.minimum(ascending.searchsorted(wanted), len(ascending) - 1)
    return np.where(ascending[places] == wanted, places, -1)


def pick(values: NDArray[Any], places: Ints, missing: float) -> NDArray[Any]:
    """`values[places]`, with `missing` where the place is -1."""
    picked = values.take(places, axis=0) if len(values) else np.empty((len(places), *values.shape[1:]), values.dtype)
    picked[places < 0] = missing
    return picked


def largest(values: NDArray[Any], limit: int) -> Ints:
    """The places of the `limit` largest values, largest first."""
    if len(values) <= limit:
        return np.argsort(-values, kind="stable")
    groups = 4 * limit + 64
    if len(values) > 32 * groups:
        # Each group's maximum is one of the values, so the `limit` largest all reach the `limit`th largest of those.
        maxima = values[: len(values) // groups * groups].reshape(-1, groups).max(axis=0)
        contenders = np.flatnonzero(values >= np.partition(maxima, -limit)[-limit])
        places = contenders[np.sort(np.argpartition(-values[contenders], limit - 1)[:limit])]
    else:
        places = np.sort(np.argpartition(-values, limit)[:limit])
    return places[np.argsort(-values[places], kind="stable")]


def ranks_of(scores: Floats) -> Ints:
    """From 1 for the highest, along the last axis. Equal scores are ranked in order of position."""
    return np.argsort(np.argsort(-scores, axis=-1, kind="stable"), axis=-1) + 1


def distinct(values: Ints) -> Ints:
    """Each value once, in order of first appearance."""
    return values[np.sort(np.unique(values, return_index=True)[1])]


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32, copy=False)
