"""Counts the players' 15x15 renju puzzles that `analyze` proves won, by kind."""

import argparse
import csv
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from targets import diagram, pipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build of inarow")
    parser.add_argument("data", type=Path, help="the folder that holds renju-threat-puzzles.tsv")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--concurrency", type=int, default=1)
    arguments = parser.parse_args()
    with (arguments.data / "renju-threat-puzzles.tsv").open() as table:
        puzzles = [row for row in csv.DictReader(table, delimiter="\t") if row["size"] == "15"]

    def is_proven(puzzle: dict[str, str]) -> bool:
        position = f"{diagram(puzzle['black'], puzzle['white'])} {puzzle['turn']}"
        script = f"newgame renju\nsetup {position}\nanalyze nodes {arguments.nodes}\n"
        return " score win " in pipe([arguments.engine, "--strict"], script)

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        results = list(pool.map(is_proven, puzzles))
    totals = Counter(puzzle["kind"] for puzzle in puzzles)
    proven = Counter(puzzle["kind"] for puzzle, result in zip(puzzles, results) if result)
    for kind, total in totals.items():
        print(f"{kind}: {proven[kind]} of {total}, {proven[kind] / total:.1%}")


if __name__ == "__main__":
    main()
