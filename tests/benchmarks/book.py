"""Measures the book against the targets in docs/performance.md. Needs Linux and 2 GB of disk."""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

MAX_ADD_SECONDS, MAX_ADD_MEGABYTES, MAX_LOOKUP_MILLISECONDS = 60, 500, 5
SIZES = (1_000_000, 10_000_000)
GAME_LENGTH, LOOKUPS, STARTS = 30, 500, 200
# Start-up times vary by about this much from run to run.
START_NOISE_MILLISECONDS = 1


def as_sgf(row: str) -> str:
    rule, size, _, moves = row.split("\t")
    points = (col + chr(ord("a") + int(row) - 1) for col, row in re.findall(r"([a-z])(\d+)", moves))
    nodes = "".join(f";{'BW'[ply % 2]}[{point}]" for ply, point in enumerate(points))
    return f"(;SZ[{size}]RU[{rule}]{nodes})\n"


def add(engine: str, book: Path, source: Path) -> tuple[dict[str, int], float, float, float]:
    """Runs `book add`. Returns its reply, wall seconds, CPU seconds and peak megabytes."""
    started = time.perf_counter()
    command = [engine, "book", "add", str(book), str(source), "--format=json"]
    child = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert child.stdout
    reply, usage = json.loads(child.stdout.read()), os.wait4(child.pid, 0)[2]
    seconds = time.perf_counter() - started
    return reply, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def random_game(generator: random.Random) -> list[str]:
    """Uses only every other row and column, so that nobody wins."""
    cells = [f"{col}{row}" for col in "acegikmo" for row in range(1, 16, 2)]
    return generator.sample(cells, GAME_LENGTH)


def lookup_milliseconds(engine: str, book: Path, games: list[list[str]]) -> list[float]:
    """The sorted round-trip times of `book` in random positions of these games."""
    pipe, generator, times = subprocess.PIPE, random.Random(2), []
    command = [engine, "--book", str(book), "--format=json"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as child:

        def ask(line: str) -> str:
            assert child.stdin and child.stdout
            child.stdin.write(line + "\n")
            return str(child.stdout.readline())

        for game in generator.sample(games, LOOKUPS):
            ask("newgame gomoku")
            ask("moves " + "".join(game[: generator.randrange(GAME_LENGTH)]))
            started = time.perf_counter()
            reply = ask("book")
            times.append(1000 * (time.perf_counter() - started))
            assert json.loads(reply)["book"]
    return sorted(times)


def start_milliseconds(engine: str, books: list[str]) -> list[float]:
    """For each book, the median time to the first reply. Runs are interleaved to cancel drift."""
    times: dict[str, list[float]] = {book: [] for book in books}
    pipe = subprocess.PIPE
    for book in books * STARTS:
        started = time.perf_counter()
        with subprocess.Popen(
            [engine, "--book", book], stdin=pipe, stdout=pipe, bufsize=0
        ) as child:
            assert child.stdin and child.stdout
            child.stdin.write(b"newgame gomoku\n")
            assert child.stdout.readline() == b"ok\n"
            times[book].append(1000 * (time.perf_counter() - started))
    return [statistics.median(times[book]) for book in books]


def measure_adding(engine: str, games: Path, folder: Path) -> bool:
    rows = games.read_text().splitlines()[1:]
    (folder / "games.sgf").write_text("".join(map(as_sgf, rows)))
    reply, seconds, cpu, megabytes = add(engine, folder / "games.book", folder / "games.sgf")
    assert reply["games"] == len(rows)
    print(
        f"{reply['games']} games, {reply['positions']} positions: {seconds:.1f} s,",
        f"{cpu:.1f} s of CPU time, {megabytes:.0f} MB of memory,",
        f"a file of {(folder / 'games.book').stat().st_size >> 20} MB",
    )
    return seconds < MAX_ADD_SECONDS and megabytes < MAX_ADD_MEGABYTES


def measure_sizes(engine: str, folder: Path) -> bool:
    generator, games = random.Random(1), list[list[str]]()
    book, empty, positions = folder / "large.book", folder / "empty.book", 0
    lookups, starts = [], []
    for size in SIZES:
        while positions < size:
            more = [random_game(generator) for _ in range((size - positions) // 26 + 1)]
            (folder / "random.txt").write_text("".join("".join(game) + "\n" for game in more))
            positions += add(engine, book, folder / "random.txt")[0]["positions"]
            games += more
        times = lookup_milliseconds(engine, book, games)
        without, with_empty, with_book = start_milliseconds(engine, ["off", str(empty), str(book)])
        lookups.append(statistics.median(times))
        starts.append((without, with_book))
        print(
            f"{positions} positions: book takes {lookups[-1]:.2f} ms,",
            f"and {times[LOOKUPS * 99 // 100]:.2f} ms at the 99th percentile;",
            f"a start {with_book:.2f} ms, {with_empty:.2f} ms with an empty book",
            f"and {without:.2f} ms with none",
        )
    return (
        lookups[0] < MAX_LOOKUP_MILLISECONDS
        and starts[0][1] < starts[0][0] + START_NOISE_MILLISECONDS
        and lookups[1] < 2 * lookups[0]
        and starts[1][1] < 2 * starts[0][1]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path, help="games.tsv of the outside data")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [
            measure_adding(arguments.engine, arguments.games, Path(folder)),
            measure_sizes(arguments.engine, Path(folder)),
        ]
    if not all(met):
        raise SystemExit("a target was missed")


if __name__ == "__main__":
    main()
