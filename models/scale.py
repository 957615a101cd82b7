"""Standardising columns that may have gaps."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats

LIMIT = 4  # standard deviations; a 70-minute track would otherwise decide every distance that it is part of


@dataclass(frozen=True)
class Scale:
    means: Floats
    spreads: Floats

    @classmethod
    def fit(cls, rows: Floats) -> Self:
        known = [column[~np.isnan(column)] for column in rows.T]
        means = [column.mean(dtype=float) if len(column) else 0 for column in known]
        spreads = np.array([column.std(dtype=float) if len(column) else 1 for column in known], np.float32)
        return cls(np.array(means, np.float32), np.where(spreads > 1e-6, spreads, 1))

    def standardised(self, rows: Floats) -> Floats:
        """Gaps stay NaN."""
        return np.clip((rows - self.means) / self.spreads, -LIMIT, LIMIT).astype(np.float32, copy=False)
