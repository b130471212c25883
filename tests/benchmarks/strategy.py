"""Times a certificate of a win as a strategy, and plays it against a mix of opponents."""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

Cell = tuple[int, int]
Window = tuple[Cell, ...]
Reply = dict[str, Any]

OPPONENTS = ["engine", "levels", "builder"]
LEVELS = [*map(str, range(1, 11)), "random", "neighbour"]
NODES = 1000
VARIETY = 100


class Engine:
    def __init__(self, program: Path, certificate: Path) -> None:
        flags = ["--format=json", "--info", "--hash=4", f"--variety={VARIETY}"]
        started = time.perf_counter()
        self.process = subprocess.Popen(
            [program, *flags, "--strategy", certificate],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.claim = self.ask("strategy")
        self.opening_seconds = time.perf_counter() - started

    def ask(self, command: str) -> Reply:
        """The closing object, with the last `info` line before it."""
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        reply: Reply = {}
        while "ok" not in reply:
            reply |= json.loads(self.process.stdout.readline() or sys.exit("the engine has ended"))
        assert reply["ok"], (command, reply)
        return reply

    def close(self) -> None:
        self.process.communicate("quit\n")


class Board:
    """The stones, counted in each window of k cells. Side 0 is the winner, and 1 its opponent."""

    def __init__(self, rows: int, cols: int, k: int) -> None:
        self.k = k
        self.through: dict[Cell, list[Window]] = {
            (row, col): [] for row in range(rows) for col in range(cols)
        }
        for row, col in self.through:
            for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                window = tuple((row + step * down, col + step * right) for step in range(k))
                if window[-1] in self.through:
                    for cell in window:
                        self.through[cell].append(window)
        self.clear()

    def clear(self) -> None:
        self.stones: dict[Cell, int] = {}
        self.counts: list[Counter[Window]] = [Counter(), Counter()]

    def put(self, cell: Cell, side: int) -> None:
        self.stones[cell] = side
        self.counts[side].update(self.through[cell])

    def gaps(self, side: int, missing: int) -> list[list[Cell]]:
        """The empty cells of each window that `side` could fill with that many stones."""
        return [
            [cell for cell in window if cell not in self.stones]
            for window, count in self.counts[side].items()
            if count == self.k - missing and window not in self.counts[1 - side]
        ]

    def cells(self, side: int, missing: int) -> list[Cell]:
        return [cell for gap in self.gaps(side, missing) for cell in gap]

    def open_fours(self, side: int) -> list[Cell]:
        """The cells on which `side` would threaten to win in two places."""
        wins: dict[Cell, set[Cell]] = defaultdict(set)
        for one, other in self.gaps(side, 2):
            wins[one].add(other)
            wins[other].add(one)
        return [cell for cell, places in wins.items() if len(places) > 1]


def build(board: Board, legal: Callable[[Cell], bool], distance: int, rng: random.Random) -> Cell:
    """Blocks only fours and open threes, and otherwise builds `distance` away from the attack."""
    attack = [cell for cell, side in board.stones.items() if side == 0]

    def far(cells: list[Cell]) -> list[Cell]:
        return [
            (row, col)
            for row, col in cells
            if all(max(abs(row - r), abs(col - c)) >= distance for r, c in attack)
        ]

    def extend() -> list[Cell]:
        longest_first = (far(board.cells(1, missing)) for missing in range(3, board.k))
        return next(filter(None, longest_first), [])

    plans: list[Callable[[], list[Cell]]] = [
        lambda: board.cells(1, 1),
        lambda: board.cells(0, 1),
        lambda: board.open_fours(1),
        # A four that is held back can answer a later threat.
        lambda: board.cells(1, 2) if rng.random() < 0.5 else [],
        lambda: board.open_fours(0),
        extend,
        lambda: far(list(board.through)),
        lambda: list(board.through),
    ]
    for plan in plans:
        if cells := list(filter(legal, plan())):
            return rng.choice(cells)
    raise AssertionError("there is no legal move")


class Match:
    def __init__(self, engine: Engine, seed: int) -> None:
        self.engine, self.rng, game = engine, random.Random(seed), engine.claim["game"]
        self.board = Board(game["rows"], game["cols"], game["k"])
        self.newgame = "newgame {rows} {cols} {k} {rule}".format(**game)
        self.winner = engine.claim["value"].removesuffix(" wins")
        self.move_seconds: list[float] = []
        self.searched = 0

    def play(self, opponent: str) -> tuple[bool, tuple[str, ...]]:
        """Whether the strategy won, and the moves."""
        claim, rng = self.engine.claim, self.rng
        self.engine.ask(f"set seed {rng.getrandbits(32)}")
        self.engine.ask(self.newgame)
        self.engine.ask(f"setup {claim['board']} {claim['turn']}")
        self.board.clear()
        for row, line in enumerate(claim["board"].split("/")):
            for col, stone in enumerate(line):
                if stone != ".":
                    self.board.put((row, col), int((stone == "x") != (self.winner == "black")))
        level = rng.choice(LEVELS) if opponent == "levels" else "max"
        distance, strays = rng.randint(2, 6), rng.random() < 0.5
        moves: list[str] = []
        reply: Reply = {}
        side = int(claim["turn"] != self.winner)
        while "result" not in reply:
            if side == 0:
                reply = self.follow()
            elif opponent == "builder":
                reply = self.build(distance)
            else:
                is_stray = strays and len(moves) < 2
                reply = self.engine.ask(f"go level {'random' if is_stray else level} nodes {NODES}")
            if reply["bestmove"] != "pass":
                self.board.put(tuple(reply["bestmove"]), side)
            moves.append(str(reply["bestmove"]))
            side = 1 - side
        return reply["result"] == claim["value"], tuple(moves)

    def follow(self) -> Reply:
        started = time.perf_counter()
        reply = self.engine.ask("go nodes 1")
        self.move_seconds.append(time.perf_counter() - started)
        self.searched += "info" in reply and reply["info"]["depth"] > 0
        return reply

    def build(self, distance: int) -> Reply:
        taken = {*self.board.stones, *map(tuple, self.engine.ask("forbidden")["forbidden"])}
        if len(taken) == len(self.board.through):
            return self.engine.ask("go level random")
        row, col = build(self.board, lambda cell: cell not in taken, distance, self.rng)
        return self.engine.ask(f"move {row} {col}") | {"bestmove": [row, col]}


def measure(engine: Engine, count: int, seed: int) -> bool:
    """Returns whether every game was won."""
    match = Match(engine, seed)
    results: dict[str, list[bool]] = defaultdict(list)
    games: set[tuple[str, ...]] = set()
    for number in range(count):
        opponent = OPPONENTS[number % len(OPPONENTS)]
        is_won, moves = match.play(opponent)
        results[opponent].append(is_won)
        games.add(moves)
        if not is_won:
            print(f"not won against {opponent}:", *moves)
    for opponent, wins in results.items():
        print(f"{opponent}: won {sum(wins)} of {len(wins)}")
    print(f"{len(games)} distinct games, the longest of {max(map(len, games))} plies")
    median, worst = statistics.median(match.move_seconds), max(match.move_seconds)
    print(f"a move: median {1000 * median:.2f} ms, worst {1000 * worst:.2f} ms")
    print(f"{match.searched} of {len(match.move_seconds)} moves came from the search")
    return all(map(all, results.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a release build")
    parser.add_argument("certificate", type=Path)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        # A copy has no index yet.
        certificate = Path(shutil.copy(arguments.certificate, folder))
        first = Engine(arguments.program, certificate)
        first.close()
        if first.claim["value"] == "draw":
            parser.error("the certificate proves a draw, not a win")
        engine = Engine(arguments.program, certificate)
        megabytes = Path(f"{certificate}.index").stat().st_size / 1e6
        print(f"first opening {first.opening_seconds:.2f} s, with an index of {megabytes:.1f} MB")
        print(f"second opening {engine.opening_seconds:.3f} s", flush=True)
        is_perfect = measure(engine, arguments.games, arguments.seed)
        engine.close()
    sys.exit(0 if is_perfect else 1)


if __name__ == "__main__":
    main()
