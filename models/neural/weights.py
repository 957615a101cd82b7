"""A trained network as plain arrays, which a bundle can hold and its readers can share."""

from dataclasses import dataclass
from math import prod
from typing import Self, TypeVar

import torch
from torch import nn

from models.arrays import Floats

Network = TypeVar("Network", bound=nn.Module)


@dataclass(frozen=True)
class Weights:
    values: Floats  # every tensor, flattened and joined
    shapes: dict[str, list[int]]  # by the tensor's name, in that order

    @classmethod
    def of(cls, network: nn.Module) -> Self:
        state = network.state_dict()
        values = torch.cat([tensor.cpu().flatten() for tensor in state.values()])
        return cls(values.numpy(), {name: list(tensor.shape) for name, tensor in state.items()})

    def into(self, network: Network) -> Network:
        """`network`, ready to answer. It uses these values in place."""
        pieces = torch.from_numpy(self.values).split([prod(shape) for shape in self.shapes.values()])
        state = {name: piece.view(shape) for (name, shape), piece in zip(self.shapes.items(), pieces, strict=True)}
        network.load_state_dict(state, assign=True)
        return network.requires_grad_(False).eval()
