"""The `inarow-training` command."""

import argparse
import dataclasses
import itertools
import math
import os
import re
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import filelock
import torch
from inarow._native import training as engine

from . import machine
from .folder import Folder, Settings, naming
from .learn import Learning
from .teach import Teaching
from .teacher import Teacher

DEFAULTS = {
    "learn": Settings(),
    "teach": Settings("teach", nodes=2000, window=8, reuse=4, learning_rate=1.0, gate_games=200),
}
LOOPS = {"learn": Learning, "teach": Teaching}


def whole(least: int, most: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to {most}")
        return int(text)

    return parse


def factor(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("expected a number above 0")
    return float(text)


def game(text: str) -> str:
    try:
        engine.board_size(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from None
    return text


def shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("expected I/N, with I from 1 to N")
    return int(found[1]) - 1, int(found[2])


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser("inarow-training", description="Trains inarow's networks.")
    commands = top.add_subparsers(dest="command", required=True)
    learn = commands.add_parser("learn", help="train the engine's network")
    teach = commands.add_parser("teach", help="train a teacher for it, which needs a GPU")
    for command in learn, teach:
        add = command.add_argument
        add("folder", type=Path, help="created if missing; run the same command again to resume")
        add("--generations", type=whole(0), metavar="N", help="end after N more")
        add("--concurrency", type=whole(1, 4096), metavar="N", help="threads; default: all cores")
        add(
            "--shard", type=shard, metavar="I/N", help="play a part of a generation's games and end"
        )
        add("--start", type=Path, metavar="FILE", help="the weights that a new folder starts from")
        add(
            "--game",
            type=game,
            action="append",
            dest="rotation",
            metavar="GAME",
            help="as for newgame; several are played in rotation",
        )

    def remembered(name: str, kind: Callable[[str], object], means: str, only: str = "") -> None:
        for key, command in ("learn", learn), ("teach", teach):
            if only in ("", key):
                text = f"{means}; default: {getattr(DEFAULTS[key], name.replace('-', '_'))}"
                command.add_argument(f"--{name}", type=kind, metavar="N", help=text)

    remembered("games", whole(0, 10**7), "the games of a generation")
    remembered("nodes", whole(1), "the engine's nodes per move in self-play")
    remembered("window", whole(0), "how many earlier generations are trained on")
    remembered("reuse", whole(1, 100), "the samples trained on for each new one")
    remembered("learning-rate", factor, "a factor on the base learning rate")
    remembered("gate-games", whole(0, 10**6), "the games of a generation's match")
    remembered("gate-nodes", whole(1), "the engine's nodes per move in that match")
    remembered("seed", whole(0, 2**64 - 1), "folders with different seeds play different games")
    remembered("simulations", whole(2, 10**5), "the teacher's evaluations for each move", "teach")
    remembered("engine-generations", whole(0), "generations trained on the engine's games", "teach")
    learn.add_argument(
        "--teacher",
        type=os.path.abspath,
        metavar="FILE",
        help="label with this teacher instead of by search",
    )
    teach.add_argument(
        "--width",
        type=whole(1, 1024),
        default=128,
        metavar="N",
        help="a new teacher's channels; default: 128",
    )
    teach.add_argument(
        "--blocks",
        type=whole(1, 100),
        default=10,
        metavar="N",
        help="a new teacher's residual blocks; default: 10",
    )
    return top


def set_up(folder: Folder, flags: argparse.Namespace, changes: dict[str, object]) -> None:
    """Writes the settings and the first weights, once they have been checked."""
    if flags.start and not folder.state_file.exists():
        # A teacher that can already play does not need the engine's games.
        folder.settings.engine_generations = 0
    vars(folder.settings).update(changes)
    if teacher := folder.settings.teacher:
        with naming(Path(teacher)):
            Teacher.decode(Path(teacher).read_bytes())
    if flags.start or folder.best() == 0 and not folder.network_file(0).exists():
        folder.add_network(0, first_weights(folder, flags))
    folder.publish_best()
    folder.save()


def first_weights(folder: Folder, flags: argparse.Namespace) -> bytes:
    if flags.start or folder.best_file.exists():
        path: Path = flags.start or folder.best_file
        with naming(path):
            LOOPS[flags.command].check(weights := path.read_bytes())
        return weights
    if flags.command == "learn":
        return engine.built_in_network()
    torch.manual_seed(folder.settings.seed)
    return Teacher(flags.width, flags.blocks).encode()


def run(flags: argparse.Namespace, cleanup: ExitStack) -> None:
    names = {field.name for field in dataclasses.fields(Settings)} - {"command"}
    changes = {name: it for name, it in vars(flags).items() if name in names and it is not None}
    concurrency = flags.concurrency or max(1, (os.cpu_count() or 1) // machine.LOCAL_PROCESSES)
    machine.start(concurrency)
    cleanup.callback(machine.stop)
    defaults = dataclasses.replace(DEFAULTS[flags.command])
    if flags.shard:
        if changes or flags.start or not (flags.folder / "learn.json").exists():
            raise ValueError("a shard takes its folder's settings; set them with --generations 0")
    elif machine.IS_LEADER:
        flags.folder.mkdir(parents=True, exist_ok=True)
        try:
            cleanup.enter_context(filelock.FileLock(flags.folder / "learn.lock", timeout=0))
        except filelock.Timeout:
            raise ValueError(f"{flags.folder}: another run is writing to this folder") from None
        set_up(Folder(flags.folder, defaults), flags, changes)
    machine.wait_for_all()

    threads = ThreadPoolExecutor(concurrency)
    cleanup.callback(threads.shutdown, cancel_futures=True)
    loop = LOOPS[flags.command](Folder(flags.folder, defaults), threads)
    if flags.shard:
        index, count = flags.shard
        loop.play_share(index + count * machine.RANK, count * machine.PROCESSES)
    else:
        for _ in itertools.islice(itertools.count(), flags.generations):
            loop.run_generation()


def main(arguments: list[str] | None = None) -> int:
    flags = parser().parse_args(arguments)
    # A folder survives a kill at any moment, so Ctrl-C need not wait for the games in play.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with ExitStack() as cleanup:
            run(flags, cleanup)
    except (ValueError, OSError) as error:
        print(f"inarow-training: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
