"""Measures the example pool of docs/scripting.md, using `inarow` from the PATH. Needs Linux."""

import argparse
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from common import peak_megabytes, read_table

PAGE = Path(__file__).parents[2] / "docs" / "scripting.md"
PROCESSES = 2
# The number of requests at each level.
REQUESTS = {1: 4000, 5: 2000, 10: 100}


def measure(pool: Any, positions: list[str], level: int) -> None:
    started = time.monotonic()
    with ThreadPoolExecutor(4 * PROCESSES) as threads:
        replies = list(threads.map(lambda moves: pool.reply("gomoku", moves, level), positions))
    rate = len(replies) / (time.monotonic() - started)
    assert all("bestmove" in reply for reply in replies)
    memory = max(peak_megabytes(engine.pid) for engine in pool.idle.queue)
    print(f"level {level}: {rate:.0f} requests a second, {memory:.0f} MB a process")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="a table with the columns size and moves")
    games = [row["moves"] for row in read_table(parser.parse_args().games) if row["size"] == "15"]
    cells = [re.findall(r"[a-z]\d+", moves) for moves in games]
    positions = ["".join(game[:10]) for game in cells if len(game) > 12]
    example: dict[str, Any] = {"__name__": "example"}
    exec(PAGE.read_text().split("```python\n")[2].split("```")[0], example)  # noqa: S102
    for level, count in REQUESTS.items():
        measure(example["Pool"](PROCESSES), positions[:count], level)


if __name__ == "__main__":
    main()
