"""Measures the speed and memory figures of docs/performance.md. Needs Linux, and an idle machine."""

import argparse
import csv
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path


def pipe(command: list[str], script: str, cwd: Path | None = None) -> str:
    return subprocess.run(
        command, input=script, cwd=cwd, capture_output=True, text=True, check=True
    ).stdout


def speed(engine: str, peer: Path | None) -> None:
    ours = int(pipe([engine, "bench"], "").split()[-1])
    print(f"bench: {ours} nodes a second")
    if peer:
        theirs = int(
            re.findall(r"Nodes/s: (\d+)", pipe([str(peer.resolve()), "bench"], "", peer.parent))[-1]
        )
        print(f"the peer's bench: {theirs} nodes a second; ours is {ours / theirs:.2f} times that")


def diagram(black: str, white: str) -> str:
    rows = [["."] * 15 for _ in range(15)]
    for names, symbol in ((black, "x"), (white, "o")):
        for letter, number in re.findall(r"([a-o])(\d+)", names):
            rows[int(number) - 1][ord(letter) - ord("a")] = symbol
    return "/".join("".join(row) for row in rows)


def four_chains(engine: str, data: Path) -> None:
    with (data / "renju-four-chains.tsv").open() as table:
        puzzles = list(csv.DictReader(table, delimiter="\t"))
    scripts = (
        f"newgame renju\nsetup {diagram(row['black'], row['white'])} {row['turn']}\nanalyze movetime 100\n"
        for row in puzzles
    )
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


def peak_megabytes(engine: str, chunks: Iterable[bytes]) -> float:
    """Feeds the engine, then reads its high-water mark while it waits for more."""
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        if os.fork() == 0:
            process.stdin.writelines([*chunks, b"\nid\n"])
            process.stdin.flush()
            os._exit(0)
        next(line for line in process.stdout if line.startswith(b"id name"))
        status = Path(f"/proc/{process.pid}/status").read_text()
        os.wait()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def memory(engine: str) -> None:
    search = b"newgame 32 32 5\nmoves p16 q17\nanalyze nodes 4000000\n"
    floods = {
        "a 600 MB line": [b"x" * 1_000_000] * 600,
        "a million commands": [b"isready\n" * 1000] * 1000,
    }
    for name, flood in floods.items():
        print(
            f"peak memory at hash 32, with {name} behind a search: {peak_megabytes(engine, [search, *flood]):.1f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build of inarow")
    parser.add_argument("data", type=Path, help="the folder that holds renju-four-chains.tsv")
    parser.add_argument(
        "--peer", type=Path, help="Rapfi's program, with its configuration beside it"
    )
    arguments = parser.parse_args()
    speed(arguments.engine, arguments.peer)
    four_chains(arguments.engine, arguments.data)
    start_up(arguments.engine)
    short_games(arguments.engine)
    memory(arguments.engine)


if __name__ == "__main__":
    main()
