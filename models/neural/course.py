"""A training run: stages that each train one network, and leave a checkpoint after every epoch."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from numpy.random import Generator

from models.arrays import Floats, Ints
from models.base import Training
from models.dataset import Dataset
from models.embedding import Embedding
from models.neural.batches import Batch
from models.neural.settings import NeuralSettings
from models.neural.vocabulary import Vocabulary
from models.neural.weights import Network
from models.progress import Progress
from models.text import digest

MIN_STEPS = 10  # per epoch, so that a small library is gone through several times
_FORMAT = 1  # raise it when a change to the networks makes older checkpoints unusable


@dataclass(frozen=True)
class Stage:
    name: str  # completes "Training mmcf: …"
    epochs: int
    learning_rate: float
    playlists: Ints | None = None  # those to draw from, if not all


@dataclass(frozen=True)
class Course:
    model: str
    data: Dataset
    vocabulary: Vocabulary
    settings: NeuralSettings
    progress: Progress
    folder: Path | None
    device: torch.device

    def directions(self, width: int) -> Floats:
        """(items, width): vectors to start from, in which items that are listed together already lie close."""
        embedding = Embedding.of(self.data, partial(self.progress, "Factorising playlists"))
        return self.vocabulary.directions(embedding, width)

    def train(
        self, stage: Stage, build: Callable[[], Network], backward: Callable[[Network, Batch, Generator], None]
    ) -> Network:
        """Build a network and train it with Adam, from the stage's checkpoint if there is one.

        `backward` adds one batch's gradients to the network's. The result is frozen, and on `device`.
        """
        self._reseed(stage, 0)
        network = build().to(self.device)
        optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)
        for parameter in network.parameters():
            parameter.grad = torch.zeros_like(parameter)  # sparse gradients then add into one dense buffer
        done = 0
        if saved := self._read(stage):
            network.load_state_dict(saved["network"])
            done = saved["epochs"]
            if done < stage.epochs:
                optimiser.load_state_dict(saved["optimiser"])

        playlists = np.arange(len(self.data.playlists)) if stage.playlists is None else stage.playlists
        steps = max(min(len(playlists), self.settings.epoch_playlists) // self.settings.batch, MIN_STEPS)
        for epoch in range(done, stage.epochs):
            rng = self._reseed(stage, epoch + 1)
            for step in range(steps):
                share = (epoch + step / steps) / stage.epochs
                self.progress(f"Training {self.model}: {stage.name}", share)
                optimiser.param_groups[0]["lr"] = stage.learning_rate * min(1, 2 * (1 - share))
                backward(network, Batch.of(rng.choice(playlists, self.settings.batch), self.data, self.vocabulary), rng)
                optimiser.step()
                optimiser.zero_grad(set_to_none=False)
            moments = optimiser.state_dict() if epoch + 1 < stage.epochs else None  # twice the size of the network
            self._write(stage, {"epochs": epoch + 1, "network": network.state_dict(), "optimiser": moments})
        network.zero_grad()
        return network.requires_grad_(False).eval()

    def _reseed(self, stage: Stage, epoch: int) -> Generator:
        """Each epoch has its own random numbers, so a resumed run draws what an unbroken one would."""
        rng = np.random.default_rng([self.settings.seed, abs(digest(stage.name)), epoch])
        torch.manual_seed(int(rng.integers(2**32)))
        return rng

    def _read(self, stage: Stage) -> dict[str, Any] | None:
        if self.folder is None:
            return None
        try:
            return torch.load(self.folder / f"{stage.name}.pt", map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, UnpicklingError):  # missing or damaged: the stage starts again
            return None

    def _write(self, stage: Stage, state: dict[str, Any]) -> None:
        if self.folder is not None:
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished = self.folder / "unfinished"
            torch.save(state, unfinished)
            unfinished.replace(self.folder / f"{stage.name}.pt")


@contextmanager
def course_for(model: str, data: Dataset, settings: NeuralSettings, training: Training) -> Iterator[Course]:
    """When the block succeeds, all of the model's checkpoints go, including those of abandoned runs."""
    root = training.checkpoints / model if training.checkpoints else None
    folder = root / _fingerprint(data, settings) if root else None
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    yield Course(model, data, Vocabulary.fit(data, settings), settings, training.progress, folder, device)
    if root:
        shutil.rmtree(root, ignore_errors=True)


def _fingerprint(data: Dataset, settings: NeuralSettings) -> str:
    hashed = blake2b(f"{_FORMAT} {settings}".encode(), digest_size=12)
    playlists, titles = (data.playlists.starts, data.playlists.values), (data.titles.starts, data.titles.utf8)
    for array in (*playlists, *titles, data.track_song, data.track_artist, data.audio):
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()
