"""The denoising autoencoder of MMCF, and its loss."""

from typing import Self

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from models.arrays import Floats, Ints
from models.neural.batches import Batch
from models.neural.settings import MmcfSettings
from models.neural.vocabulary import Vocabulary

# A mean of short vectors would leave every sigmoid near its middle, and take many steps to grow out of it.
_INPUT_GAIN, _OUTPUT_GAIN = 32, 4
_START_LENGTH = 0.6
_SAMPLED_ZEROS = 4096
_COLUMN_BLOCK = 2048  # the matrix library prepares a routine for each shape, so there should be few


class Autoencoder(nn.Module):
    """A song's output weights are its own row plus its artist's, so a rare song learns from its artist's others."""

    def __init__(self, vocabulary: Vocabulary, settings: MmcfSettings, tied: bool) -> None:
        super().__init__()
        self.vocabulary, self.settings = vocabulary, settings
        self.encoder = nn.Parameter(torch.empty(len(vocabulary), settings.hidden))
        self.untied = None if tied else nn.Parameter(torch.empty_like(self.encoder))
        self.hidden_bias = nn.Parameter(torch.zeros(settings.hidden))
        self.log_gains = nn.Parameter(torch.zeros(2))
        self.output_bias = nn.Parameter(torch.empty(len(vocabulary)))

    @property
    def decoder(self) -> Tensor:
        return self.encoder if self.untied is None else self.untied

    def started_from(self, directions: Floats) -> Self:
        self.encoder.data = _START_LENGTH * torch.from_numpy(directions) + 0.01 * torch.randn_like(self.encoder)
        self.output_bias.data = torch.from_numpy(self.vocabulary.frequencies / self.settings.zero_weight).log() - 1
        return self

    def copied_from(self, tied: "Autoencoder") -> Self:
        self.load_state_dict(tied.state_dict() | ({} if self.untied is None else {"untied": tied.encoder}))
        return self

    def encode(self, means: Tensor) -> Tensor:
        """The hidden units, centred on 0, from (playlists, hidden) means of the rows of `encoder`."""
        inner, outer = self.log_gains.exp()
        units = (torch.sigmoid(_INPUT_GAIN * inner * means + self.hidden_bias) - 0.5) * _OUTPUT_GAIN * outer
        return functional.dropout(units, 1 - self.settings.hidden_keep, self.training)

    def decode(self, hidden: Tensor, items: Ints) -> Tensor:
        """(playlists, len(items)) log-odds."""
        pairs = torch.as_tensor(np.column_stack([items, self.vocabulary.item_artist[items]]), device=hidden.device)
        rows = functional.embedding_bag(pairs, self.decoder, mode="sum", sparse=True)
        return functional.linear(hidden, rows, self.output_bias[pairs[:, 0]])

    def song_chances(self, hidden: Tensor) -> Floats:
        """`decode` for one playlist and every song, as chances, without copying the rows."""
        songs, products = len(self.vocabulary.songs), hidden @ self.decoder.T
        artists = torch.from_numpy(self.vocabulary.item_artist[:songs])
        return torch.sigmoid(products[:songs] + products[artists] + self.output_bias[:songs]).numpy()

    def backward(self, hidden: Tensor, batch: Batch, rng: Generator) -> None:
        """Back-propagate the weighted cross-entropy of rebuilding `batch`, songs and artists, from `hidden`.

        Items that no playlist of the batch holds are sampled and weighted up, which leaves the gradient unbiased.
        """
        targets = batch.bags(np.ones(batch.items.shape))
        held = np.zeros(len(self.vocabulary), bool)
        held[targets.items] = True
        listed, unlisted = np.flatnonzero(held), np.flatnonzero(~held)
        sampled = rng.choice(unlisted, min(len(unlisted), _SAMPLED_ZEROS + -len(listed) % _COLUMN_BLOCK), replace=False)
        with torch.autocast(hidden.device.type, torch.bfloat16, enabled=_has_fast_bfloat16(hidden.device)):
            log_odds = self.decode(hidden, np.concatenate([listed, sampled]))

        # The gradient is chance - target. Writing it down spares a dense target matrix and several passes over it.
        gradient = log_odds.detach().sigmoid()
        ones = torch.from_numpy(targets.rows), torch.from_numpy(np.cumsum(held)[targets.items] - 1)
        at_ones = gradient[ones] - 1
        gradient *= self.settings.zero_weight
        gradient[:, len(listed) :] *= len(unlisted) / max(len(sampled), 1)
        gradient[ones] = at_ones
        log_odds.backward(gradient)


def _has_fast_bfloat16(device: torch.device) -> bool:
    """Where it is emulated, it is slower than full precision. PyTorch has no public test for a CPU."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
