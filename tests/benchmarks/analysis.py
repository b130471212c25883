"""The figures of docs/analysis.md and docs/review.md, from a table of tournament games.

analysis.py winrate|review|pipe ENGINE games.tsv
"""

import argparse
import json
import math
import random
import re
import subprocess
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

Reply = dict[str, Any]
POINTS = {"black": 1.0, "draw": 0.5, "white": 0.0}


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


def winrate(engine: str, games: list[Game]) -> None:
    """Fits the logistic scale to half of the games, and prints its calibration on the others."""
    lengths = [random.randrange(5, min(len(game.moves), 100)) for game in games]
    cases = list(zip(games, lengths, strict=True))
    script = (game.commands(length) + "analyze nodes 3000\n" for game, length in cases)
    scores = last_scores(ask(engine, ["set hash 1\n", *script]))
    samples = [
        (score["cp"], abs(length % 2 - POINTS[game.result]))
        for (game, length), score in zip(cases, scores, strict=True)
        if "cp" in score
    ]

    def rate(centipawns: int, scale: int) -> float:
        return 1 / (1 + math.exp(-centipawns / scale))

    def error(scale: int) -> float:
        return sum((rate(cp, scale) - points) ** 2 for cp, points in samples[::2])

    scale = min(range(100, 2000, 10), key=error)
    print(f"scale {scale} positions {len(samples)}")
    for tenth in range(10):
        rates = [(rate(cp, scale), points) for cp, points in samples[1::2]]
        if held := [pair for pair in rates if int(10 * pair[0]) == tenth]:
            predicted, scored = (sum(column) / len(held) for column in zip(*held, strict=True))
            print(f"positions {len(held)} predicted {predicted:.3f} scored {scored:.3f}")


def review(engine: str, games: list[Game]) -> None:
    """Counts the losers who are told where they lost, no later than at their first proven loss."""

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
    """Times one pipe of positions after ten moves."""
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
