"""The network of NCF, which judges a playlist and a song as a pair, and its loss."""

from typing import Self

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Floats, Ints
from models.neural.batches import Batch, Scheme
from models.neural.settings import NcfSettings
from models.neural.vocabulary import Vocabulary, fitted_to

_GMF_GAIN = 10  # the products of unit vectors span too little to serve as log-odds
_SOUND_SCALE = 0.3
_NEGATIVE_POWER = 0.75  # hits are drawn more often than rare songs, but less than in proportion


class Matcher(nn.Module):
    """GMF and MLP branches under a fusion layer. A playlist's embedding is the mean of its rows of `seeds`."""

    def __init__(self, vocabulary: Vocabulary, settings: NcfSettings) -> None:
        super().__init__()
        self.vocabulary, self.settings = vocabulary, settings
        songs, width, last = len(vocabulary.songs), settings.embedding, -(-settings.embedding // 2)
        self.seeds = nn.Parameter(torch.empty(len(vocabulary), settings.factors + width))
        self.gmf_songs = nn.Parameter(torch.empty(songs, settings.factors))
        self.mlp_songs = nn.Parameter(torch.empty(songs, width))
        self.song_bias = nn.Parameter(torch.empty(songs))
        # One layer over the joined embeddings, in two halves so that neither is repeated for every pair.
        self.from_playlist, self.from_song = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.second = nn.Linear(width, last)
        self.fuse_gmf, self.fuse_mlp = nn.Parameter(torch.ones(settings.factors)), nn.Linear(last, 1)

    def started_from(self, directions: Floats, sounds: Floats) -> Self:
        """Each has a row per item. The GMF branch starts from `directions`, and the MLP branch from `sounds`."""
        songs = len(self.vocabulary.songs)
        with_artists = (directions[:songs] + directions[self.vocabulary.item_artist[:songs]]) / 2
        sounds = _SOUND_SCALE * fitted_to(sounds, self.settings.embedding)
        starts = np.hstack([directions, sounds]), with_artists, sounds[:songs]
        for table, start in zip((self.seeds, self.gmf_songs, self.mlp_songs), starts, strict=True):
            table.data = torch.from_numpy(start) + 0.01 * torch.randn_like(table)
        frequencies = self.vocabulary.frequencies[:songs]
        self.song_bias.data = torch.from_numpy(frequencies / frequencies.sum()).log() - 1
        return self

    def forward(self, playlists: Tensor, songs: Ints | None = None) -> Tensor:
        """The log-odds that a playlist's next song is this one, as (playlists, songs).

        `songs` is (playlists, songs), or (1, songs) to ask about the same for each. The default is all of them.
        """
        gmf_songs, mlp_songs, bias = (
            table[None] if songs is None else _rows(table, songs)
            for table in (self.gmf_songs, self.mlp_songs, self.song_bias)
        )
        gmf_playlists, mlp_playlists = playlists.split([self.settings.factors, self.settings.embedding], dim=1)
        gmf = torch.einsum("pf,psf->ps", gmf_playlists * self.fuse_gmf * _GMF_GAIN, gmf_songs)
        first = (self.from_playlist(mlp_playlists)[:, None] + self.from_song(mlp_songs)).relu_()
        return gmf + self.fuse_mlp(self.second(first).relu_())[..., 0] + bias

    def backward(self, reads: Floats, batch: Batch, rng: Generator) -> None:
        """Back-propagate the cross-entropy of telling a playlist's songs from sampled ones.

        `reads` is `SONGS_ONLY` or `ARTISTS_ONLY`: what the network sees of the playlist's seeds.
        """
        settings, song_count, device = self.settings, len(self.vocabulary.songs), self.seeds.device
        playlists = batch.bags(np.outer(batch.shown(list(Scheme), rng), reads)).means(self.seeds)
        known = batch.items[:, 0] >= 0
        rows, songs = batch.rows[known], batch.items[known, 0]
        counts = np.bincount(rows, minlength=len(batch))
        able = np.flatnonzero(counts)
        if not len(able):
            return
        draws = rng.integers(counts[able, None], size=(len(able), settings.positives))
        positives = songs[np.searchsorted(rows, able)[:, None] + draws]
        noise = self.vocabulary.frequencies[:song_count].astype(float) ** _NEGATIVE_POWER
        noise /= noise.sum()
        negatives = rng.choice(song_count, (1, settings.negatives), p=noise)
        absent = ~np.isin(able[:, None] * song_count + negatives, rows * song_count + songs)

        def log_odds(candidates: Ints) -> Tensor:
            # Less the odds that the sampling alone explains, so that the network itself learns what a query needs.
            expected = np.log(noise[candidates] * settings.negatives / settings.positives, dtype=np.float32)
            return self(playlists[able], candidates) - torch.as_tensor(expected, device=device)

        misses = functional.softplus(log_odds(negatives)) * torch.as_tensor(absent, device=device)
        (functional.softplus(-log_odds(positives)).sum() + misses.sum()).backward()


def _rows(table: Tensor, items: Ints) -> Tensor:
    places = torch.as_tensor(items, device=table.device)
    return table[places] if table.dim() == 1 else functional.embedding(places, table, sparse=True)
