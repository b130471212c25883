"""Scores the engine's opening decisions against random ones, and the first seat in self-play.

Usage: openings.py ENGINE GAME GAMES MILLISECONDS
Example: openings.py inarow "renju opening rif" 200 50
"""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

DRAW_AFTER = 160


class Engine:
    def __init__(self, program: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True, bufsize=1)

    def ask(self, command: str) -> dict[str, str]:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin)
        reply = {}
        for line in iter(self.process.stdout.readline, "ok\n"):
            key, _, value = line.strip().partition(" ")
            if key in ("error", ""):
                raise RuntimeError(f"{command}: {line}")
            reply[key] = value
        return reply


def first_seats_points(
    program: str, game: str, movetime: int, seed: int, random_seat: int | None
) -> float:
    engines = [Engine(program), Engine(program)]
    for seat, engine in enumerate(engines):
        engine.ask(f"set seed {2 * seed + seat}")
        engine.ask(f"newgame {game}")
    while True:
        status = engines[0].ask("status")
        black = int(status["seats"] == "black second")
        if status["result"] != "ongoing" or len(status["moves"].split()) >= DRAW_AFTER:
            break
        is_opening = "opening" in status
        mover = black ^ (status["turn"] == "white")
        seat = int("seat second" in status["opening"]) if is_opening else mover
        engines[seat].ask(f"set level {'random' if is_opening and seat == random_seat else 'max'}")
        reply = engines[seat].ask(f"go movetime {movetime}")
        engines[1 - seat].ask(reply.get("action") or f"move {reply['bestmove']}")
    for engine in engines:
        engine.process.communicate("")
    points = {"black wins": 1.0, "white wins": 0.0}.get(status["result"], 0.5)
    return 1 - points if black else points


def report(title: str, points: list[float]) -> None:
    mean = sum(points) / len(points)
    error = 1.96 * math.sqrt(sum((each - mean) ** 2 for each in points)) / len(points)
    print(f"{title}: {mean:.1%} +- {error:.1%} in {len(points)} games", flush=True)


def main(program: str, game: str, games: int, movetime: int) -> None:
    def against_random(number: int) -> float:
        points = first_seats_points(program, game, movetime, number, 1 - number % 2)
        return 1 - points if number % 2 else points

    def self_play(number: int) -> float:
        return first_seats_points(program, game, movetime, number, None)

    with ThreadPoolExecutor(2) as pool:
        points = list(pool.map(against_random, range(games)))
        report("against random decisions", points)
        report("  from the first seat", points[::2])
        report("  from the second seat", points[1::2])
        report("the first seat in self-play", list(pool.map(self_play, range(games))))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
