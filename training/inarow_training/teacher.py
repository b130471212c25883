"""The teacher: a residual network over the engine's shape codes, for any size of board."""

import numpy as np
import torch
import torch.nn.functional as F
from inarow._native import training as engine
from torch import Tensor, nn
from torch.optim import AdamW, Muon, Optimizer

from . import archive
from .machine import DEVICE, ON_GPU
from .samples import CONSTANTS, EXCLUDED, Batch, Outputs, candidates
from .trainer import Network

FORMAT = "teacher"
# Each side's sixteen shapes, a cell's kind, and the head; padded for the tensor cores.
INPUTS = 48
HEAD_WIDTH = 64
# One block in this many also sees the whole board.
GLOBAL_STEP = 4


def pooled(planes: Tensor) -> Tensor:
    return torch.cat([planes.mean((2, 3)), planes.amax((2, 3))], 1)


class Layer(nn.Module):
    """A convolution and its normalisation. The weights are a matrix, which Muon needs."""

    def __init__(self, inputs: int, outputs: int, side: int = 3, gain: float = 1) -> None:
        super().__init__()
        self.side, fan_in = side, side * side * inputs
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) / (3 * fan_in) ** 0.5)
        self.norm = nn.BatchNorm2d(outputs)
        nn.init.constant_(self.norm.weight, gain)

    def forward(self, planes: Tensor) -> Tensor:
        weight = self.weight.view(len(self.weight), self.side, self.side, -1).permute(0, 3, 1, 2)
        outputs: Tensor = self.norm(F.conv2d(planes, weight, padding=self.side // 2))
        return outputs


class Block(nn.Module):
    def __init__(self, width: int, is_global: bool) -> None:
        super().__init__()
        self.first, self.second = Layer(width, width), Layer(width, width, gain=0.3)
        self.biases = nn.Linear(2 * width, width) if is_global else None

    def forward(self, planes: Tensor) -> Tensor:
        inner = self.first(planes)
        if self.biases is not None:
            inner = inner + self.biases(pooled(planes))[:, :, None, None]
        return F.relu(planes + self.second(F.relu(inner)))


class Teacher(Network):
    batch_size = 1024 if ON_GPU else 32
    policy_weight = 0.25
    shape_counts: Tensor
    kinds: Tensor

    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.size = (width, blocks)
        counts = torch.tensor(engine.shape_counts())
        kinds, heads = CONSTANTS["KINDS"], CONSTANTS["HEAD_COUNT"]
        numbers = torch.arange(kinds * heads)
        spare = INPUTS - 2 * counts.shape[1] - kinds
        flags = torch.cat([F.one_hot(numbers % kinds), F.one_hot(numbers // kinds, spare)], 1)
        self.register_buffer("shape_counts", counts.float(), persistent=False)
        self.register_buffer("kinds", flags.float(), persistent=False)

        self.stem = Layer(INPUTS, width)
        self.blocks = nn.Sequential(
            *(Block(width, (number + 1) % GLOBAL_STEP == 0) for number in range(blocks))
        )
        self.head = Layer(width, HEAD_WIDTH, side=1)
        self.policy = nn.Linear(HEAD_WIDTH, 1, bias=False)
        self.value = nn.Sequential(nn.Linear(2 * HEAD_WIDTH, 128), nn.ReLU(), nn.Linear(128, 1))

    @staticmethod
    def decode(file: bytes) -> "Teacher":
        arrays = archive.decode(file, FORMAT)
        teacher = Teacher(*arrays.pop("size").tolist())
        teacher.load_state_dict({name: torch.from_numpy(it) for name, it in arrays.items()})
        return teacher.to(DEVICE).eval()

    def encode(self) -> bytes:
        arrays = {
            name: (it.half() if it.is_floating_point() else it).cpu().numpy()
            for name, it in self.state_dict().items()
        }
        return archive.encode(FORMAT, size=np.array(self.size), **arrays)

    def forward(self, batch: Batch) -> Outputs:
        return self.evaluate(batch.cells)

    def evaluate(self, cells: Tensor) -> Outputs:
        """Takes the teacher's fields of each cell."""
        inputs = [
            self.shape_counts[cells[..., :2].int()].flatten(3),
            self.kinds[cells[..., 2].int()],
        ]
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=ON_GPU):
            planes = F.relu(self.stem(torch.cat(inputs, 3).permute(0, 3, 1, 2)))
            planes = F.relu(self.head(self.blocks(planes)))
        planes = planes.float()
        policy = self.policy(planes.permute(0, 2, 3, 1)).flatten(1)
        value = self.value(pooled(planes))[:, 0]
        return Outputs(value, policy.masked_fill(~candidates(cells), EXCLUDED))

    def optimisers(self) -> list[Optimizer]:
        inner = {it.weight: None for it in self.blocks.modules() if isinstance(it, Layer)}
        others = [it for it in self.parameters() if it not in inner]
        return [
            Muon(list(inner), lr=0.008, weight_decay=0.02),
            AdamW(others, lr=1.5e-3, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        ]
