"""A training folder: its settings, its history and its files. No file in it is ever deleted."""

import dataclasses
import io
import json
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from inarow._native import training as engine

from . import archive
from .samples import CONSTANTS, Samples, as_samples

FORMAT, VERSION = "inarow-learn", 3
CHECKPOINT_FORMAT, CHECKPOINT_VERSION = "inarow-trainer", 1
# Weighted by what people play, with every rule on both sizes.
ROTATION = [
    *("gomoku", "renju", "20 20 5", "standard", "gomoku", "caro", "20 20 5 standard", "gomoku"),
    *("renju", "20 20 5", "standard", "gomoku", "20 20 5 renju", "15 15 5 caro-exact"),
    *("gomoku", "20 20 5 caro"),
]


@dataclass
class Settings:
    """The flags that a folder remembers, which `__main__.py` explains."""

    command: str = "learn"
    rotation: list[str] = field(default_factory=lambda: list(ROTATION))
    games: int = 8192
    nodes: int = 4000
    window: int = 30
    reuse: int = 1
    learning_rate: float = 0.5
    gate_games: int = 1000
    gate_nodes: int = 3000
    seed: int = 0
    teacher: str | None = None
    simulations: int = 32
    engine_generations: int = 4


@dataclass
class Generation:
    """A generation that has been trained. Its match may be under way."""

    positions: int
    value_loss: float
    policy_loss: float
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    """How many pairs of the match gave its network 0, 1/2, 1, 3/2 and 2 points."""
    promoted: bool | None = None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Prefixes a `ValueError` with the file's path."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def replace(path: Path, contents: bytes) -> None:
    """Writes atomically: a kill leaves either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


class Folder:
    def __init__(self, path: Path, defaults: Settings) -> None:
        """The `defaults` are for a new folder."""
        self.path, self.settings = path, defaults
        self.generations: list[Generation] = []
        self.state_file, self.checkpoint_file = path / "learn.json", path / "trainer.pt"
        self.best_file = path / ("best.net" if defaults.command == "learn" else "best.npz")
        if self.state_file.exists():
            self.reload()
        if self.settings.command != defaults.command:
            raise ValueError(f"{path}: this folder is for `{self.settings.command}`")

    def reload(self) -> None:
        with naming(self.state_file):
            state = json.loads(self.state_file.read_bytes())
            try:
                if state["format"] != FORMAT:
                    raise KeyError
                if state["version"] > VERSION:
                    raise ValueError(f"format version {state['version']} needs a newer inarow")
                settings = state["settings"]
                self.settings = Settings(**settings if state["version"] > 2 else migrated(settings))
                self.generations = [Generation(**it) for it in state["generations"]]
            except (KeyError, TypeError):
                raise ValueError("this is not the state of a training folder") from None

    def save(self) -> None:
        state = {
            "format": FORMAT,
            "version": VERSION,
            "settings": dataclasses.asdict(self.settings),
            "generations": [dataclasses.asdict(it) for it in self.generations],
        }
        replace(self.state_file, f"{json.dumps(state, indent=2)}\n".encode())

    def current(self) -> int:
        """The number of the generation that is under way."""
        return 1 + sum(it.promoted is not None for it in self.generations)

    def best(self) -> int:
        """The last generation that was promoted. Generation 0 is what the folder started with."""
        return max((n for n, it in enumerate(self.generations, 1) if it.promoted), default=0)

    def network_file(self, generation: int) -> Path:
        return self.path / "networks" / f"{generation:04}{self.best_file.suffix}"

    def add_network(self, generation: int, network: bytes) -> None:
        file = self.network_file(generation)
        if file.exists() and file.read_bytes() != network:
            raise ValueError(f"{file}: another network has this name; move it")
        replace(file, network)

    def publish_best(self) -> None:
        file = self.best_file
        if file.exists():
            old, newest_first = file.read_bytes(), sorted(self.path.glob("networks/*"))[::-1]
            if not any(it.is_file() and it.read_bytes() == old for it in newest_first):
                raise ValueError(f"{file}: this is not one of the folder's networks; move it")
        replace(file, self.network_file(self.best()).read_bytes())

    def chunk_file(self, generation: int, games: range) -> Path:
        return self.path / "games" / f"{generation:04}-{games.start:06}.npz"

    def add_chunk(self, generation: int, games: range, samples: Samples) -> None:
        replace(self.chunk_file(generation, games), archive.encode("samples", samples=samples))

    def sample_files(self, generation: int) -> list[Path]:
        files = self.path.glob(f"games/{generation:04}-*")
        return sorted(file for file in files if file.suffix in (".npz", ".games"))

    def checkpoint(self) -> dict[str, Any] | None:
        if not self.checkpoint_file.exists():
            return None
        with naming(self.checkpoint_file):
            try:
                checkpoint = torch.load(self.checkpoint_file, "cpu", weights_only=True)
            except (RuntimeError, EOFError, pickle.UnpicklingError, OSError):
                checkpoint = None
            if not isinstance(checkpoint, dict) or checkpoint.get("format") != CHECKPOINT_FORMAT:
                raise ValueError("invalid checkpoint; move it away to resume with a new optimiser")
            if checkpoint["version"] > CHECKPOINT_VERSION:
                raise ValueError(f"format version {checkpoint['version']} needs a newer inarow")
        return checkpoint

    def save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        file = io.BytesIO()
        torch.save(checkpoint | {"format": CHECKPOINT_FORMAT, "version": CHECKPOINT_VERSION}, file)
        replace(self.checkpoint_file, file.getvalue())


def read_samples(file: Path) -> Samples:
    if file.suffix == ".games":
        return as_samples(engine.stored_games(file))
    with naming(file):
        samples = archive.decode(file.read_bytes(), "samples")["samples"]
        return samples.astype("uint16", copy=False).reshape(-1, CONSTANTS["SAMPLE_WORDS"])


def migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings of version 1 or 2."""
    kept = ("rotation", "games", "nodes", "window", "gate_games", "gate_nodes", "seed")
    return {name: settings[name] for name in kept}
