"""Gradient descent on samples, for either network."""

import abc
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel
from torch.optim import Optimizer

from .machine import DEVICE, PROCESSES, RANK, compiled, progress
from .samples import Batch, Outputs, Samples, Targets, by_board_size

WARM_UP_STEPS = 30
Labeller = Callable[[Batch], Targets]


class Network(nn.Module, abc.ABC):
    batch_size: int
    policy_weight: float
    """The weight of the policy loss, relative to the value loss."""

    @abc.abstractmethod
    def forward(self, batch: Batch) -> Outputs: ...

    @abc.abstractmethod
    def optimisers(self) -> list[Optimizer]:
        """The optimisers, set to the base learning rates."""

    @abc.abstractmethod
    def encode(self) -> bytes:
        """Its weights file."""

    def prepare(self, batch: Batch) -> None:
        """Called with a typical batch before each epoch."""

    def constrain(self) -> None:
        """Called after each step."""


def divergences(outputs: Outputs, targets: Targets) -> tuple[Tensor, Tensor]:
    """The sums of the value's and the policy's KL divergences, and how many targets each has."""
    has_value, value = targets.value >= 0, targets.value.clamp(0, 1)
    value_loss = F.binary_cross_entropy_with_logits(outputs.value, value, reduction="none")
    value_loss = value_loss + value.xlogy(value) + (1 - value).xlogy(1 - value)
    policy_loss = F.kl_div(outputs.policy.log_softmax(1), targets.policy, reduction="sum")
    sums = torch.stack([(value_loss * has_value).sum(), policy_loss])
    return sums, torch.stack([has_value.sum(), targets.policy.sum()])


class Trainer:
    def __init__(self, network: Network, label: Labeller = Batch.targets) -> None:
        self.network, self.label = network.to(DEVICE), label
        self.optimisers = network.optimisers()
        self.peak_rates = [group["lr"] for group in self._groups()]
        self.model = DistributedDataParallel(network) if PROCESSES > 1 else network
        self.loss = compiled(self._loss)

    def epoch(self, samples: Samples, rate: float, random: np.random.Generator) -> None:
        """One pass, in which the learning rate rises to `rate` times its peak and falls to 0.

        Each process must be given the same arguments.
        """
        size = self.network.batch_size * PROCESSES
        batches: list[np.ndarray[Any, Any]] = []
        for indices in by_board_size(samples):
            # The last batch is filled with repeats, since compiled code is for one size.
            batches.extend(np.resize(random.permutation(indices), (-(-len(indices) // size), size)))
        order = random.permutation(len(batches))
        self.network.train().prepare(Batch.of(samples[batches[order[0]]]))
        for step, number in enumerate(progress(order, "training", len(order))):
            share = min(1, (step + 1) / WARM_UP_STEPS) * (1 - step / len(batches))
            for group, peak in zip(self._groups(), self.peak_rates):
                group["lr"] = peak * rate * share
            own = samples[batches[number][RANK::PROCESSES]]
            batch = Batch.of(own, int(random.integers(1 << 62)))
            torch.autograd.backward(self.loss(batch, self.label(batch)))
            for optimiser in self.optimisers:
                optimiser.step()
                optimiser.zero_grad()
            self.network.constrain()

    @torch.no_grad()
    def measure(self, samples: Samples) -> tuple[float, float]:
        """The mean losses of the value and of the policy."""
        self.network.eval()
        totals = torch.zeros(2, 2, device=DEVICE)
        for indices in by_board_size(samples):
            for first in range(0, len(indices), self.network.batch_size):
                batch = Batch.of(samples[indices[first : first + self.network.batch_size]])
                totals += torch.stack(divergences(self.network(batch), self.label(batch)))
        value, policy = (totals[0] / totals[1].clamp(min=1)).tolist()
        return value, policy

    def state(self) -> dict[str, Any]:
        optimisers = [optimiser.state_dict()["state"] for optimiser in self.optimisers]
        return {"network": self.network.state_dict(), "optimisers": optimisers}

    def restore(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        for optimiser, moments in zip(self.optimisers, state["optimisers"], strict=True):
            # Restore only the moments: the learning rates depend on this machine's batch size.
            optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})

    def _groups(self) -> list[dict[str, Any]]:
        return [group for optimiser in self.optimisers for group in optimiser.param_groups]

    def _loss(self, batch: Batch, targets: Targets) -> Tensor:
        (value, policy), _ = divergences(self.model(batch), targets)
        loss: Tensor = (value + self.network.policy_weight * policy) / len(targets.value)
        return loss
