"""Helpers that the benchmarks share."""

import csv
import re
import subprocess
from pathlib import Path


def pipe(command: list[str], script: str, cwd: Path | None = None) -> str:
    """Runs `command` with `script` as its input, and returns its output."""
    return subprocess.run(
        command, input=script, cwd=cwd, capture_output=True, text=True, check=True
    ).stdout


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def threat_puzzles(data: Path) -> list[dict[str, str]]:
    return [row for row in read_table(data / "renju-threat-puzzles.tsv") if row["size"] == "15"]


def setup(puzzle: dict[str, str]) -> str:
    """The commands that set up a 15x15 renju puzzle."""
    rows = [["."] * 15 for _ in range(15)]
    for color, symbol in (("black", "x"), ("white", "o")):
        for letter, number in re.findall(r"([a-o])(\d+)", puzzle[color]):
            rows[int(number) - 1][ord(letter) - ord("a")] = symbol
    diagram = "/".join("".join(row) for row in rows)
    return f"newgame renju\nsetup {diagram} {puzzle['turn']}\n"


def peak_megabytes(pid: int) -> float:
    """The peak resident memory of a running process. Needs Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
