"""A query as `best` reads it: bounded in size, with its seeds summed by song and by artist."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from models.arrays import Floats, Ints, largest, pick, places_in
from models.best.index import SOUND, Index
from models.dataset import Dataset, Query
from models.text import words

MAX_SEEDS = 200
LATEST_SEEDS = 25  # always among those kept, when the order means something
RECENCY = np.array([np.inf, 10, 2], np.float32)  # how many seeds back a weight falls to 1/e
DAMPING = 0.45  # how much less a popular seed says about taste
_LONGEST_NAME = 4


@dataclass(frozen=True)
class Tally:
    """Seeds summed by a label that they share."""

    labels: Ints  # ascending
    weights: Floats  # (labels, RECENCY)

    @classmethod
    def of(cls, labels: Ints, weights: Floats) -> Self:
        distinct, place = np.unique(labels[labels >= 0], return_inverse=True)
        totals = np.zeros((len(distinct), weights.shape[1]), np.float32)
        np.add.at(totals, place, weights[labels >= 0])
        return cls(distinct.astype(np.int32), totals)

    def at(self, labels: Ints) -> Floats:
        return pick(self.weights, places_in(self.labels, labels), 0)


@dataclass(frozen=True)
class Seeds:
    named: Ints  # every track of the whole query
    kept: Ints  # the places in the whole query of those that are used
    query: Query
    songs: Ints  # per seed, or -1 if no playlist has it
    vectors: Floats  # per seed, of length 1 or 0
    by_song: Tally
    by_artist: Tally
    by_album: Tally
    by_unknown_artist: Tally  # only the seeds that no playlist has
    terms: list[str]
    titled_artists: Ints  # artists that the title names
    title_coverage: Floats  # the share of the title's words that each one's name takes up

    @classmethod
    def of(cls, whole: Query, data: Dataset, index: Index) -> Self:
        kept = _bounded(whole)
        query = whole.take(kept)
        query = replace(query, weights=query.weights / (query.weights.mean() if len(query) else 1))
        ages = np.arange(len(query))[::-1, None] * query.ordered
        fading = (query.weights[:, None] * np.exp(-np.minimum(ages / RECENCY, 30))).astype(np.float32)
        songs = query.songs(data)
        songs[pick(index.song_listings, songs, 0) == 0] = -1
        return cls(
            whole.known_tracks,
            kept,
            query,
            songs,
            index.embedding.blended_vectors(songs, query.artists),
            Tally.of(songs, fading),
            Tally.of(query.artists, fading),
            Tally.of(query.albums, fading),
            Tally.of(np.where(songs < 0, query.artists, -1), fading),
            index.titles.known_terms(query.title),
            *_artists_in_title(query.title, data, index),
        )

    def song_strengths(self, index: Index) -> Floats:
        """(songs, RECENCY): what sharing each seed song says about a playlist."""
        return self.by_song.weights * (index.song_listings[self.by_song.labels, None] + 2) ** -DAMPING

    def artist_strengths(self, index: Index) -> Floats:
        """As `song_strengths`. An artist counts for more where their song is unknown."""
        labels = self.by_artist.labels
        weights = np.sqrt(self.by_artist.weights + 3 * self.by_unknown_artist.at(labels))
        return weights * (index.artist_facts[labels, :1] + 2) ** -DAMPING

    def sound(self, index: Index) -> Floats:
        """(seeds, SOUND) for the seeds whose sound is known, from the library or from the listener's file."""
        given = index.scale.standardised(self.query.audio[self.songs < 0, : len(SOUND)])
        return np.concatenate([index.sound[self.songs[self.songs >= 0]], given[~np.isnan(given).any(axis=1)]])


def _bounded(query: Query) -> Ints:
    usable = np.flatnonzero(query.artists >= 0)
    if len(usable) <= MAX_SEEDS:
        return usable
    # A weighted sample (Efraimidis and Spirakis), seeded so that the same query gets the same answer.
    priority = np.random.default_rng(0).random(len(usable)) ** (query.weights[usable] ** -2.0)
    priority[len(usable) - LATEST_SEEDS * query.ordered :] = 2
    return usable[np.sort(largest(priority, MAX_SEEDS))]


def _artists_in_title(title: str, data: Dataset, index: Index) -> tuple[Ints, Floats]:
    said = words(title)[:12]
    runs = [said[i : i + n] for n in range(_LONGEST_NAME, 0, -1) for i in range(len(said) - n + 1)]
    runs += [["the", *run] for run in runs]
    artists = data.artist_by_words.find(" ".join(run) for run in runs)
    listed = np.flatnonzero(pick(index.artist_facts[:, 0], artists, 0) > 0)
    artists, first = np.unique(artists[listed], return_index=True)
    return artists, np.array([min(len(runs[run]) / len(said), 1) for run in listed[first]], np.float32)
