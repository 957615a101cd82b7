"""Playlists and listeners made up from the songs' tags, the same on every run."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from app.library.records import AUDIO, Batch, Listener, Playlist, Track
from app.library.starter.tags import read_scenes, read_songs, simulate_audio
from models.arrays import Floats, Ints

PLAYLISTS_PER_REACH = 6
MOOD_PLAYLISTS, DECADE_PLAYLISTS, LISTENERS = 45, 16, 200
_MOOD_TITLES = {
    "sad": ["sad", "sad songs", "heartbreak", "breakup", "rainy day", "feels"],
    "hype": ["workout", "gym", "running", "hype", "pump up", "lit", "driving"],
    "chill": ["chill", "sunday morning", "rainy sunday", "coffee", "relax", "dinner", "study", "autumn"],
    "romantic": ["love songs", "wedding", "date night", "romantic", "slow dance"],
    "party": ["party", "dance", "friday night", "pregame", "dance party"],
    "happy": ["happy", "summer", "roadtrip", "good vibes", "beach", "feel good", "cooking"],
    "angry": ["angry", "rage", "lifting", "gaming"],
    "dreamy": ["sleep", "late night", "dreamy", "focus", "yoga", "winter"],
}


def simulate() -> Batch:
    rng = np.random.default_rng(1954)
    songs, scenes = read_songs(), read_scenes()
    audio = simulate_audio(songs, scenes, rng)
    tracks = [
        Track(song.artist, song.title, year=song.year, duration_ms=int(sound.duration_ms), audio=AUDIO.pack(*sound))
        for song, sound in zip(songs.itertuples(), audio.itertuples(index=False), strict=True)
    ]
    crowd = _Crowd(songs, scenes, rng)
    playlists = [Playlist(str(key), title, chosen) for key, (title, chosen) in enumerate(crowd.playlists())]
    listeners = [Listener(f"demo-{number:03}", *crowd.plays()) for number in range(1, LISTENERS + 1)]
    return Batch.of(tracks, playlists, listeners)


class _Crowd:
    def __init__(self, songs: pd.DataFrame, scenes: pd.DataFrame, rng: np.random.Generator) -> None:
        self._songs, self._scenes, self._rng = songs, scenes, rng
        self._artists = pd.factorize(songs.artist)[0]
        self._years = songs.year.to_numpy()
        self._fame = (songs.groupby("scene").cumcount().to_numpy() + 6.0) ** -0.7
        self._moods = {mood: np.array([mood in moods for moods in songs.moods]) for mood in _MOOD_TITLES}
        self._circles = {
            scene: (songs.scene == scene).to_numpy() + 0.04 * songs.scene.isin(near).to_numpy()
            for scene, near in scenes.near.items()
        }

    def playlists(self) -> Iterator[tuple[str, Ints]]:
        rng = self._rng
        for scene in self._scenes.itertuples():
            for _ in range(4 + PLAYLISTS_PER_REACH * scene.reach):
                leaning = 1 + 2 * self._moods[rng.choice(list(self._moods))]
                yield str(rng.choice(scene.titles)), self._draw(self._circles[scene.Index] * leaning, 12, 45)
        for mood, titles in _MOOD_TITLES.items():
            for _ in range(MOOD_PLAYLISTS):
                yield str(rng.choice(titles)), self._draw(self._taste(4, mood) * (0.01 + self._moods[mood]), 15, 60)
        for decade in range(1950, 2030, 10):
            during = self._years // 10 == decade // 10
            for _ in range(DECADE_PLAYLISTS):
                title = f"{decade % 100}s" if decade < 2000 else f"{decade}s"
                yield title + str(rng.choice(["", " hits"])), self._draw((0.03 + self._taste(12)) * during, 30, 110)
        for artist, its_songs in self._songs.groupby("artist"):
            if len(its_songs) >= 8:
                own = self._songs.index.isin(its_songs.index)
                yield str(artist), self._draw(200 * own + self._circles[its_songs.scene.mode()[0]], 15, 25)

    def plays(self) -> tuple[Ints, Ints]:
        """One listener's songs and play counts. Songs at the heart of their taste are played more."""
        taste = self._taste(3)
        songs = self._draw(taste, 25, 120)
        liking = (taste * self._fame)[songs]
        return songs, 1 + self._rng.poisson(self._rng.lognormal(1.2, 0.6) * liking / liking.mean())

    def _taste(self, size: int, mood: str | None = None) -> Floats:
        """The circles of a few scenes: one chosen by reach and mood, and others that lead on from it."""
        weights = self._scenes.reach.to_numpy() ** 3.0
        if mood:
            weights *= (
                pd.Series(self._moods[mood]).groupby(self._songs.scene).mean()[self._scenes.index].to_numpy() ** 1.5
            )
        chosen = [self._rng.choice(self._scenes.index, p=weights / weights.sum())]
        while len(chosen) < size:
            chosen.append(self._rng.choice(self._scenes.near[self._rng.choice(chosen)]))
        return np.sum([self._circles[scene] for scene in chosen], axis=0)

    def _draw(self, appeal: Floats, shortest: int, longest: int) -> Ints:
        """Songs by appeal and fame, leaning to some artists and to one era, as a person does."""
        era = self._rng.choice(self._years, p=appeal / appeal.sum())
        favour = self._rng.lognormal(0, 0.9, self._artists.max() + 1)[self._artists]
        weights = appeal * self._fame * favour * (0.15 + np.exp(-np.abs(self._years - era) / 8))
        size = min(self._rng.integers(shortest, longest), np.count_nonzero(weights))
        return self._rng.choice(len(weights), size, replace=False, p=weights / weights.sum())
