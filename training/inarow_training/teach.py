"""`teach`: the teacher learns from the engine's games at first, and then from its own."""

import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial

import torch
from inarow._native import training as engine
from torch import Tensor

from .folder import Folder
from .loop import Loop
from .machine import ON_GPU, compiled
from .samples import TEACHER_FIELDS, Samples, as_samples, as_tensor
from .teacher import Teacher
from .trainer import Trainer

# How many games wait for one call of the network.
POOL_GAMES = 1024 if ON_GPU else 8
Size = tuple[int, int]
Evaluate = Callable[[Tensor], Tensor]


class Games:
    """A pool of the engine's, with the leaves at which its games wait."""

    def __init__(self, pool: engine.Pool, size: Size) -> None:
        self.pool, self.size = pool, size
        self.leaves = pool.step(b"")

    def ask(self, evaluate: Evaluate) -> Tensor:
        """A GPU returns at once, and works until the answers are read."""
        with torch.no_grad():
            return evaluate(as_tensor(self.leaves, -1, *self.size, TEACHER_FIELDS))

    def answer(self, answers: Tensor) -> None:
        self.leaves = self.pool.step(answers.cpu().numpy().tobytes())


class Teaching(Loop):
    chunk_games = 512

    def __init__(self, folder: Folder, threads: Executor) -> None:
        super().__init__(folder, threads)
        self.player = Teacher.decode(self.network(folder.best()))
        self.evaluate_compiled = compiled(self.evaluate)
        # Their unfinished games go on in the next chunk, and under the next teacher.
        self.self_play: dict[Size, list[Games]] = {}

    @staticmethod
    def check(network: bytes) -> None:
        Teacher.decode(network)

    def new_trainer(self, network: bytes) -> Trainer:
        return Trainer(Teacher.decode(network))

    def play(self, best: bytes, chunks: list[range]) -> Iterator[Samples]:
        if self.folder.current() <= self.folder.settings.engine_generations:
            play = partial(self.engine_samples, engine.built_in_network())
            return self.threads.map(play, chunks)
        self.take_weights(best)
        return map(self.own_games, chunks)

    def own_games(self, games: range) -> Samples:
        """At least as many games, on the size of board whose turn it is."""
        settings, turn = (
            self.folder.settings,
            self.folder.current() + games.start // self.chunk_games,
        )
        size = engine.board_size(settings.rotation[turn % len(settings.rotation)])
        if size not in self.self_play:
            seeds = (self.seed() ^ (2 * games.start + half) for half in range(2))
            rotation = self.rotation_on(size)
            pools = (
                engine.Pool(rotation, POOL_GAMES, settings.simulations, None, it) for it in seeds
            )
            self.self_play[size] = [Games(pool, size) for pool in pools]

        # The engine plays on in one half while a GPU evaluates the other.
        halves = self.self_play[size]
        running = halves[0].ask(self.evaluate_compiled)
        for answered, asked in itertools.cycle([halves, halves[::-1]]):
            answers, running = running.cpu(), asked.ask(self.evaluate_compiled)
            answered.answer(answers)
            if sum(half.pool.finished_games() for half in halves) >= len(games):
                break
        return as_samples(halves[0].pool.take_samples() + halves[1].pool.take_samples())

    def match(self, candidate: bytes, best: bytes, pairs: range) -> Iterator[list[int]]:
        """Against the engine, on the first game's size of board."""
        settings, size = self.folder.settings, engine.board_size(self.folder.settings.rotation[0])
        self.take_weights(candidate)
        limits, seed = (settings.simulations, settings.gate_nodes), self.seed(is_match=True)
        games = Games(engine.Pool(self.rotation_on(size), 2 * len(pairs), *limits, seed), size)
        while (result := games.pool.result()) is None:
            games.answer(games.ask(self.evaluate))
        yield result

    def is_promoted(self, elo: float) -> bool:
        return True

    def take_weights(self, network: bytes) -> None:
        """In place, since compiled code is tied to the player."""
        self.player.load_state_dict(Teacher.decode(network).state_dict())

    def evaluate(self, cells: Tensor) -> Tensor:
        value, policy = self.player.evaluate(cells)
        return torch.cat([policy, value.sigmoid()[:, None]], 1)

    def rotation_on(self, size: Size) -> list[str]:
        return [game for game in self.folder.settings.rotation if engine.board_size(game) == size]
