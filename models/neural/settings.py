"""What an operator can set for each neural model, in its table of a TOML file."""

from dataclasses import dataclass, fields
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from models.base import BadSettings, Training

Count = Annotated[int, Meta(ge=1)]
Width = Annotated[int, Meta(ge=1, le=2048)]
Rate = Annotated[float, Meta(gt=0, le=1)]


@dataclass(frozen=True)
class NeuralSettings:
    min_playlists: Count = 3  # a song or artist in fewer playlists gets no vector
    max_songs: Count = 200_000  # the most listed songs are kept; this bounds memory and the time per query
    max_artists: Count = 50_000  # likewise, but the artists of the kept songs are always kept
    batch: Width = 128  # playlists per step
    epoch_playlists: Count = 100_000  # an epoch draws as many playlists as the library has, up to this
    seed: Annotated[int, Meta(ge=0)] = 0  # of every random choice


@dataclass(frozen=True)
class NcfSettings(NeuralSettings):
    factors: Width = 128  # the width of the GMF branch
    embedding: Width = 32  # the width of the MLP branch's embeddings; each of its two layers halves its input
    positives: Width = 32  # songs drawn from each playlist per step
    negatives: Width = 512  # songs drawn from the library per step, which the batch shares
    epochs: Count = 12  # for each of the two networks
    learning_rate: Rate = 0.001
    artist_share: Annotated[float, Meta(gt=0, lt=1)] = 0.5  # the artist network's part in the combined log-odds


@dataclass(frozen=True)
class MmcfSettings(NeuralSettings):
    hidden: Width = 128  # sigmoid units
    hidden_keep: Rate = 0.7  # the share of them that dropout keeps
    zero_weight: Rate = 0.55  # the weight in the loss of what a playlist does not hold
    tied_epochs: Count = 3  # of pretraining, on all four denoising schemes at once
    tied_learning_rate: Rate = 0.001
    scheme_epochs: Count = 4  # for each scheme's own copy afterwards
    scheme_learning_rate: Rate = 0.0007
    title_network: Literal["cnn", "rnn"] = "cnn"  # convolutions over the characters, or a two-way GRU
    title_characters: Width = 25  # how much of a title is read
    title_units: Width = 100  # filters of each width, or GRU units in each direction
    title_epochs: Count = 12
    title_learning_rate: Rate = 0.003


Settings = TypeVar("Settings", bound=NeuralSettings)


def read_settings(kind: type[Settings], model: str, training: Training) -> Settings:
    """Raises BadSettings."""
    table, known = training.settings.get(model, {}), [field.name for field in fields(kind)]
    for name in table:
        if name not in known:
            raise BadSettings(f"[{model}] has no setting “{name}”. It has {', '.join(known)}.")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).rpartition(" - at ")
        raise BadSettings(f"[{model}] {name.strip('`$.')}: {problem}") from error
