"""A book: scores, comments and games, found by position."""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _arguments as arguments
from . import _native
from ._arguments import Path, Reading
from ._results import Added, BookGame, BookTotals, Knowledge
from ._tree import GameTree

if TYPE_CHECKING:
    from typing_extensions import Self  # noqa: UP035, as Python 3.10 lacks it


class Book:
    """Opens the book at `path`, or creates it. A position is a `GameTree` or an `Engine`."""

    def __init__(self, path: Path) -> None:
        self.path = os.fspath(path)
        self._book = _native.Book(os.path.abspath(path))
        _BOOKS.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file. The next call opens it again."""
        self._book.close()

    def lookup(self, position: GameTree) -> Knowledge:
        return Knowledge.of(self._book.lookup(position._tree))

    def games(self, position: GameTree) -> list[BookGame]:
        """The games that reached the position."""
        return [BookGame(id, *facts) for id, facts in self._book.games(position._tree)]

    def game(self, id: int) -> GameTree:
        return GameTree._of(self._book.game(arguments.integer("id", id, 1, 2**63 - 1)))

    def forget(self, position: GameTree, *, all: bool = False) -> None:
        """Deletes the position's search results.

        With `all`, also deletes its comment, labels, claim and games.
        """
        self._book.forget(position._tree, all)

    def add(
        self,
        *paths: Path,
        rule: str | None = None,
        chess: bool = False,
        encoding: str | None = None,
        skip_bad: bool = False,
    ) -> Added:
        """Adds records, Yixin databases and other books: all of them, or none."""
        reading = Reading(rule, None, None, chess, encoding)
        return Added(*self._book.add(list(paths), reading, skip_bad))

    def add_games(self, games: Iterable[GameTree]) -> Added:
        return Added(*self._book.add_games([game._tree for game in games]))

    def export(self, path: Path, root: GameTree | None = None) -> list[str]:
        """Writes the positions after `root`, or the whole book. Returns notes on what is omitted."""
        return self._book.export(path, root._tree if root else None)

    def info(self) -> list[BookTotals]:
        """Checks the whole file, and counts what it holds under each set of rules."""
        return [BookTotals(game, *counts) for game, counts in self._book.info()]


_BOOKS: weakref.WeakSet[Book] = weakref.WeakSet()


def _close_all() -> None:
    for book in _BOOKS:
        book.close()


# A forked child would wrongly assume that it holds its parent's SQLite locks, and lose writes.
if sys.platform != "win32":
    os.register_at_fork(before=_close_all)
