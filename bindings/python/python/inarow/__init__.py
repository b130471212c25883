"""An engine for k-in-a-row games. Its methods carry the names of the protocol's commands.

>>> engine = Engine()
>>> engine.newgame("tictactoe")
>>> engine.move(0, 0)
>>> engine.go().bestmove
Cell(row=1, col=1)
"""

from ._arguments import Limits, Options
from ._board import Board
from ._book import Book
from ._engine import Engine
from ._errors import (
    ArgumentError,
    Error,
    FileError,
    GameOverError,
    HistoryError,
    IllegalMoveError,
    NoGameError,
    OptionError,
    OutOfRangeError,
    PositionError,
    RulesError,
)
from ._native import Game
from ._results import (
    Added,
    Analysis,
    BookGame,
    BookTotals,
    Cell,
    Defence,
    Ending,
    Evaluation,
    Info,
    Knowledge,
    KnownMove,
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
from ._tree import Collection, GameTree, read, write

__all__ = [
    "Added",
    "Analysis",
    "ArgumentError",
    "Board",
    "Book",
    "BookGame",
    "BookTotals",
    "Cell",
    "Collection",
    "Defence",
    "Ending",
    "Engine",
    "Error",
    "Evaluation",
    "FileError",
    "Game",
    "GameOverError",
    "GameTree",
    "HistoryError",
    "IllegalMoveError",
    "Info",
    "Knowledge",
    "KnownMove",
    "Limits",
    "MoveReview",
    "NoGameError",
    "Opening",
    "OptionError",
    "Options",
    "OutOfRangeError",
    "Play",
    "PositionError",
    "Record",
    "Review",
    "RulesError",
    "Score",
    "Solution",
    "Status",
    "Summary",
    "Threat",
    "read",
    "write",
]
