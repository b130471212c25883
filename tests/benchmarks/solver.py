"""Measures the figures of docs/solver.md. Needs an idle machine."""

import argparse
import random
import tempfile
import time
from pathlib import Path

from common import pipe, read_table, setup, threat_puzzles

OUT_OF_REACH = {"8 8 5", "15 15 5", "15 15 8", "15 15 9"}
# Draws that the solver proves within a minute, and for which we found no published value.
UNPUBLISHED = ["9 6 5", "10 6 5", "11 5 5", "12 5 5", "9 9 6", "11 11 7"]


def timed(command: list[str], script: str = "") -> tuple[str, float]:
    started = time.perf_counter()
    return pipe(command, script), time.perf_counter() - started


def values(engine: str, data: Path) -> None:
    print("| Game | Value | Published | Solve | With proof | Proof | Verify |")
    published = {
        f"{row['rows']} {row['cols']} {row['k']}": f"{row['value']}, {row['source']}"
        for row in read_table(data / "known-values.tsv")
    }
    for game in [*published, *UNPUBLISHED]:
        if game in OUT_OF_REACH:
            continue
        with tempfile.TemporaryDirectory() as folder:
            proof = Path(folder, "proof")
            solve = [engine, "solve", game, "--hash", "1024"]
            times = [timed(solve)[1], timed([*solve, "--proof", str(proof)])[1]]
            claim, checking = timed([engine, "verify", str(proof)])
            print(
                f"| {game} | {claim.split('value ')[1].strip()} | {published.get(game, '')}",
                *(f"| {seconds:.2f} s" for seconds in times),
                f"| {proof.stat().st_size:,} B | {checking:.2f} s |",
                flush=True,
            )


def puzzles(engine: str, data: Path) -> None:
    times = []
    for row in read_table(data / "renju-four-chains.tsv"):
        start = setup(row)
        reply, seconds = timed([engine, "--strict", "--hash", "1024"], start + "solve fours\n")
        line = reply.split("\npv ")[1].splitlines()[0]
        assert f"result {row['turn']} wins" in pipe([engine, "--strict"], f"{start}moves {line}\n")
        times.append(seconds)
    print(f"{len(times)} wins by fours: {sum(times):.1f} s in all, at most {max(times):.3f} s")


def threats(engine: str, data: Path) -> None:
    found: dict[str, list[bool]] = {}
    for row in threat_puzzles(data):
        start = setup(row)
        reply = pipe([engine, "--strict"], start + "solve threats movetime 1000\n")
        line = reply.partition("\npv ")[2].partition("\n")[0]
        ending = pipe([engine, "--strict"], f"{start}moves {line}\n") if line else ""
        assert not line or f"result {row['turn']} wins" in ending
        found.setdefault(row["kind"], []).append(bool(line))
    for kind, wins in found.items():
        print(f"{kind} puzzles won within a second: {sum(wins)} of {len(wins)}", flush=True)


def kept_values(engine: str, count: int) -> None:
    """Counts how often `go` without limits keeps the value, after up to 12 random moves."""
    generator = random.Random(0)
    for height, width, k in ((4, 4, 4), (5, 5, 4), (5, 5, 5), (6, 5, 4)):
        cells = [f"{row},{col}" for row in range(height) for col in range(width)]
        seen: set[str] = set()
        kept = 0
        while len(seen) < count:
            moves = " ".join(generator.sample(cells, generator.randint(0, 12)))
            script = f"newgame {height} {width} {k}\nmoves {moves}\nsolve\ngo\nsolve\n"
            reply = "" if moves in seen else pipe([engine], script)
            said = [line.split() for line in reply.splitlines()]
            outcomes = [words[1:] for words in said if words[0] in ("value", "result")]
            if len(said) > 2 and said[1] == ["ok"]:
                seen.add(moves)
                kept += outcomes[0] == outcomes[1] != ["unknown"]
        print(f"{height}x{width}, k = {k}: go keeps the value in {kept} of {count}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="a release build of inarow")
    parser.add_argument("data", type=Path, help="the folder that holds known-values.tsv")
    parts = ["values", "puzzles", "threats", "go"]
    parser.add_argument("--only", choices=parts, help="measure one part")
    parser.add_argument(
        "--positions", type=int, default=1000, help="positions on each board for the part `go`"
    )
    arguments = parser.parse_args()
    if arguments.only in (None, "values"):
        values(arguments.engine, arguments.data)
    if arguments.only in (None, "puzzles"):
        puzzles(arguments.engine, arguments.data)
    if arguments.only in (None, "threats"):
        threats(arguments.engine, arguments.data)
    if arguments.only in (None, "go"):
        kept_values(arguments.engine, arguments.positions)


if __name__ == "__main__":
    main()
