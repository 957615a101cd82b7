"""The character networks of MMCF, which read a title into the autoencoder's hidden layer."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.neural.settings import MmcfSettings
from models.titles import title_terms

MAX_ALPHABET = 4000
_EMBEDDING = 50
_FILTER_WIDTHS = (3, 5, 7, 9)
_DROPOUT = 0.3


def spelling(title: str) -> str:
    """What is read of a title: its words and emoji, folded, each followed by its usual English word."""
    return " ".join(title_terms(title))


def alphabet_of(titles: Iterable[str]) -> str:
    """The commonest characters, of any script, in the spellings of `titles`."""
    counts = Counter(character for title in dict.fromkeys(titles) for character in spelling(title))
    return "".join(character for character, _ in counts.most_common(MAX_ALPHABET))


class Convolutions(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.width = units * len(_FILTER_WIDTHS)
        self.filters = nn.ModuleList(nn.Conv1d(_EMBEDDING, units, size, padding=size // 2) for size in _FILTER_WIDTHS)

    def forward(self, characters: Tensor) -> Tensor:
        return torch.cat([each(characters.mT).max(dim=2).values for each in self.filters], dim=1).relu()


class Recurrence(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.width = 2 * units
        self.gru = nn.GRU(_EMBEDDING, units, batch_first=True, bidirectional=True)

    def forward(self, characters: Tensor) -> Tensor:
        return self.gru(characters)[0].max(dim=1).values


class TitleReader(nn.Module):
    def __init__(self, alphabet: str, settings: MmcfSettings) -> None:
        super().__init__()
        self.codes = {character: code for code, character in enumerate(alphabet, 1)}
        self.length = settings.title_characters
        self.characters = nn.Embedding(len(alphabet) + 1, _EMBEDDING, padding_idx=0)
        self.body = (Convolutions if settings.title_network == "cnn" else Recurrence)(settings.title_units)
        self.output = nn.Linear(self.body.width, settings.hidden)

    def can_read(self, title: str) -> bool:
        return any(self._coded(title))

    def forward(self, titles: Sequence[str]) -> Tensor:
        """(titles, hidden)."""
        codes = torch.tensor([self._coded(title) for title in titles], device=self.output.weight.device)
        return self.output(functional.dropout(self.body(self.characters(codes)), _DROPOUT, self.training))

    def _coded(self, title: str) -> list[int]:
        known = "".join(character for character in spelling(title) if character in self.codes).strip()
        codes = [self.codes[character] for character in known[: self.length]]
        return codes + [0] * (self.length - len(codes))
