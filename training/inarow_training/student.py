"""The engine's network in floating point. `docs/network.md` draws it."""

from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from inarow._native import training as engine
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from .machine import ON_GPU
from .samples import (
    CONSTANTS,
    EXCLUDED,
    POLICY_UNIT,
    TEACHER_FIELDS,
    VALUE_UNIT,
    Batch,
    Outputs,
    candidates,
)
from .trainer import Network

CONVOLVED, HIDDEN, HEADS = (CONSTANTS[name] for name in ("CONVOLVED", "HIDDEN", "HEAD_COUNT"))
FEATURES, LIMIT = CONSTANTS["FEATURE_COUNT"], CONSTANTS["LIMIT"]
TABLE_SHARE = CONSTANTS["TABLE_QUARTERS"] / 4
MAX_UNIT = LIMIT / CONSTANTS["UNIT"]
# The logits that a correction of 1 adds to the tables' value, and to their policy.
VALUE_CORRECTION = CONSTANTS["WEIGHT"] / CONSTANTS["VALUE_CORRECTION"]
POLICY_CORRECTION = (
    CONSTANTS["WEIGHT"]
    / CONSTANTS["POLICY_CORRECTION"]
    * CONSTANTS["POLICY_DOUBLING"]
    / POLICY_UNIT
)


class Heads(NamedTuple):
    """Each part has a row for each head, in the order of `src/eval/network/parameters.rs`."""

    hidden_weights: Tensor
    hidden_biases: Tensor
    value: Tensor
    policy_weights: Tensor
    policy_biases: Tensor
    corrections: Tensor


class Lookup(torch.autograd.Function):
    """Each cell's sum of its four rows, in each of some tables."""

    @staticmethod
    def forward(context: Any, rows: Tensor, *tables: Tensor) -> tuple[Tensor, ...]:
        context.rows, context.count = rows, len(tables[0])
        return tuple(F.embedding_bag(rows.int(), table, mode="sum") for table in tables)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        """Sums each row's gradients with a second lookup, far quicker on a CPU than autograd."""
        rows, places = context.rows.flatten().sort(stable=True)
        starts = torch.searchsorted(rows, torch.arange(context.count, device=rows.device))
        cells = places >> 2
        return None, *(
            F.embedding_bag(cells, it.contiguous(), starts, mode="sum") for it in gradients
        )


