"""The engine: a game tree that can be searched."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal

from . import _arguments as arguments
from . import _native
from ._arguments import CellLike, Limits, Options, Path
from ._book import Book
from ._errors import error
from ._results import (
    Analysis,
    BookGame,
    Cell,
    Defence,
    Evaluation,
    Info,
    Knowledge,
    Plain,
    Play,
    Review,
    Solution,
    Threat,
    moves,
)
from ._tree import MAX_COUNT, GameTree

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

Progress = Callable[[Info], object]


class Engine(GameTree):
    """Keeps a game and searches it. Keyword arguments are options, as in `Engine(threads=4)`.

    A search releases the GIL. Ctrl-C, or an exception from its `progress`, stops it and leaves the
    game as it was.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        super().__init__()
        self._tree.keep_branches(False)
        self._searcher = _native.Searcher()
        self._book: Book | None = None
        self.set(**options)

    def _begin(self) -> None:
        self._searcher.restart(self._tree)

    def set(
        self, name: str | None = None, value: object = None, **options: Unpack[Options]
    ) -> None:
        """Sets options, as in `set(level=3, threads=2)` or `set("level", 3)`."""
        given: dict[str, object] = {**options} if name is None else {name: value, **options}
        arguments.check_names(given, Options.__annotations__, "bad-option")
        for option, setting in given.items():
            self._set(option, setting)

    def _set(self, name: str, value: object) -> None:
        def number(high: int = MAX_COUNT) -> int:
            given = int(value) if isinstance(value, str) and value.isdecimal() else value
            return arguments.integer(name, given, 0, high, "bad-option")

        match name, value:
            case "level", _:
                self._searcher.set_level(str(value))
            case "seed", _:
                self._searcher.set_seed(None if value == "random" else number(2**64 - 1))
            case "threads", _:
                self._searcher.set_threads(number())
            case "hash", _:
                self._searcher.set_hash(number())
            case "variety", _:
                self._searcher.set_variety(number())
            case "branches", True | False | "on" | "off":
                self._tree.keep_branches(value in (True, "on"))
            case "stones", "classic" | "xo":
                self._has_letters = value == "xo"
            case "weights", bytes(contents):
                self._searcher.load_weights("<bytes>", contents)
            case "weights", str() | os.PathLike() as path:
                self._searcher.load_weights(path, None)
            case "book", None | "off":
                self._use(None)
            case "book", str() | os.PathLike() as path if path != "on":
                self._use(Book(path))
            case "remember", True | False | "on" | "off":
                self._searcher.set_remember(value in (True, "on"))
            case "strategy", None | "off":
                self._searcher.set_strategy(None)
            case "strategy", str() | os.PathLike() as path if path != "on":
                self._searcher.set_strategy(os.path.abspath(path))
            case _:
                raise error("bad-option", f"{name} cannot be {value!r}")

    def _use(self, book: Book | None) -> None:
        self._searcher.set_book(book._book if book else None)
        self._book = book

    def _open_book(self) -> Book:
        if not self._book:
            raise error("bad-option", "no book is open; use set(book=path)")
        return self._book

    def options(self) -> dict[str, int | str]:
        level, seed, threads, megabytes, variety = self._searcher.options()
        return {
            "level": level,
            "seed": "random" if seed is None else seed,
            "stones": "xo" if self._has_letters else "classic",
            "threads": threads,
            "hash": megabytes,
            "variety": variety,
            "branches": "on" if self._tree.keeps_branches() else "off",
            "book": self._book.path if self._book else "off",
            "remember": "on" if self._searcher.remembers() else "off",
            "strategy": os.fspath(self._searcher.strategy() or "off"),
        }

    def go(
        self,
        *,
        level: int | str | None = None,
        only: Iterable[CellLike] | None = None,
        except_: Iterable[CellLike] | None = None,
        progress: Progress | None = None,
        **limits: Unpack[Limits],
    ) -> Play:
        """Chooses a move at `level`, or else at the current one, and plays it."""
        asked, usual = arguments.asked(limits, None, only, except_), self.options()["level"]
        self.set(level=usual if level is None else level)
        try:
            return Play.of(
                self._searcher.go(
                    self._tree, asked, lambda info: progress and progress(Info.of(info))
                )
            )
        finally:
            self.set(level=usual)

    def analyze(
        self,
        *,
        multipv: int | None = None,
        only: Iterable[CellLike] | None = None,
        except_: Iterable[CellLike] | None = None,
        progress: Progress | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        lines: list[Info] = []

        def report(reported: Plain) -> None:
            info = Info.of(reported)
            lines[info.multipv - 1 :] = [info]
            if progress:
                progress(info)

        asked = arguments.asked(limits, multipv, only, except_)
        return Analysis(Info.of(self._searcher.analyze(self._tree, asked, report)).pv[0], lines)

    def defend(self, **limits: Unpack[Limits]) -> Defence:
        return Defence.of(self._searcher.defend(self._tree, arguments.asked(limits)))

    def solve(
        self,
        scope: Literal["fours", "threats"] | None = None,
        *,
        all: bool = False,
        shortest: bool = False,
        proof: Path | None = None,
        checkpoint: Path | None = None,
        progress: Callable[[int], object] | None = None,
        **limits: Unpack[Limits],
    ) -> Solution:
        """Proves the game's value. `progress` receives the node count every five million nodes."""
        asked, task = arguments.asked(limits), (scope, all, shortest, proof, checkpoint)
        return Solution.of(self._searcher.solve(self._tree, asked, task, progress or int))

    def review(self, *, from_: int | None = None, **limits: Unpack[Limits]) -> Review:
        first = arguments.optional("from_", from_, 1, MAX_COUNT) or 1
        return Review.of(self._searcher.review(self._tree, arguments.asked(limits), first))

    def book(self) -> Knowledge:
        return self._open_book().lookup(self)

    def book_games(self) -> list[BookGame]:
        return self._open_book().games(self)

    def book_load(self, id: int) -> None:
        tree = self._open_book().game(id)._tree
        tree.keep_branches(self._tree.keeps_branches())
        self._tree = tree
        self._begin()

    def book_forget(self, *, all: bool = False) -> None:
        self._open_book().forget(self, all=all)

    def _set_comment(self, text: str) -> None:
        if self._book and self._searcher.remembers():
            self._book._book.edit_comment(self._tree, text)
        super()._set_comment(text)

    def perft(self, depth: int) -> int | None:
        """Counts the move sequences of this length; `None` if it is stopped."""
        depth = arguments.integer("depth", depth, 0, arguments.MAX_CELLS)
        return self._searcher.perft(self._tree, depth)

    def stop(self) -> None:
        """Stops the search, which returns as usual. Call it from another thread or `progress`."""
        self._searcher.stop()

    def eval(self) -> Evaluation:
        centipawns, winrate, policy = self._searcher.eval(self._tree)
        return Evaluation(centipawns, winrate, {Cell(*pair): share for pair, share in policy})

    def threats(self) -> list[Threat]:
        threats = self._searcher.threats(self._tree)
        return [Threat(color, kind, moves(cells)) for color, kind, cells in threats]

    def policy_array(self) -> NDArray[np.float32]:
        """The probability that each move is the best."""
        return self._array(self.eval().policy)
