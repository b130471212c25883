"""What the methods return. `protocol.md` explains each field under the same name."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Plain = tuple[Any, ...]
"""A result as the native module returns it."""
Color = Literal["black", "white"]
Seat = Literal["first", "second"]
Result = Literal["ongoing", "draw", "black wins", "white wins"]
Value = Literal["unknown", "draw", "black wins", "white wins"]


class Cell(NamedTuple):
    """From 0 at the top left."""

    row: int
    col: int

    @property
    def name(self) -> str:
        """Such as `h8`."""
        return f"{column_name(self.col)}{self.row + 1}"


def column_name(col: int) -> str:
    return "a" * (col // 26) + chr(ord("a") + col % 26)


def cells(pairs: list[tuple[int, int]]) -> list[Cell]:
    return [Cell(*pair) for pair in pairs]


def moves(played: list[tuple[int, int] | None]) -> list[Cell | None]:
    return [Cell(*pair) if pair else None for pair in played]


def command(action: Plain) -> str:
    """The protocol's command for an action."""
    kind, pairs, word = action
    return f"{kind} {word or ' '.join(f'{row},{col}' for row, col in pairs) or 'pass'}"


class Score(NamedTuple):
    """For the side to move: centipawns, or a proven win or loss within `value` plies."""

    kind: Literal["cp", "win", "loss"]
    value: int


@dataclass(frozen=True)
class Ending:
    result: Result
    line: list[Cell]

    @classmethod
    def of(cls, ending: Plain | None) -> Ending | None:
        return cls(ending[0], cells(ending[1])) if ending else None


@dataclass(frozen=True)
class Play:
    """The result of `go`. `action` is set only during an opening, and may place no stone."""

    bestmove: Cell | None
    """`None` for an opening decision or a forced pass."""
    action: str | None
    ending: Ending | None

    @classmethod
    def of(cls, play: Plain) -> Play:
        action, is_opening, ending = play
        kind, pairs, _ = action
        stone = Cell(*pairs[0]) if pairs and kind != "offer" else None
        return cls(stone, command(action) if is_opening else None, Ending.of(ending))


@dataclass(frozen=True)
class Info:
    depth: int
    score: Score
    winrate: float
    nodes: int
    multipv: int
    pv: list[Cell | None]
    """`None` is a pass."""

    @classmethod
    def of(cls, info: Plain) -> Info:
        depth, score, winrate, nodes, rank, pv = info
        return cls(depth, Score(*score), winrate, nodes, rank, moves(pv))


@dataclass(frozen=True)
class Analysis:
    bestmove: Cell | None
    """`None` is a pass."""
    lines: list[Info]
    """The last report on each line, the best first."""


@dataclass(frozen=True)
class Defence:
    holds: dict[Cell, Score]
    """The moves that are not proven to lose, the best first."""
    loses: list[Cell]

    @classmethod
    def of(cls, defence: Plain) -> Defence:
        holds, loses = defence
        return cls({Cell(*pair): Score(*score) for pair, score in holds}, cells(loses))


@dataclass(frozen=True)
class Solution:
    value: Value
    reason: Literal["exhausted", "limit", "memory"] | None
    bestmove: Cell | None
    pv: list[Cell | None]
    cells: dict[Cell, Value]
    unwritten: Literal["limit", "memory"] | None
    """Why no certificate was written, although the value is known."""

    @classmethod
    def of(cls, solution: Plain) -> Solution:
        value, reason, best, pv, values, unwritten = solution
        by_cell = {Cell(*pair): each for pair, each in values}
        return cls(value, reason, moves([best])[0], moves(pv), by_cell, unwritten)


@dataclass(frozen=True)
class MoveReview:
    number: int
    cell: Cell
    score: Score
    winrate: float
    best: Cell
    mark: Literal["threw-win", "threw-draw", "missed-win", "allowed-loss"] | None
    grade: Literal["inaccuracy", "mistake", "blunder"] | None
    drop: float | None
    pv: list[Cell]

    @classmethod
    def of(cls, review: Plain) -> MoveReview:
        number, cell, score, winrate, best, mark, fault = review
        grade, drop, pv = fault or (None, None, [])
        return cls(
            number, Cell(*cell), Score(*score), winrate, Cell(*best), mark, grade, drop, cells(pv)
        )


