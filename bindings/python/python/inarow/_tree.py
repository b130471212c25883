"""A game with its variations and comments, and files of such games. Neither needs an engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, SupportsIndex, overload

from . import _arguments as arguments
from . import _native
from ._arguments import MAX_CELLS, CellLike, Path, Reading
from ._board import Board
from ._errors import Error, error
from ._results import Cell, Color, Ending, Record, Status, cells, command

# NumPy is imported only when it is used, so that the commands start quickly.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_COUNT = 2**32 - 1


class GameTree:
    """A game with its variations, names and comments. It takes the arguments of `newgame`."""

    def __init__(self, *game: int | str, opening: str | None = None) -> None:
        self._tree = _native.Tree()
        self._tree.keep_branches(True)
        self._has_letters = False
        if game:
            self.newgame(*game, opening=opening)

    @staticmethod
    def _of(native: _native.Tree) -> GameTree:
        tree = GameTree()
        tree._tree = native
        native.keep_branches(True)
        return tree

    def _start_at(self, game: _native.Game) -> None:
        self._tree.start_at(game)
        self._begin()

    def _begin(self) -> None:
        """Called after a new game has been started or loaded."""

    def newgame(self, *game: int | str, opening: str | None = None) -> None:
        """Starts a game, as in `newgame(5, 5, 5)` or `newgame("renju", opening="rif")`."""
        match game:
            case [str(name)]:
                self._tree.start(None, name, opening)
            case [rows, cols, k] | [rows, cols, k, str()]:
                rows, cols, k = (
                    arguments.integer(name, value, 1, arguments.MAX_SIDE, "bad-size")
                    for name, value in [("rows", rows), ("cols", cols), ("k", k)]
                )
                rule = str(game[3]) if len(game) == 4 else "freestyle"
                self._tree.start((rows, cols, k), rule, opening)
            case _:
                raise error("syntax", "a game is a name, or rows, cols, k and perhaps a rule")
        self._begin()

    def setup(
        self,
        diagram: str | None = None,
        *,
        black: Iterable[CellLike] = (),
        white: Iterable[CellLike] = (),
        turn: Color | None = None,
    ) -> None:
        """Sets up a position from a diagram such as `x../.o./...`, or from two lists of stones."""
        stones = [arguments.cells(black), arguments.cells(white)]
        if diagram is not None and any(stones):
            raise error("syntax", "a diagram cannot be combined with lists of stones")
        self._tree.set_up(diagram, stones, turn)

    def move(
        self, cell: CellLike | SupportsIndex, col: SupportsIndex | None = None
    ) -> Ending | None:
        """Plays a move, as in `move(2, 3)`, `move((2, 3))`, `move("d3")` or `move("pass")`."""
        return Ending.of(self._tree.play([arguments.move(cell if col is None else (cell, col))]))

    def moves(self, moves: Iterable[CellLike]) -> Ending | None:
        """Plays a list of cells or a move string. If one move is illegal, none is played."""
        return Ending.of(self._tree.play(arguments.moves(moves)))

    def pass_(self) -> Ending | None:
        return Ending.of(self._tree.play([None]))

    def choose(self, color: Color) -> None:
        self._tree.choose(color)

    def declare(self, count: int) -> None:
        self._tree.declare(arguments.integer("count", count, 0, MAX_COUNT))

    def offer(self, offers: Iterable[CellLike]) -> None:
        self._tree.offer(arguments.cells(offers))

    def select(self, cell: CellLike) -> Ending | None:
        return Ending.of(self._tree.select(arguments.cells([cell])[0]))

    def undo(self, count: int = 1) -> None:
        self._tree.undo(arguments.integer("count", count, 0, MAX_COUNT))

    def redo(self, count: int = 1) -> Ending | None:
        return Ending.of(self._tree.redo(arguments.integer("count", count, 0, MAX_COUNT)))

    def variations(self) -> list[Cell | str]:
        """The known moves from here, the main one first. A decision is given as its command."""
        return [
            command((kind, pairs, word))
            if word or kind == "offer"
            else (Cell(*pairs[0]) if pairs else "pass")
            for kind, pairs, word in self._tree.variations()
        ]

    def walk(self) -> Iterator[GameTree]:
        """Visits every position depth first, yielding the same copy of the tree at each."""
        walker = GameTree._of(self._tree.copy())
        walker._tree.rewind()
        # For each position up to the current one, the index of its next variation.
        pending = [0]
        yield walker
        while pending:
            if walker._tree.enter(pending[-1]):
                pending[-1] += 1
                pending.append(0)
                yield walker
            else:
                pending.pop()
                walker.undo(min(len(pending), 1))

    def comment(self, text: str | None = None) -> str:
        """Sets the position's comment if there is a `text`, and returns it."""
        if text is not None:
            self._set_comment(text.replace("\r\n", "\n").replace("\r", "\n"))
        return self._tree.comment()

    def _set_comment(self, text: str) -> None:
        self._tree.set_comment(text)

    def set_names(self, black: str | None, white: str | None) -> None:
        self._tree.set_names([black, white])

    def record(self) -> Record:
        return Record.of(self._tree.record(), self._line())

    def status(self) -> Status:
        return Status.of(self._tree.status(), Ending.of(self._tree.ending()))

    def show(self, *, compact: bool = False) -> Board:
        return Board(self._tree.show(compact, self._has_letters), self.status(), self._line())

    def legal(self) -> list[Cell]:
        return cells(self._tree.legal())

    def forbidden(self) -> list[Cell]:
        return cells(self._tree.forbidden())

    def load(
        self,
        path: Path,
        rule: str | None = None,
        *,
        number: int | None = None,
        game: int | None = None,
        moves: int | None = None,
        chess: bool = False,
        encoding: str | None = None,
    ) -> list[str]:
        """Loads a game, and returns what the reader guessed, skipped or found contradictory.

        `number`, or `game`, picks one of the file's games, from 1. With `chess`, a move string has
        row 1 at the bottom.
        """
        number = arguments.optional("number", game if number is None else number, 1, MAX_COUNT)
        moves = arguments.optional("moves", moves, 0, MAX_CELLS)
        notes = self._tree.load(path, Reading(rule, number, moves, chess, encoding))
        self._begin()
        return notes

    def save(self, path: Path, *, chess: bool = False) -> list[str]:
        """Saves the game, and returns what the format leaves out.

        Saving to the file that the game came from keeps that file's other games.
        """
        return self._tree.save(path, chess)

    def to_bytes(self, format: str = "sgf", *, chess: bool = False) -> bytes:
        """This game as the contents of a file; `format` is the file's extension."""
        return self._tree.to_bytes(format, chess)

    def board_array(self) -> NDArray[np.int8]:
        """Rows by columns: 1 for black's stones, -1 for white's, and otherwise 0."""
        import numpy as np

        rows = self.status().board.split("/")
        return np.array([["o.x".index(symbol) - 1 for symbol in row] for row in rows], np.int8)

    def legal_array(self) -> NDArray[np.bool_]:
        return self._array(dict.fromkeys(self.legal(), 1.0)) > 0

    def _array(self, values: dict[Cell, float]) -> NDArray[np.float32]:
        import numpy as np

        status = self.status()
        array = np.zeros((status.rows, status.cols), np.float32)
        for cell, value in values.items():
            array[cell] = value
        return array

    def _line(self) -> list[Cell]:
        ending = Ending.of(self._tree.ending())
        return ending.line if ending else []

    def _repr_svg_(self) -> str | None:
        try:
            return self.show()._repr_svg_()
        except Error:
            return None


