"""Measures the figures of analysis in docs/performance.md on a table of tournament games.

analysis.py winrate|review|pipe ENGINE games.tsv
"""

import argparse
import json
import math
import random
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

Reply = dict[str, Any]
POINTS = {"black": 1.0, "draw": 0.5, "white": 0.0}
LONGEST_OPENING = 40


class Game(NamedTuple):
    rule: str
    size: str
    result: str
    moves: list[str]

    def commands(self, length: int) -> str:
        moves = "".join(self.moves[:length])
        return f"newgame {self.size} {self.size} 5 {self.rule}\nmoves {moves}\n"


def ask(engine: str, script: Iterable[str]) -> list[Reply]:
    command = [engine, "--format=json", "--strict"]
    output = subprocess.check_output(command, input="".join(script), text=True)
    return [json.loads(line) for line in output.splitlines()]


def last_scores(replies: list[Reply]) -> list[Reply]:
    pairs = pairwise(replies)
    return [reply["info"]["score"] for reply, after in pairs if "bestmove" in after]


class Sample(NamedTuple):
    centipawns: int
    points: float
    opening: str
    is_prescribed: bool


def samples_of(engine: str, games: list[Game]) -> list[Sample]:
    """A random position of each game, with the points that its mover scored. Skips proven ones."""
    lengths = [random.randrange(5, min(len(game.moves), 100)) for game in games]
    cases = list(zip(games, lengths, strict=True))
    script = (game.commands(length) + "analyze nodes 3000\n" for game, length in cases)
    scores = last_scores(ask(engine, ["set hash 1\n", *script]))
    reached = Counter(
        game.commands(length)
        for game in games
        for length in range(5, min(len(game.moves), LONGEST_OPENING) + 1)
    )

    def is_prescribed(game: Game, length: int) -> bool:
        """Guesses whether the next move is part of a set opening: many games all play it."""
        return reached[game.commands(length)] == reached[game.commands(length + 1)] >= 10

    return [
        Sample(
            score["cp"],
            abs(length % 2 - POINTS[game.result]),
            game.commands(5),
            is_prescribed(game, length),
        )
        for (game, length), score in zip(cases, scores, strict=True)
        if "cp" in score
    ]


class Scales(NamedTuple):
    behind: int
    ahead: int


def rate(centipawns: int, scales: Scales) -> float:
    """The same formula as `Score::winrate`."""
    scale = scales.behind if centipawns < 0 else scales.ahead
    return 0.5 + math.atan(centipawns / scale) / math.pi


def squared_error(samples: list[Sample], scales: Scales) -> float:
    return fmean((rate(it.centipawns, scales) - it.points) ** 2 for it in samples)


def fit(samples: list[Sample]) -> Scales:
    """A least-squares fit. The two scales apply to disjoint positions, so each is fitted alone."""
    tried = range(100, 1000, 10)
    behind = min(tried, key=lambda scale: squared_error(samples, Scales(scale, 1)))
    return Scales(behind, min(tried, key=lambda scale: squared_error(samples, Scales(1, scale))))


def calibration(name: str, samples: list[Sample], scales: Scales) -> None:
    print(f"{name}: positions {len(samples)} squared error {squared_error(samples, scales):.4f}")
    for tenth in range(10):
        if held := [it for it in samples if int(10 * rate(it.centipawns, scales)) == tenth]:
            predicted = fmean(rate(it.centipawns, scales) for it in held)
            scored = fmean(it.points for it in held)
            print(f"positions {len(held)} predicted {predicted:.3f} scored {scored:.3f}")


def winrate(engine: str, games: list[Game]) -> None:
    """Fits the curve to the games of half the openings, and prints its calibration on the rest."""
    samples = samples_of(engine, games)
    # The score does not predict the result while the mover must follow the organisers' opening.
    free = [it for it in samples if not it.is_prescribed]
    fitted_openings = set(sorted({it.opening for it in free})[::2])
    fitted = [it for it in free if it.opening in fitted_openings]
    scales = fit(fitted)
    print(f"behind {scales.behind} ahead {scales.ahead} positions {len(fitted)}")
    calibration("held out", [it for it in free if it.opening not in fitted_openings], scales)
    calibration("prescribed", [it for it in samples if it.is_prescribed], scales)


def review(engine: str, games: list[Game]) -> None:
    """Counts the games whose review flags a loser's move at or before the first proven loss."""

    def is_explained(game: Game) -> bool:
        reply = ask(engine, [game.commands(len(game.moves)), "review\n"])[-1]
        own = reply["move"][game.result == "black" :: 2]
        lost = next((it["number"] for it in own if "loss" in it["score"]), len(game.moves))
        graded = {it["number"] for it in reply["note"] if it["grade"] != "inaccuracy"}
        return any(it["number"] <= lost and ("mark" in it or it["number"] in graded) for it in own)

    decisive = [game for game in games if game.result != "draw"][:100]
    started = time.monotonic()
    with ThreadPoolExecutor(2) as pool:
        explained = sum(pool.map(is_explained, decisive))
    seconds = 2 * (time.monotonic() - started) / len(decisive)
    print(f"explained {explained} of {len(decisive)}, {seconds:.1f} s a game")


def pipe(engine: str, games: list[Game]) -> None:
    """Measures the throughput of one process on positions after ten moves."""
    for command in ["eval", "analyze nodes 1000", "analyze nodes 10000"]:
        script = "".join(f"{game.commands(10)}{command}\n" for game in games[:1000])
        started = time.monotonic()
        flags = ["--format=json", "--strict", "--hash=1"]
        subprocess.check_output([engine, *flags], input=script, text=True)
        print(f"{command}: {1000 / (time.monotonic() - started):.0f} positions a second")


def main() -> None:
    figures = {"winrate": winrate, "review": review, "pipe": pipe}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path)
    arguments = parser.parse_args()
    rows = (line.split("\t") for line in arguments.games.read_text().splitlines()[1:])
    games = [Game(rule, size, end, re.findall(r"\D\d+", moves)) for rule, size, end, moves in rows]
    games = [game for game in games if len(game.moves) > 10]
    random.seed(0)
    random.shuffle(games)
    figures[arguments.figure](arguments.engine, games)


if __name__ == "__main__":
    main()
