"""Narrowing the catalog by mood, tempo, energy, decade and lyrics."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from app.errors import SegueError
from app.library.catalog import Catalog
from app.statistics.facts import Coverage
from models.arrays import Bools
from models.audio import COLUMN

Mood = Literal["sad", "hype", "chill", "romantic", "party"]
Ranges = dict[str, tuple[float, float]]

LAPSED_NOTICE = "The library no longer has the data for one or more of the filters, so those are off."
MAX_TEMPO = 300
MOODS: dict[Mood, Ranges] = {
    "sad": {"valence": (0, 0.33), "energy": (0, 0.58), "speechiness": (0, 0.15)},
    "hype": {"energy": (0.78, 1), "tempo": (100, MAX_TEMPO)},
    "chill": {"energy": (0, 0.5), "valence": (0.2, 1)},
    "romantic": {
        "energy": (0.15, 0.62),
        "valence": (0.25, 0.72),
        "speechiness": (0, 0.08),
        "instrumentalness": (0, 0.3),
    },
    "party": {"danceability": (0.66, 1), "energy": (0.62, 1), "valence": (0.45, 1)},
}

Tempo = Annotated[int, Meta(ge=0, le=MAX_TEMPO)]
Percent = Annotated[int, Meta(ge=0, le=100)]


class Filters(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A track passes a filter only if the library has the data to judge it."""

    mood: Mood | None = None
    min_tempo: Tempo | None = None
    max_tempo: Tempo | None = None
    min_energy: Percent | None = None
    max_energy: Percent | None = None
    decade: Annotated[int, Meta(ge=1900, le=2090, multiple_of=10)] | None = None
    clean: bool = False  # no explicit lyrics

    def check(self, coverage: Coverage) -> None:
        for name, lowest, highest in self._ranges():
            if lowest > highest:
                raise SegueError("empty_range", f"The lowest {name} is above the highest, so no song could pass.")
        needs = {"audio features": (self._ranges(), coverage.audio), "release years": (self.decade, coverage.decades)}
        needs["explicit-lyrics flags"] = (self.clean, coverage.explicit)
        for data, (used, present) in needs.items():
            if used and not present:
                raise SegueError("filter_unavailable", f"This library lacks the {data} that the filter needs.")

    def within(self, coverage: Coverage) -> "Filters":
        """Those that can still be applied. Stored filters may have been chosen under another library."""
        by_sound = self if coverage.audio else Filters()
        decade = self.decade if coverage.decades else None
        return replace(by_sound, decade=decade, clean=self.clean and coverage.explicit)

    def passing(self, catalog: Catalog) -> Bools:
        allowed = catalog.data.named.copy()
        for name, lowest, highest in self._ranges():
            column = np.ascontiguousarray(catalog.data.audio[:, COLUMN[name]])
            allowed &= (column >= lowest) & (column <= highest)
        if self.decade:
            allowed &= catalog.years // 10 == self.decade // 10
        if self.clean:
            allowed &= catalog.explicit == 0
        return allowed

    def _ranges(self) -> list[tuple[str, float, float]]:
        ranges = [(name, *span) for name, span in MOODS[self.mood].items()] if self.mood else []
        for name, lowest, highest, unit in (
            ("tempo", self.min_tempo, self.max_tempo, 1),
            ("energy", self.min_energy, self.max_energy, 100),
        ):
            if lowest is not None or highest is not None:
                ranges.append((name, (lowest or 0) / unit, np.inf if highest is None else highest / unit))
        return ranges
