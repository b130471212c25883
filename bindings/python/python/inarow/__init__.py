"""An engine for k-in-a-row games. Its methods carry the names of the protocol's commands.

>>> engine = Engine()
>>> engine.newgame("tictactoe")
>>> engine.move(0, 0)
>>> engine.go().bestmove
Cell(row=1, col=1)
"""

from ._board import Board
from ._engine import Engine
from ._errors import Error
from ._native import Game
from ._results import (
    Analysis,
    Cell,
    Ending,
    Evaluation,
    Info,
    MoveReview,
    Opening,
    Play,
    Record,
    Review,
    Score,
    Solution,
    Status,
    Summary,
    Threat,
)

__all__ = [
    "Analysis",
    "Board",
    "Cell",
    "Ending",
    "Engine",
    "Error",
    "Evaluation",
    "Game",
    "Info",
    "MoveReview",
    "Opening",
    "Play",
    "Record",
    "Review",
    "Score",
    "Solution",
    "Status",
    "Summary",
    "Threat",
]