@dataclass(frozen=True)
class Summary:
    moves: int
    inaccuracies: int
    mistakes: int
    blunders: int
    marks: int
    drop: float

    @classmethod
    def of(cls, summary: Plain) -> Summary:
        count, (inaccuracies, mistakes, blunders), marks, drop = summary
        return cls(count, inaccuracies, mistakes, blunders, marks, drop)


@dataclass(frozen=True)
class Review:
    moves: list[MoveReview]
    summary: dict[Color, Summary]

    @classmethod
    def of(cls, review: Plain) -> Review:
        judged, (black, white) = review
        by_color: dict[Color, Summary] = {"black": Summary.of(black), "white": Summary.of(white)}
        return cls([MoveReview.of(move) for move in judged], by_color)


@dataclass(frozen=True)
class Opening:
    name: str
    seat: Seat
    may: list[str]
    offers: int | None
    offered: list[Cell]

    @classmethod
    def of(cls, opening: Plain) -> Opening:
        name, seat, may, offers, offered = opening
        return cls(name, seat, may, offers, cells(offered))


@dataclass(frozen=True)
class Status:
    rows: int
    cols: int
    k: int
    rule: str
    board: str
    moves: list[Cell | None]
    """`None` is a pass."""
    turn: Color
    result: Result
    opening: Opening | None
    black_seat: Seat

    @classmethod
    def of(cls, status: Plain, ending: Ending | None) -> Status:
        (rows, cols, k), rule, board, played, turn, opening, black_seat = status
        result = ending.result if ending else "ongoing"
        stage = Opening.of(opening) if opening else None
        return cls(rows, cols, k, rule, board, moves(played), turn, result, stage, black_seat)


@dataclass(frozen=True)
class Record:
    black: str | None
    white: str | None
    played: list[str]
    next: list[str]
    labels: dict[Cell, str]
    line: list[Cell]
    more: bool
    stated: Result | None = None
    """The result that the file gives, which the board need not show."""
    ending: Literal["five", "foul", "time", "resignation", "forfeit"] | None = None
    notes: list[str] = field(default_factory=list)
    """What the reader guessed, skipped or found contradictory."""

    @classmethod
    def of(cls, record: Plain, line: list[Cell]) -> Record:
        (black, white), played, later, labels, more, result, notes = record
        past, future = ([command(action) for action in actions] for actions in (played, later))
        by_cell = {Cell(*pair): text for pair, text in labels}
        stated, ending = result or (None, None)
        return cls(black, white, past, future, by_cell, line, more, stated, ending, notes)


@dataclass(frozen=True)
class Evaluation:
    cp: int
    winrate: float
    policy: dict[Cell, float]


@dataclass(frozen=True)
class Threat:
    color: Color
    kind: Literal["five", "open-four", "double", "four", "three", "fours"]
    cells: list[Cell | None]
    """`None` is a pass, within a win by fours."""


@dataclass(frozen=True)
class KnownMove:
    """A move in a book. All values are for the side that plays it."""

    cell: Cell
    score: Score | None
    nodes: int | None
    """The nodes searched for an estimate; `None` if the score is proven."""
    claimed: Literal["win", "loss", "draw"] | Score | None
    games: int
    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, move: Plain) -> KnownMove:
        cell, score, nodes, claim, games, results = move
        claimed = claim and (Score(*claim) if claim[0] == "cp" else claim[0])
        return cls(Cell(*cell), score and Score(*score), nodes, claimed, games, *results)


@dataclass(frozen=True)
class Knowledge:
    """What a book knows of a position."""

    moves: list[KnownMove]
    comment: str
    labels: dict[Cell, str]

    @classmethod
    def of(cls, knowledge: Plain) -> Knowledge:
        known, comment, labels = knowledge
        by_cell = {Cell(*pair): text for pair, text in labels}
        return cls([KnownMove.of(move) for move in known], comment, by_cell)


@dataclass(frozen=True)
class BookGame:
    id: int
    black: str | None
    white: str | None
    event: str | None
    date: str | None
    result: Result | None


@dataclass(frozen=True)
class Added:
    games: int
    duplicates: int
    positions: int
    notes: list[str]


@dataclass(frozen=True)
class BookTotals:
    game: str
    """The rules, as an argument for `newgame`."""
    positions: int
    proofs: int
    estimates: int
    claims: int
    comments: int
    games: int
