"""PyTorch and the engine give the same numbers."""

import numpy as np
import pytest
import torch
from conftest import FORMATS
from inarow._native import training as engine

from inarow_training.samples import POLICY_UNIT, VALUE_UNIT, Batch, as_samples, candidates
from inarow_training.student import Student
from inarow_training.trainer import Trainer

BUILT_IN = engine.built_in_network()
# In logits. The engine rounds the cells, the hidden units and the outputs.
TOLERANCE = 0.08


def games(game, count=2):
    return as_samples(engine.self_play(BUILT_IN, [game], (0, count), 10, 1, False))


@torch.no_grad()
def differences(student, network, samples):
    """The root mean squares of the engine's value and policy less the student's."""
    batch = Batch.of(samples)
    ours, theirs = student(batch), torch.tensor(engine.evaluate(network, samples.tobytes()))
    policy = (theirs[:, 1:] / POLICY_UNIT - ours.policy)[candidates(batch.cells)]
    return [it.square().mean().sqrt() for it in (theirs[:, 0] / VALUE_UNIT - ours.value, policy)]


@pytest.mark.parametrize("game", ["gomoku", "renju", "20 20 5 standard", "7 12 5 caro"])
def test_the_built_in_network_gives_the_engines_numbers(game):
    assert max(differences(Student(BUILT_IN), BUILT_IN, games(game))) < TOLERANCE


@pytest.mark.parametrize("start", [BUILT_IN, (FORMATS / "network-1.bin").read_bytes()], ids="ab")
def test_what_is_learned_reaches_the_engine(start):
    samples, trainer = games("renju"), Trainer(Student(start))
    trainer.network.batch_size = 8
    before = trainer.measure(samples)
    trainer.epoch(np.tile(samples, (8, 1)), 3, np.random.default_rng(1))
    assert all(np.less(trainer.measure(samples), before))
    assert max(differences(trainer.network, trainer.network.encode(), samples)) < TOLERANCE
    assert min(differences(trainer.network, start, samples)) > 2 * TOLERANCE


def test_a_network_is_written_as_it_was_read_wherever_its_inputs_are_centred():
    student = Student(BUILT_IN)
    student.prepare(Batch.of(games("9 9 5")))
    assert student.centre.any() and student.encode() == BUILT_IN


def test_a_mirror_image_keeps_the_targets_with_their_cells():
    samples, trainer = games("7 12 5"), Trainer(Student(BUILT_IN))
    plain, turned = Batch.of(samples), Batch.of(samples, seed=1)
    assert not plain.cells.equal(turned.cells)
    losses = [trainer.loss(it, it.targets()).item() for it in (plain, turned)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
