"""Measures the time and memory of reading and converting, as in docs/performance.md. Needs Linux."""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

COUNTS = (10_000, 100_000)
# The fastest round is reported, since other work on the machine only adds time.
ROUNDS = 3
MEMORY_CAP = 2 << 30
# With ten times the games, time and memory may grow by at most this factor.
MAX_GROWTH = 15

Moves = list[tuple[int, int]]


def game(generator: random.Random, is_bad: bool) -> Moves:
    """Thirty moves on every other row and column, so nobody wins. A bad game repeats a move."""
    moves = generator.sample([(x, y) for x in range(0, 15, 2) for y in range(0, 15, 2)], 30)
    if is_bad:
        moves[generator.choice((15, 29))] = moves[0]
    return moves


def names(moves: Moves) -> list[str]:
    return [f"{chr(ord('a') + x)}{y + 1}" for x, y in moves]


def sgf(number: int, moves: Moves) -> str:
    points = ("".join(chr(ord("a") + line) for line in move) for move in moves)
    nodes = "".join(f";{'BW'[ply % 2]}[{point}]" for ply, point in enumerate(points))
    return f"(;GM[4]SZ[15]RU[standard]PB[Player {number}]{nodes})\n"


def pgn(number: int, moves: Moves) -> str:
    return f'[Event "?"]\n[Black "Player {number}"]\n\n1. {" ".join(names(moves))} *\n\n'


def rif(number: int, moves: Moves) -> str:
    return f'<game id="{number}" rule="7"><move>{" ".join(names(moves))}</move></game>\n'


def txt(_number: int, moves: Moves) -> str:
    return "".join(names(moves)) + "\n"


WRITERS: dict[str, Callable[[int, Moves], str]] = {"sgf": sgf, "pgn": pgn, "rif": rif, "txt": txt}


def write_games(path: Path, count: int) -> None:
    generator, kind = random.Random(1), path.suffix[1:]
    with path.open("w") as file:
        file.write("<database><games>\n" if kind == "rif" else "")
        for number in range(count):
            file.write(WRITERS[kind](number, game(generator, number % 10 == 5)))
        file.write("</games></database>\n" if kind == "rif" else "")


def measure(command: list[str], script: str = "") -> tuple[str, float, float]:
    """Runs `command`. Returns its output, CPU seconds and peak megabytes."""
    capped, pipe = ["prlimit", f"--as={MEMORY_CAP}", *command], subprocess.PIPE
    child = subprocess.Popen(capped, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
    assert child.stdin and child.stdout
    child.stdin.write(script)
    child.stdin.close()
    output = child.stdout.read()
    usage = os.wait4(child.pid, 0)[2]
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run(engine: str, source: Path, count: int, task: str) -> tuple[float, float]:
    if task == "load":
        output, *costs = measure([engine], f'load "{source}" game {count}\n')
        assert output.endswith("ok\n"), output
    else:
        target = source.with_name(f"out.{task}")
        output, *costs = measure([engine, "convert", str(source), str(target), "--format=json"])
        # About half of the bad games have the illegal move last, and are still converted.
        assert 0.94 * count < json.loads(output)["games"] < 0.96 * count
    return costs[0], costs[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    engine = parser.parse_args().engine
    is_linear = True
    with tempfile.TemporaryDirectory() as folder:
        for kind in WRITERS:
            sources = {count: Path(folder, f"{count}.{kind}") for count in COUNTS}
            for count, source in sources.items():
                write_games(source, count)
            for task in ("load", *WRITERS):
                small, large = (
                    min(run(engine, path, count, task) for _ in range(ROUNDS))
                    for count, path in sources.items()
                )
                figures = ", ".join(f"{s:.2f} s and {mb:.0f} MB" for s, mb in (small, large))
                print(f"{kind} {'' if task == 'load' else 'to '}{task}: {figures}")
                is_linear &= all(big < MAX_GROWTH * little for little, big in zip(small, large))
    if not is_linear:
        raise SystemExit("some cost grows faster than the number of games")


if __name__ == "__main__":
    main()
