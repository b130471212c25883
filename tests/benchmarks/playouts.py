"""Compares random playouts per second from Python with OpenSpiel's `mnk`."""

import random
import time
from collections.abc import Callable
from typing import Protocol

import inarow
import pyspiel  # type: ignore[import-not-found]

ROUNDS = 5
SECONDS = 0.5


class State(Protocol):
    def is_terminal(self) -> bool: ...
    def legal_actions(self) -> list[int]: ...
    def apply_action(self, action: int) -> None: ...


def playouts_a_second(new_state: Callable[[], State]) -> float:
    choose, count, started = random.Random(0).choice, 0, time.process_time()
    while (spent := time.process_time() - started) < SECONDS:
        for _ in range(10):
            state = new_state()
            while not state.is_terminal():
                state.apply_action(choose(state.legal_actions()))
        count += 10
    return count / spent


if __name__ == "__main__":
    for side, k in [(3, 3), (15, 5)]:
        ours = inarow.Game(f"{side} {side} {k}").clone
        theirs = pyspiel.load_game("mnk", {"m": side, "n": side, "k": k}).new_initial_state
        rounds = [(playouts_a_second(ours), playouts_a_second(theirs)) for _ in range(ROUNDS)]
        best = [max(speeds) for speeds in zip(*rounds, strict=True)]
        print(f"{side}x{side}: inarow {best[0]:.0f}, OpenSpiel {best[1]:.0f}")