class Collection(Sequence[GameTree]):
    """The games of a file, as returned by `read`. Each access parses the game again."""

    def __init__(self, file: _native.File) -> None:
        self._file = file

    def __len__(self) -> int:
        return len(self._file)

    @overload
    def __getitem__(self, index: int) -> GameTree: ...
    @overload
    def __getitem__(self, index: slice) -> list[GameTree]: ...
    def __getitem__(self, index: int | slice) -> GameTree | list[GameTree]:
        numbers = range(1, len(self) + 1)
        if isinstance(index, slice):
            return [GameTree._of(self._file.game(number)) for number in numbers[index]]
        return GameTree._of(self._file.game(numbers[index]))


def read(
    source: Path | bytes,
    rule: str | None = None,
    *,
    chess: bool = False,
    encoding: str | None = None,
) -> Collection:
    """The games in a file of any format, from its path or its bytes."""
    reading = Reading(rule, None, None, chess, encoding)
    if isinstance(source, bytes):
        return Collection(_native.File("<bytes>", source, reading))
    return Collection(_native.File(source, None, reading))


def write(path: Path, games: Iterable[GameTree], *, chess: bool = False) -> list[str]:
    """Writes these games, replacing the file. Returns what the format leaves out."""
    return _native.write(path, [game._tree for game in games], chess)
