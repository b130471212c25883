"""Tunes the search's parameters by SPSA, and saves them to their file every 50 rounds.

Each round shifts every parameter one step up or down at random, plays that engine against one with
the opposite shifts, and moves all parameters towards the winner.
"""

import argparse
import random
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PARAMETER = re.compile(r"^    (\w+) = (-?\d+), (\d+);$", re.MULTILINE)


class Tuner:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.source: str = arguments.params.read_text()
        self.values = {name: float(value) for name, value, _ in PARAMETER.findall(self.source)}
        self.steps = {name: int(step) for name, _, step in PARAMETER.findall(self.source)}
        self.openings: list[str] = arguments.openings.read_text().split()

    def command(self, signs: dict[str, int], side: int) -> str:
        shifted = {
            name: value + side * signs[name] * self.steps[name]
            for name, value in self.values.items()
        }
        settings = [f"INAROW_{name}={round(value)}" for name, value in shifted.items()]
        return shlex.join(["env", *settings, self.arguments.engine, "--hash", "2"])

    def play_round(self, number: int) -> None:
        generator = random.Random(f"{self.arguments.seed} {number}")
        signs = {name: generator.choice((-1, 1)) for name in self.values}
        with tempfile.NamedTemporaryFile("w") as opening:
            print(generator.choice(self.openings), file=opening, flush=True)
            match = [
                self.arguments.engine,
                "match",
                self.command(signs, 1),
                self.command(signs, -1),
            ]
            nodes = self.arguments.nodes
            limit = ["--nodes", str(nodes)] if nodes else ["--clock", self.arguments.clock]
            limits = ["--games", "2", *limit, "--draw-after", "110"]
            report = subprocess.check_output(
                [*match, *limits, "--openings", opening.name], text=True
            )
        if "forfeits 0 0" not in report:
            print(report, signs, flush=True)
        wins, losses = re.findall(r"wins (\d+) draws \d+ losses (\d+)", report)[0]
        rate = self.arguments.rate * (1 - 0.8 * number / self.arguments.rounds)
        for name, sign in signs.items():
            self.values[name] += rate * (int(wins) - int(losses)) * sign * self.steps[name]
        if number % 50 == 49:
            self.save()

    def save(self) -> None:
        tuned = PARAMETER.sub(
            lambda line: f"    {line[1]} = {round(self.values[line[1]])}, {line[3]};", self.source
        )
        self.arguments.params.write_text(tuned)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build with the feature `tune`")
    parser.add_argument("params", type=Path, help="src/search/params.rs, or a copy")
    parser.add_argument("openings", type=Path, help="from `inarow openings`, for 15x15 freestyle")
    parser.add_argument("--rounds", type=int, default=5000, help="pairs of games")
    parser.add_argument("--clock", default="0.3+0.003", help="seconds per game + increment")
    parser.add_argument("--nodes", type=int, help="nodes per move, instead of the clock")
    parser.add_argument(
        "--rate",
        type=float,
        default=0.015,
        help="the fraction of a step that one win moves a parameter",
    )
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    tuner = Tuner(arguments)
    with ThreadPoolExecutor(arguments.concurrency) as pool:
        list(pool.map(tuner.play_round, range(arguments.rounds)))
    tuner.save()


if __name__ == "__main__":
    main()
