"""Multimodal collaborative filtering (Yang, Jeong, Choi and Lee 2018): autoencoders, and a network for the title."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from models.base import CannotAnswer, Credit, Model, Scores, Training
from models.dataset import Dataset, Query
from models.neural.autoencoder import Autoencoder
from models.neural.bags import ARTISTS_ONLY, SONGS_ONLY, Bags, attribute
from models.neural.batches import Batch, Scheme
from models.neural.course import Course, Stage, course_for
from models.neural.settings import MmcfSettings, read_settings
from models.neural.title_reader import TitleReader, alphabet_of
from models.neural.vocabulary import Vocabulary, lacks_shared_songs
from models.neural.weights import Weights

SEED_WEIGHTS = np.array([1, 0.5])  # of a seed's song and its artist, where the title weighs 1


@dataclass(frozen=True)
class Mmcf(Model):
    settings: MmcfSettings
    vocabulary: Vocabulary
    autoencoder_weights: Weights  # one network per `Scheme`
    alphabet: str  # empty if the library has no titles
    reader_weights: Weights

    @classmethod
    def lacks(cls, data: Dataset) -> str | None:
        return lacks_shared_songs(data)

    @classmethod
    def fit(cls, data: Dataset, training: Training) -> Self:
        settings, alphabet = read_settings(MmcfSettings, "mmcf", training), alphabet_of(data.titles)
        with course_for("mmcf", data, settings, training) as course:
            autoencoders = _train_autoencoders(course, settings)
            reader = _train_reader(course, settings, alphabet, autoencoders[Scheme.ONE_SEED])
        weights = Weights.of(nn.ModuleList(autoencoders))
        return cls(data, settings, course.vocabulary, weights, alphabet, Weights.of(reader))

    def refit(self, data: Dataset, training: Training) -> Self:
        return replace(self, data=data)

    def score(self, query: Query) -> Scores:
        items = self.vocabulary.items_of(query.songs(self.data), query.artists)
        seeds = Bags.per_seed(items, np.outer(query.weights, SEED_WEIGHTS))
        titled = self._reader.can_read(query.title)
        if not (seeds.total or titled):
            raise CannotAnswer("a song or an artist that is in several playlists, or a title")
        title_share = titled / (titled + seeds.total)
        by_seeds, by_title = self._autoencoders[Scheme.serving(query)], self._autoencoders[Scheme.ONE_SEED]
        parts = seeds.parts_of_mean(by_seeds.encoder)
        chances = (1 - title_share) * by_seeds.song_chances(by_seeds.encode(parts.sum(dim=0)))
        title = self._reader([query.title]) if titled else torch.zeros(1, self.settings.hidden)
        if titled:
            chances += title_share * by_title.song_chances(title[0])

        def credit(song: int) -> Credit:
            def chance(network: Autoencoder, hidden: Tensor) -> Tensor:
                return network.decode(hidden, np.array([song])).sigmoid()

            of_seeds = attribute(parts, lambda means: chance(by_seeds, by_seeds.encode(means)))
            (of_title,) = attribute(title, partial(chance, by_title))
            return Credit((1 - title_share) * of_seeds, float(title_share * of_title))

        return self.vocabulary.scores(self.data, query, chances, credit)

    @cached_property
    def _autoencoders(self) -> list[Autoencoder]:
        networks = [_autoencoder_for(scheme, self.vocabulary, self.settings) for scheme in Scheme]
        self.autoencoder_weights.into(nn.ModuleList(networks))
        return networks

    @cached_property
    def _reader(self) -> TitleReader:
        return self.reader_weights.into(TitleReader(self.alphabet, self.settings))


def _autoencoder_for(scheme: Scheme, vocabulary: Vocabulary, settings: MmcfSettings) -> Autoencoder:
    return Autoencoder(vocabulary, settings, tied=scheme == Scheme.ONE_SEED)


def _train_autoencoders(course: Course, settings: MmcfSettings) -> list[Autoencoder]:
    """One per `Scheme`, all from the same tied pretraining."""
    tied = course.train(
        Stage("tied weights", settings.tied_epochs, settings.tied_learning_rate),
        lambda: Autoencoder(course.vocabulary, settings, tied=True).started_from(course.directions(settings.hidden)),
        partial(_hide_and_seek, list(Scheme)),
    )

    def specialise(scheme: Scheme) -> Autoencoder:
        return course.train(
            Stage(scheme.name.lower().replace("_", " "), settings.scheme_epochs, settings.scheme_learning_rate),
            lambda: _autoencoder_for(scheme, course.vocabulary, settings).copied_from(tied),
            partial(_hide_and_seek, [scheme]),
        )

    return [specialise(scheme) for scheme in Scheme]


def _hide_and_seek(schemes: Sequence[Scheme], network: Autoencoder, batch: Batch, rng: Generator) -> None:
    """The input is only songs or only artists, and the target is both."""
    bags = batch.bags(np.outer(batch.shown(schemes, rng), SONGS_ONLY if rng.random() < 0.5 else ARTISTS_ONLY))
    network.backward(network.encode(bags.means(network.encoder)), batch, rng)


def _train_reader(course: Course, settings: MmcfSettings, alphabet: str, frozen: Autoencoder) -> TitleReader:
    titles = course.data.titles

    def backward(reader: TitleReader, batch: Batch, rng: Generator) -> None:
        frozen.backward(reader([titles[playlist] for playlist in batch.playlists]), batch, rng)

    titled = np.flatnonzero(np.diff(titles.starts))
    stage = Stage("titles", settings.title_epochs if alphabet else 0, settings.title_learning_rate, titled)
    return course.train(stage, lambda: TitleReader(alphabet, settings), backward)
