"""Reading the song list and its scenes, and deriving audio features from their tags."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from models.audio import FEATURES

FOLDER = Path(__file__).parent
_SHAPED = ["danceability", "energy", "valence", "acousticness", "tempo"]
_MOOD_SHIFTS = {
    "sad": (-0.06, -0.15, -0.28, 0.15, -8),
    "hype": (0.03, 0.16, 0.03, -0.08, 10),
    "chill": (0.0, -0.2, 0.0, 0.18, -10),
    "romantic": (-0.02, -0.1, 0.02, 0.1, -6),
    "party": (0.12, 0.1, 0.14, -0.06, 3),
    "happy": (0.04, 0.04, 0.24, 0.0, 3),
    "angry": (-0.06, 0.16, -0.2, -0.08, 10),
    "dreamy": (-0.08, -0.12, -0.08, 0.1, -5),
}


def read_scenes() -> pd.DataFrame:
    scenes = _read(FOLDER / "scenes.tsv").set_index("scene")
    return scenes.assign(near=scenes.near.str.split(","), titles=scenes.titles.str.split("|"))


def read_songs() -> pd.DataFrame:
    """Within a scene, the best-known songs come first."""
    songs = pd.concat(map(_read, sorted((FOLDER / "songs").glob("*.tsv"))), ignore_index=True)
    return songs.assign(moods=songs.moods.str.split(","))


def simulate_audio(songs: pd.DataFrame, scenes: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Each scene's typical sound, shifted by the song's moods, with some noise."""
    count, typical = len(songs), scenes.loc[songs.scene].reset_index()
    shifts = np.array([np.sum([_MOOD_SHIFTS[mood] for mood in moods], axis=0) for moods in songs.moods])
    audio = typical[_SHAPED] + shifts + rng.normal(0, [0.06, 0.06, 0.07, 0.07, 11], (count, len(_SHAPED)))
    for name in ("instrumentalness", "speechiness"):
        audio[name] = typical[name] * rng.lognormal(0, 0.25, count)
    audio["liveness"] = rng.beta(2, 10, count)
    shares = audio.columns.drop("tempo")
    audio[shares] = audio[shares].clip(0.001, 0.99)
    audio["loudness"] = -21 + 18 * np.sqrt(audio.energy) + rng.normal(0, 1, count)
    audio["duration_ms"] = (typical.minutes * 60_000 * rng.lognormal(0, 0.13, count)).round()
    audio["key"] = rng.integers(12, size=count)
    audio["mode"] = rng.random(count) < 0.4 + 0.45 * audio.valence
    audio["time_signature"] = np.where(rng.random(count) < 0.07, 3, 4)
    return audio[list(FEATURES)].astype(float)


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, dtype={"title": str})
