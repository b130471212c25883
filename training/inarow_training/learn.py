"""`learn`: the engine's network learns from deep searches or from a teacher."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
import torch.nn.functional as F
from inarow._native import training as engine

from .folder import naming
from .loop import Loop, split
from .machine import DEVICE, compiled, progress
from .samples import Batch, Samples, Targets, by_board_size
from .student import Student
from .teacher import Teacher
from .trainer import Trainer

# A kill loses up to this many pairs of the match for each thread.
PAIRS_AT_ONCE = 16
CALIBRATION_GAMES = 16


class Learning(Loop):
    chunk_games = 128

    @staticmethod
    def check(network: bytes) -> None:
        engine.decode_network(network)

    def new_trainer(self, network: bytes) -> Trainer:
        if (path := self.folder.settings.teacher) is None:
            return Trainer(Student(network))
        games = min(self.folder.settings.games, CALIBRATION_GAMES)
        typical = self.engine_samples(engine.built_in_network(), range(games), for_teacher=True)
        return Trainer(Student(network), Distiller(Path(path), typical))

    def play(self, best: bytes, chunks: list[range]) -> Iterator[Samples]:
        for_teacher = self.folder.settings.teacher is not None
        return self.threads.map(partial(self.engine_samples, best, for_teacher=for_teacher), chunks)

    def match(self, candidate: bytes, best: bytes, pairs: range) -> Iterator[list[int]]:
        settings, seed = self.folder.settings, self.seed(is_match=True)

        def play(some: range) -> list[int]:
            numbers = (some.start, some.stop)
            return engine.gate(
                candidate, best, settings.rotation, numbers, settings.gate_nodes, seed
            )

        parts = split(pairs, PAIRS_AT_ONCE)
        yield from progress(self.threads.map(play, parts), "match", len(parts))

    def is_promoted(self, elo: float) -> bool:
        return elo >= 0


class Distiller:
    """Gives the teacher's value and whole policy to each sample that has no label."""

    def __init__(self, path: Path, typical: Samples) -> None:
        with naming(path):
            self.teacher = Teacher.decode(path.read_bytes())
        self.evaluate = compiled(self.teacher.evaluate)
        self.slope = self.fitted_slope(typical)

    @torch.no_grad()
    def __call__(self, batch: Batch) -> Targets:
        is_full = len(batch.cells) == Student.batch_size
        taught = (self.evaluate if is_full else self.teacher.evaluate)(batch.cells)
        own = batch.targets()
        has_label = (own.value >= 0) | own.policy.any(1)
        return Targets(
            own.value.where(has_label, (self.slope * taught.value).sigmoid()),
            own.policy.where(has_label[:, None], taught.policy.softmax(1)),
        )

    @torch.no_grad()
    def fitted_slope(self, typical: Samples) -> float:
        """The factor that puts the teacher's logits on the built-in network's scale, to which the
        search's margins are tuned."""
        if len(typical) == 0:
            return 1
        batch = Batch.of(typical[max(by_board_size(typical), key=len)[::4]])
        ours = Student(engine.built_in_network()).to(DEVICE)(batch).value
        theirs = self.teacher(batch).value.sigmoid()
        factors = torch.linspace(0.3, 2.5, 45).tolist()
        losses = {
            it: F.binary_cross_entropy_with_logits(it * ours, theirs).item() for it in factors
        }
        return 1 / float(min(losses, key=losses.__getitem__))
