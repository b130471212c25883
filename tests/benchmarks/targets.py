"""Measures the speed and memory figures of docs/performance.md. Needs Linux and an idle machine."""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

from common import peak_megabytes, pipe, read_table, setup


def speed(engine: str, peer: Path | None) -> None:
    ours = int(pipe([engine, "bench"], "").split()[-1])
    print(f"bench: {ours} nodes a second")
    if peer:
        theirs = int(
            re.findall(r"Nodes/s: (\d+)", pipe([str(peer.resolve()), "bench"], "", peer.parent))[-1]
        )
        print(f"the peer's bench: {theirs} nodes a second; ours is {ours / theirs:.2f} times that")


def four_chains(engine: str, data: Path) -> None:
    puzzles = read_table(data / "renju-four-chains.tsv")
    scripts = (setup(puzzle) + "analyze movetime 100\n" for puzzle in puzzles)
    solved = sum(" score win " in pipe([engine, "--strict"], script) for script in scripts)
    print(f"wins by fours found in 100 ms: {solved} of {len(puzzles)}")


def start_up(engine: str) -> None:
    for script in ("isready\n", "newgame renju\ngo nodes 1\n"):
        times = []
        for _ in range(50):
            started = time.perf_counter()
            pipe([engine], script)
            times.append(1000 * (time.perf_counter() - started))
        print(
            f"start, {script!r} and exit: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"
        )


def short_games(engine: str) -> None:
    rounds = (
        f"newgame gomoku\nmoves h8 {n % 7},{n % 15} {8 + n % 5},{n % 13}\ngo nodes 100\n"
        for n in range(20_000)
    )
    script = "".join(rounds)
    started = time.perf_counter()
    pipe([engine, "--strict", "--hash", "1024"], script)
    print(f"20,000 short games at hash 1024: {time.perf_counter() - started:.1f} s")


def peak_after(engine: str, chunks: Iterable[bytes]) -> float:
    """The engine's peak memory in MB after reading `chunks`, taken while it still runs."""
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        if os.fork() == 0:
            process.stdin.writelines([*chunks, b"\nid\n"])
            process.stdin.flush()
            os._exit(0)
        next(line for line in process.stdout if line.startswith(b"id name"))
        megabytes = peak_megabytes(process.pid)
        os.wait()
    return megabytes


def memory(engine: str) -> None:
    search = b"newgame 32 32 5\nmoves p16 q17\nanalyze nodes 4000000\n"
    floods = {
        "a 600 MB line": [b"x" * 1_000_000] * 600,
        "a million commands": [b"isready\n" * 1000] * 1000,
    }
    for name, flood in floods.items():
        print(
            f"peak memory at hash 32, with {name} queued during a search: {peak_after(engine, [search, *flood]):.1f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build of inarow")
    parser.add_argument("data", type=Path, help="the folder that holds renju-four-chains.tsv")
    parser.add_argument(
        "--peer", type=Path, help="Rapfi's executable, with its configuration in the same folder"
    )
    arguments = parser.parse_args()
    speed(arguments.engine, arguments.peer)
    four_chains(arguments.engine, arguments.data)
    start_up(arguments.engine)
    short_games(arguments.engine)
    memory(arguments.engine)


if __name__ == "__main__":
    main()
