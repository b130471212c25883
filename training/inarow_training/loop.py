"""The loop of generations: games, an epoch of training, and a match."""

import abc
import dataclasses
import itertools
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np
from inarow._native import training as engine

from .folder import Folder, Generation, naming, read_samples
from .machine import IS_LEADER, PROCESSES, RANK, progress, wait_for_all
from .samples import Samples, as_samples
from .trainer import Trainer

# The first 1/N of each file of samples is never trained on.
HELD_OUT = 32


class Loop(abc.ABC):
    chunk_games: int
    """The games in one file of samples. A kill loses the unfinished files."""

    def __init__(self, folder: Folder, threads: Executor) -> None:
        self.folder, self.threads = folder, threads
        self.trainer: Trainer | None = None

    @abc.abstractmethod
    def new_trainer(self, network: bytes) -> Trainer: ...

    @abc.abstractmethod
    def play(self, best: bytes, chunks: list[range]) -> Iterator[Samples]:
        """The samples of each of the current generation's `chunks` of games, in order."""

    @abc.abstractmethod
    def match(self, candidate: bytes, best: bytes, pairs: range) -> Iterator[list[int]]:
        """Yields the candidate's half points from each pair of games, in batches and in order."""

    @abc.abstractmethod
    def is_promoted(self, elo: float) -> bool: ...

    def seed(self, is_match: bool = False) -> int:
        """A different seed for each folder seed, generation and purpose."""
        parts = [self.folder.settings.seed, self.folder.current(), is_match]
        return int(np.random.SeedSequence(parts).generate_state(1, np.uint64)[0])

    def engine_samples(self, network: bytes, games: range, for_teacher: bool = False) -> Samples:
        """Samples from the engine's self-play, labelled by its searches unless `for_teacher`."""
        settings, numbers = self.folder.settings, (games.start, games.stop)
        limits = (settings.nodes, self.seed(), for_teacher)
        return as_samples(engine.self_play(network, settings.rotation, numbers, *limits))

    def run_generation(self) -> None:
        folder = self.folder
        if len(folder.generations) < folder.current():
            self.play_share(RANK, PROCESSES)
            wait_for_all()
            self.train()
        if IS_LEADER:
            self.judge()
        wait_for_all()
        folder.reload()

    def play_share(self, index: int, count: int) -> None:
        """Plays every `count`th chunk of the current generation, skipping the finished ones."""
        folder, number = self.folder, self.folder.current()
        share = split(range(folder.settings.games), self.chunk_games)[index::count]
        chunks = [games for games in share if not folder.chunk_file(number, games).exists()]
        self.say(f"plays {sum(map(len, chunks))} games")
        played = self.play(self.network(folder.best()), chunks)
        for games, samples in zip(chunks, progress(played, "games", len(chunks))):
            folder.add_chunk(number, games, samples)

    def train(self) -> None:
        folder, number = self.folder, self.folder.current()
        checkpoint = folder.checkpoint() if self.trainer is None else None
        if self.trainer is None:
            self.trainer = self.new_trainer(self.network(number - 1))
            if checkpoint and checkpoint["generation"] in (number - 1, number):
                self.trainer.restore(checkpoint["trainer"])
        # Every process must have read the checkpoint before the leader replaces it.
        wait_for_all()
        if checkpoint and checkpoint["generation"] == number:
            generation = Generation(**checkpoint["result"])
        else:
            generation = self.run_epoch(self.trainer)
        if IS_LEADER:
            result, state = dataclasses.asdict(generation), self.trainer.state()
            folder.save_checkpoint({"generation": number, "result": result, "trainer": state})
            folder.add_network(number, self.trainer.network.encode())
            folder.generations.append(generation)
            folder.save()

    def run_epoch(self, trainer: Trainer) -> Generation:
        """Trains on the new samples, and on more that are drawn from the window."""
        folder, settings, number = self.folder, self.folder.settings, self.folder.current()
        files = folder.sample_files(number)
        new = list(self.threads.map(read_samples, files))
        parts = [training_part(samples) for samples in new]
        if not (positions := sum(map(len, parts))):
            raise ValueError(f"generation {number} has no position to learn from; raise --games")

        random = np.random.default_rng(self.seed())
        window = range(max(0, number - settings.window), number)
        earlier = [file for generation in window for file in folder.sample_files(generation)]
        drawn = (
            training_part(read_samples(earlier[it])) for it in random.permutation(len(earlier))
        )
        wanted = (settings.reuse - 1) * positions
        # A young folder's window is too small, so the new samples are repeated.
        for samples in itertools.chain(drawn, itertools.cycle(list(parts))):
            if wanted <= 0:
                break
            parts.append(samples[:wanted])
            wanted -= len(samples)

        held_out = np.concatenate([samples[: len(samples) // HELD_OUT] for samples in new])
        before = trainer.measure(held_out)
        trainer.epoch(np.concatenate(parts), settings.learning_rate, random)
        value, policy = trainer.measure(held_out)
        self.say(
            f"positions {positions} value {before[0]:.5f} to {value:.5f}"
            f" policy {before[1]:.5f} to {policy:.5f}"
        )
        return Generation(positions, value, policy)

    def judge(self) -> None:
        folder, generation = self.folder, self.folder.generations[-1]
        pairs = range(sum(generation.pairs), folder.settings.gate_games // 2)
        results = self.match(self.network(folder.current()), self.network(folder.best()), pairs)
        for half_points in results if pairs else []:
            for points in half_points:
                generation.pairs[points] += 1
            folder.save()
        elo, error = engine.elo(generation.pairs)
        promoted = self.is_promoted(elo)
        result = f"elo {elo:+.0f} +- {error:.0f} " if any(generation.pairs) else ""
        self.say(result + ("promoted" if promoted else "rejected"))
        generation.promoted = promoted
        folder.save()
        folder.publish_best()

    def network(self, generation: int) -> bytes:
        file = self.folder.network_file(generation)
        with naming(file):
            self.check(network := file.read_bytes())
        return network

    @staticmethod
    @abc.abstractmethod
    def check(network: bytes) -> None:
        """Raises `ValueError` unless it is a weights file of the right kind."""

    def say(self, news: str) -> None:
        if IS_LEADER:
            print(f"generation {self.folder.current()} {news}", flush=True)


def split(numbers: range, size: int) -> list[range]:
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]


def training_part(samples: Samples) -> Samples:
    return samples[len(samples) // HELD_OUT :]