class Student(Network):
    """Each weight is the sum of its own term and shared ones, so that rare patterns and rules learn
    from common ones: patterns share by their shapes, and all heads share one term."""

    batch_size = 4096 if ON_GPU else 256
    policy_weight = 0.25
    swapped: Tensor
    shapes: Tensor
    has_stones: Tensor
    centre: Tensor
    """The hidden layer is trained on its inputs less this. They are all positive, so without
    centring each step would swing the hidden units far."""

    def __init__(self, network: bytes) -> None:
        super().__init__()
        self.channels, stored = engine.decode_network(network)
        swapped, has_stones, black, white = torch.tensor(engine.line_patterns()).T
        shapes = torch.cat([F.one_hot(black, 16), F.one_hot(white, 16)], 1) * has_stones[:, None]
        self.register_buffer("swapped", swapped, persistent=False)
        self.register_buffer("shapes", shapes.float(), persistent=False)
        self.register_buffer("has_stones", has_stones[:, None].bool(), persistent=False)
        self.register_buffer("centre", torch.zeros(2 * self.channels + 1))

        numbers, count = torch.frombuffer(stored, dtype=torch.int16), len(shapes) * self.channels
        embeddings = numbers[:count].view(-1, self.channels) / CONSTANTS["CHANNEL"]
        self.own_embeddings = nn.Parameter(embeddings)
        self.shared_embeddings = nn.Parameter(torch.zeros(shapes.shape[1], self.channels))
        self.own_heads = nn.Parameter(numbers[count:].view(HEADS, -1) / CONSTANTS["WEIGHT"])
        self.shared_head = nn.Parameter(torch.zeros(self.own_heads.shape[1]))

    def forward(self, batch: Batch) -> Outputs:
        heads, head = self.heads(), batch.positions[:, 0].long()
        plain, convolved = self.channels_of_cells(batch)
        table_value, table_policy = self.tables(batch, heads)

        inputs = self.inputs(plain, convolved, table_value) - self.centre
        hidden = dense(inputs, heads.hidden_weights, heads.hidden_biases, head).clamp(0, MAX_UNIT)
        value = TABLE_SHARE * table_value + (hidden * heads.value[head]).sum(1)

        weights = dense(hidden, heads.policy_weights, heads.policy_biases, head)
        of_plain, of_convolved = self.split(weights.view(-1, 2, self.channels))
        # On a CPU, the same as matrix products takes three times as long.
        own = (plain * of_plain[:, None]).sum(2) + (convolved * of_convolved[:, None]).sum(2)
        policy = TABLE_SHARE * table_policy + own
        return Outputs(value, policy.masked_fill(~candidates(batch.cells), EXCLUDED))

    def embeddings(self) -> Tensor:
        return self.own_embeddings + self.shapes @ self.shared_embeddings

    def heads(self) -> Heads:
        return self.parts(self.own_heads + self.shared_head)

    def parts(self, heads: Tensor) -> Heads:
        width = 2 * self.channels
        sizes = [(width + 1) * HIDDEN, HIDDEN, HIDDEN, HIDDEN * width, width, FEATURES]
        parts = Heads(*heads.split_with_sizes(sizes, 1))
        return parts._replace(
            hidden_weights=parts.hidden_weights.view(HEADS, -1, HIDDEN),
            policy_weights=parts.policy_weights.view(HEADS, HIDDEN, -1),
        )

    def split(self, sides: Tensor) -> tuple[Tensor, Tensor]:
        """The mover's and the opponent's plain channels, and their convolved ones."""
        return sides[..., :-CONVOLVED].flatten(1), sides[..., -CONVOLVED:].flatten(1)

    def channels_of_cells(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The plain channels and the convolved ones, by sample and cell."""
        embeddings = self.embeddings()
        # The last row is for occupied cells.
        sides = F.pad(torch.stack([embeddings, embeddings[self.swapped]], 1), (0, 0, 0, 0, 0, 1))
        patterns = batch.cells[..., TEACHER_FIELDS : TEACHER_FIELDS + 4]
        sums = Lookup.apply(patterns.flatten(0, 2), *self.split(sides))
        plain, inputs = (F.hardtanh(it, 0, 1) for it in sums)
        inputs = inputs.view(*patterns.shape[:3], -1).permute(0, 3, 1, 2)
        taps = torch.tensor([[0.5, 0.5, 0.5], [0.5, 1, 0.5], [0.5, 0.5, 0.5]], device=plain.device)
        count = 2 * CONVOLVED
        outputs = F.conv2d(inputs, taps.expand(count, 1, 3, 3), padding=1, groups=count)
        convolved = F.hardtanh(outputs - 0.5, 0, 1).permute(0, 2, 3, 1).flatten(1, 2)
        return plain.view(*convolved.shape[:2], -1), convolved

    def tables(self, batch: Batch, heads: Heads) -> Outputs:
        """The pattern tables' value and policy, with this network's corrections."""
        head, threats, value, _ = batch.positions.T
        fields = batch.cells.flatten(1, 2)[..., TEACHER_FIELDS + 4 :]

        def corrections(features: Tensor) -> Tensor:
            places = features.flatten(1) + FEATURES * head[:, None].long()
            return heads.corrections.flatten().index_select(0, places.flatten()).view_as(features)

        of_value = corrections(torch.cat([fields[..., :2].flatten(1), threats[:, None]], 1))
        return Outputs(
            value / VALUE_UNIT + VALUE_CORRECTION * of_value.sum(1),
            fields[..., 7] / POLICY_UNIT + POLICY_CORRECTION * corrections(fields[..., 2:7]).sum(2),
        )

    def inputs(self, plain: Tensor, convolved: Tensor, table_value: Tensor) -> Tensor:
        sums = torch.cat([it.sum(1).view(len(it), 2, -1) for it in (plain, convolved)], 2)
        inputs = [sums.flatten(1) / CONSTANTS["CELLS_PER_INPUT"], table_value[:, None]]
        return torch.cat(inputs, 1).clamp(-MAX_UNIT, MAX_UNIT)

    def optimisers(self) -> list[Optimizer]:
        # A larger batch has less noise, and so allows longer steps.
        scale = (self.batch_size / 2048) ** 0.5
        groups = [
            # A rare pattern's gradient is below epsilon, so it does not follow a few samples.
            {"params": [self.own_embeddings], "lr": 2e-3 * scale, "eps": 2e-4 / scale},
            {"params": [self.shared_embeddings], "lr": 1e-3 * scale},
            {"params": [self.own_heads], "lr": 3e-4 * scale},
            {"params": [self.shared_head], "lr": 1e-3 * scale},
        ]
        return [AdamW(groups, betas=(0.9, 0.995), eps=5e-6 / scale, weight_decay=0, fused=True)]

    @torch.no_grad()
    def prepare(self, batch: Batch) -> None:
        table_value = self.tables(batch, self.heads()).value
        self.move_centre(self.inputs(*self.channels_of_cells(batch), table_value).mean(0))

    @torch.no_grad()
    def move_centre(self, centre: Tensor) -> None:
        """Sets a new centre, and adjusts the biases so that no output changes."""
        shift = (centre - self.centre) @ self.heads().hidden_weights
        self.parts(self.own_heads).hidden_biases.add_(shift)
        self.centre.copy_(centre)

    @torch.no_grad()
    def constrain(self) -> None:
        # Cells far from all stones must count for nothing, however large the board.
        own = self.own_embeddings
        own.copy_(own.where(self.has_stones, own.clamp(max=0)))
        place = CONSTANTS["NO_FEATURE"] - FEATURES
        self.own_heads[:, place] = self.shared_head[place] = 0

    @torch.no_grad()
    def encode(self) -> bytes:
        heads = self.heads()
        biases = heads.hidden_biases - self.centre @ heads.hidden_weights
        parts = torch.cat([part.flatten(1) for part in heads._replace(hidden_biases=biases)], 1)
        scaled = [self.embeddings() * CONSTANTS["CHANNEL"], parts * CONSTANTS["WEIGHT"]]
        numbers = torch.cat([it.flatten() for it in scaled]).round().clamp(-LIMIT, LIMIT)
        return engine.encode_network(self.channels, numbers.short().cpu().numpy().tobytes())


def dense(inputs: Tensor, weights: Tensor, biases: Tensor, head: Tensor) -> Tensor:
    """A layer with each sample's own head. Trying all heads is quicker than sorting by them."""
    return (inputs @ weights + biases[:, None])[head, torch.arange(len(head), device=head.device)]
