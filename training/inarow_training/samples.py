"""Positions with their labels, and the batches of tensors that the engine makes of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from inarow._native import training as engine
from numpy.typing import NDArray
from torch import Tensor

from .machine import DEVICE

CONSTANTS = engine.constants()
TEACHER_FIELDS = CONSTANTS["TEACHER_FIELDS"]
# The engine's numbers for one logit of a value, and for one of a policy.
VALUE_UNIT = CONSTANTS["VALUE_SCALE"]
POLICY_UNIT = CONSTANTS["POLICY_DOUBLING"] / np.log(2).item()
# The logit of a move that cannot be chosen. Minus infinity would make the losses undefined.
EXCLUDED = -1e4

Samples = NDArray[np.uint16]
"""A row of words for each position, of which the first two are its board's rows and columns."""


def as_samples(words: bytearray) -> Samples:
    return np.frombuffer(words, np.uint16).reshape(-1, CONSTANTS["SAMPLE_WORDS"])


def as_tensor(numbers: bytearray, *shape: int) -> Tensor:
    return torch.frombuffer(numbers, dtype=torch.int16).view(shape).to(DEVICE)


def by_board_size(samples: Samples) -> Iterator[NDArray[np.intp]]:
    """The indices of the samples on each size of board."""
    sizes = samples[:, 0] << 8 | samples[:, 1]
    return (np.flatnonzero(sizes == size) for size in np.unique(sizes))


def candidates(cells: Tensor) -> Tensor:
    """Which cells are moves that the policy chooses among."""
    return (cells[..., 2] % CONSTANTS["KINDS"] == CONSTANTS["CANDIDATE"]).flatten(1)


class Outputs(NamedTuple):
    """Logits of the mover's expected score, and of each cell's being the best move."""

    value: Tensor
    policy: Tensor


class Targets(NamedTuple):
    """A missing value is negative, and a missing policy is all zeros."""

    value: Tensor
    policy: Tensor


class Batch(NamedTuple):
    """Samples on one size of board. `src/training/features.rs` lists the fields."""

    cells: Tensor
    positions: Tensor

    @staticmethod
    def of(samples: Samples, seed: int | None = None) -> "Batch":
        """With a `seed`, each sample is turned to a random mirror image."""
        cells, positions = engine.batch(samples.tobytes(), seed)
        count, (rows, cols) = len(samples), samples[0, :2].tolist()
        return Batch(as_tensor(cells, count, rows, cols, -1), as_tensor(positions, count, -1))

    def targets(self) -> Targets:
        one = CONSTANTS["ONE"]
        return Targets(self.positions[:, 3] / one, self.cells[..., -1].flatten(1) / one)
