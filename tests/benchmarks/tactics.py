"""Counts, by kind, the 15x15 renju puzzles in which `analyze` proves the win."""

import argparse
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import pipe, setup, threat_puzzles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build of inarow")
    parser.add_argument("data", type=Path, help="the folder that holds renju-threat-puzzles.tsv")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--concurrency", type=int, default=1)
    arguments = parser.parse_args()
    puzzles = threat_puzzles(arguments.data)

    def is_proven(puzzle: dict[str, str]) -> bool:
        script = f"{setup(puzzle)}analyze nodes {arguments.nodes}\n"
        return " score win " in pipe([arguments.engine, "--strict"], script)

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        results = list(pool.map(is_proven, puzzles))
    totals = Counter(puzzle["kind"] for puzzle in puzzles)
    proven = Counter(puzzle["kind"] for puzzle, result in zip(puzzles, results) if result)
    for kind, total in totals.items():
        print(f"{kind}: {proven[kind]} of {total}, {proven[kind] / total:.1%}")


if __name__ == "__main__":
    main()
