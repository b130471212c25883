"""Fits PROOF_SIZE_WEIGHTS in src/solve/hypergraph/move_order.rs, and prints them.

The estimate only has to order the moves of one position, so the fit is by least squares on how far
each move's terms and log nodes are from their position's mean.
"""

import argparse

import numpy as np
from common import pipe
from numpy.typing import NDArray

GAMES = ["8 7 5", "8 8 5", "9 7 5", "10 6 5", "13 5 5", "9 9 6"]
# The order of moves with smaller proofs hardly matters.
MIN_NODES = 300


def deviations(engine: str, game: str, positions: int) -> list[NDArray[np.float64]]:
    """For each position with a choice: a row for each move, of its log nodes and its terms."""
    lines = pipe([engine, "proof-sizes", game, "--positions", str(positions)], "").splitlines()
    rows = np.loadtxt(lines, ndmin=2)
    rows = rows[rows[:, 1] >= MIN_NODES]
    rows[:, 1] = np.log(rows[:, 1])
    groups = (rows[rows[:, 0] == number, 1:] for number in np.unique(rows[:, 0]))
    return [group - group.mean(axis=0) for group in groups if len(group) > 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build with the feature `tune`")
    parser.add_argument("--positions", type=int, default=40, help="positions in each game")
    arguments = parser.parse_args()
    groups = [
        it for game in GAMES for it in deviations(arguments.engine, game, arguments.positions)
    ]
    rows = np.concatenate(groups)
    sizes, terms = rows[:, 0], rows[:, 1:]
    weights = np.linalg.lstsq(terms, sizes)[0]
    explained = 1 - np.var(sizes - terms @ weights) / np.var(sizes)
    print(
        f"{len(rows)} moves in {len(groups)} positions; {explained:.0%} of the variance explained"
    )
    print(f"[{', '.join(f'{weight:.3f}' for weight in weights)}]")


if __name__ == "__main__":
    main()
