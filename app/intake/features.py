"""Audio features in a table, on Spotify's scales whichever the exporter used."""

import re
from dataclasses import dataclass
from typing import Self

from app.intake.fields import folded, whole_number
from models.audio import CATEGORIES

# In the order in which Spotify lists them, which exporters keep when they translate the names.
_ALIASES = {
    "danceability": ("danceability", "dance"),
    "energy": ("energy",),
    "key": ("key",),
    "loudness": ("loudness", "loudnessdb", "louddb", "loud"),
    "mode": ("mode",),
    "speechiness": ("speechiness", "speech"),
    "acousticness": ("acousticness", "acoustic"),
    "instrumentalness": ("instrumentalness", "instrumental"),
    "liveness": ("liveness", "live"),
    "valence": ("valence", "happy", "happiness"),
    "tempo": ("tempo", "bpm"),
    "time_signature": ("timesignature",),
}
_DURATIONS = ("durationms", "trackdurationms", "duration", "time", "length")
_SHARES = {"danceability", "energy", "speechiness", "acousticness", "instrumentalness", "liveness", "valence"}
_RANGES = dict.fromkeys(_SHARES, (0, 1)) | {"loudness": (-100, 20), "tempo": (1, 400), "duration_ms": (1e3, 2**31)}
_NOTES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_KEY_NAME = re.compile(r"([a-g])([#♯b♭]?)(?:/[a-g][#♯b♭]?)? ?(m$|min|maj|$)")
_CLOCK = re.compile(r"(\d{1,3}):(\d\d)")


@dataclass(frozen=True)
class FeatureColumns:
    places: dict[str, int]
    whole: int  # what a share of 100% is written as

    @classmethod
    def find(cls, header: list[str], sample: list[list[str]]) -> Self | None:
        """None for a table without danceability, the feature by which models tell that a track has any."""
        names = [folded(name) for name in header]
        places = {
            feature: names.index(alias)
            for feature, aliases in (_ALIASES | {"duration_ms": _DURATIONS}).items()
            for alias in reversed(aliases)
            if alias in names
        }
        if "danceability" not in places:
            start = next((start for row in sample for start in range(len(row)) if _starts_features(row, start)), None)
            if start is None:
                return None
            places |= {feature: start + step for step, feature in enumerate(_ALIASES)}
        shares = [share for row in sample if (share := _number(row[places["danceability"]])) is not None]
        percent = 2 * sum(share > 1 for share in shares) > len(shares)
        return cls(places, 100 if percent else 1)

    def read(self, row: list[str]) -> dict[str, float] | None:
        """The features in `row` that are within their ranges."""
        found: dict[str, float] = {}
        for feature, place in self.places.items():
            value = whole_number(row[place]) if feature == "duration_ms" else _number(row[place])
            if value is None:
                found |= _spelt(feature, row[place].strip().lower())
            else:
                found[feature] = value / (self.whole if feature in _SHARES else 1)
        audio = {feature: value for feature, value in found.items() if _in_range(feature, value)}
        return audio if "danceability" in audio else None


def _starts_features(row: list[str], start: int) -> bool:
    values = (_number(cell) for cell in row[start : start + len(_ALIASES)])
    return len(row) - start >= len(_ALIASES) and all(
        value is not None and _in_range(feature, value) for feature, value in zip(_ALIASES, values, strict=True)
    )


def _in_range(feature: str, value: float) -> bool:
    if feature in CATEGORIES:
        return value.is_integer() and int(value) in CATEGORIES[feature]
    lowest, highest = _RANGES[feature]
    return lowest <= value <= highest


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".").replace("−", "-").rstrip("% "))
    except ValueError:
        return None


def _spelt(feature: str, text: str) -> dict[str, float]:
    if feature == "key" and (key := _KEY_NAME.match(text)):
        pitch = _NOTES[key[1]] + (key[2] in ("#", "♯")) - (key[2] in ("b", "♭"))
        return {"key": float(pitch % 12), "mode": float(key[3] in ("", "maj"))}
    if feature == "mode" and text in ("minor", "major"):
        return {"mode": float(text == "major")}
    if feature == "duration_ms" and (clock := _CLOCK.fullmatch(text)):
        return {"duration_ms": 1000.0 * (60 * int(clock[1]) + int(clock[2]))}
    return {}
