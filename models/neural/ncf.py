"""Neural collaborative filtering (He et al. 2017): one network reads the seeds' songs, and one their artists."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import torch

from models.arrays import Floats
from models.base import CannotAnswer, Credit, Model, Scores, Training
from models.dataset import Dataset, Query
from models.neural.bags import ARTISTS_ONLY, SONGS_ONLY, Bags, attribute
from models.neural.course import Course, Stage, course_for
from models.neural.matcher import Matcher
from models.neural.settings import NcfSettings, read_settings
from models.neural.vocabulary import Vocabulary, lacks_shared_songs
from models.neural.weights import Weights
from models.sound import WIDTH, SoundSpace


@dataclass(frozen=True)
class Ncf(Model):
    settings: NcfSettings
    vocabulary: Vocabulary
    by_songs: Weights
    by_artists: Weights

    @classmethod
    def lacks(cls, data: Dataset) -> str | None:
        return lacks_shared_songs(data)

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        settings = read_settings(NcfSettings, "ncf", training)
        with course_for("ncf", data, settings, training) as course:
            by_songs = _train(course, settings, "playlists and songs", SONGS_ONLY)
            by_artists = _train(course, settings, "artists and songs", ARTISTS_ONLY)
        return cls(data, settings, course.vocabulary, by_songs, by_artists)

    def refit(self, data: Dataset, training: Training) -> Self:
        return replace(self, data=data)

    def score(self, query: Query) -> Scores:
        items = self.vocabulary.items_of(query.songs(self.data), query.artists)
        seeds = [Bags.per_seed(items, np.outer(query.weights, reads)) for reads in (SONGS_ONLY, ARTISTS_ONLY)]
        # A network counts for as much of the query as it knows.
        shares = np.array([1 - self.settings.artist_share, self.settings.artist_share]) * [bags.total for bags in seeds]
        if not shares.any():
            raise CannotAnswer("a song or an artist that is in several playlists")
        views = [
            (float(share), network, bags.parts_of_mean(network.seeds))
            for share, network, bags in zip(shares / shares.sum(), self._networks, seeds, strict=True)
            if share
        ]
        log_odds = torch.cat([share * network(parts.sum(dim=0)[None]) for share, network, parts in views]).sum(dim=0)

        def credit(song: int) -> Credit:
            songs = np.array([[song]])
            by_view = [share * attribute(parts, partial(network, songs=songs)) for share, network, parts in views]
            return Credit(np.sum(by_view, axis=0))

        return self.vocabulary.scores(self.data, query, log_odds.sigmoid().numpy(), credit)

    @cached_property
    def _networks(self) -> list[Matcher]:
        return [weights.into(Matcher(self.vocabulary, self.settings)) for weights in (self.by_songs, self.by_artists)]


def _train(course: Course, settings: NcfSettings, name: str, reads: Floats) -> Weights:
    def build() -> Matcher:
        starts = course.directions(settings.factors), _sounds(course.data, course.vocabulary)
        return Matcher(course.vocabulary, settings).started_from(*starts)

    stage = Stage(name, settings.epochs, settings.learning_rate)
    return Weights.of(course.train(stage, build, lambda network, batch, rng: network.backward(reads, batch, rng)))


def _sounds(data: Dataset, vocabulary: Vocabulary) -> Floats:
    """(items, WIDTH): the mean audio vector of each item's tracks, or zeros where none has audio features."""
    tracks = np.flatnonzero(data.has_audio & (data.listings > 0))
    items = vocabulary.items_of(data.track_song[tracks], data.track_artist[tracks])
    entries, known = np.nonzero(items >= 0)[0], items[items >= 0]
    sums = np.zeros((len(vocabulary), WIDTH), np.float32)
    np.add.at(sums, known, SoundSpace.fit(data).vectors(data.audio[tracks])[entries])
    return sums / np.bincount(known, minlength=len(vocabulary)).clip(min=1).astype(np.float32)[:, None]
