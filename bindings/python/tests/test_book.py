"""The book, with an engine and without."""

import os
import sqlite3
import zlib
from contextlib import closing

import inarow
import pytest
from inarow import Book, Engine, GameTree, Score

GAME = b"(;SZ[3]PB[Ann]RE[B+R];B[aa]C[corner];W[ba])"


def test_an_engine_keeps_what_it_finds(tmp_path):
    engine = Engine(book=tmp_path / "a.book", hash=1)
    engine.newgame("tictactoe")
    engine.moves("a1")
    engine.solve(all=True)
    engine.comment("first")
    engine.comment("second")
    defence = engine.defend()
    assert (defence.holds, len(defence.loses)) == ({(1, 1): Score("cp", 0)}, 7)

    other = Engine(book=str(tmp_path / "a.book"), remember=False, hash=1)
    other.newgame("tictactoe")
    other.moves("c3")
    other.comment("unkept")
    known = other.book()
    assert (known.moves[0].cell, known.moves[0].nodes, known.comment) == ((1, 1), None, "second")
    assert [move.score.kind for move in known.moves] == ["cp"] + ["loss"] * 7
    other.book_forget(all=True)
    assert engine.book() == inarow.Knowledge([], "", {})

    other.set(book=None)
    with pytest.raises(inarow.OptionError):
        other.book()


def test_games_are_added_found_and_exported(tmp_path):
    (tmp_path / "a.sgf").write_bytes(GAME)
    with Book(tmp_path / "a.book") as book:
        assert book.add(tmp_path / "a.sgf").games == 1
        assert book.add_games(inarow.read(GAME)).duplicates == 1
        with pytest.raises(inarow.FileError):
            book.add(tmp_path / "absent.sgf")
    empty = GameTree("tictactoe")
    assert book.games(empty) == [inarow.BookGame(1, "Ann", None, None, None, "black wins")]
    assert book.lookup(empty).moves[0] == inarow.KnownMove((0, 0), None, None, None, 1, 1, 0, 0)
    (totals,) = book.info()
    assert (totals.positions, totals.comments, GameTree(totals.game).status().k) == (3, 1, 3)
    book.export(tmp_path / "lines.txt", empty)
    assert (tmp_path / "lines.txt").read_text() == "a1b1\n"

    engine = Engine(book=book.path)
    engine.book_load(1)
    assert (engine.record().black, engine.status().moves) == ("Ann", [(0, 0), (0, 1)])
    assert [game.id for game in engine.book_games()] == [1]
    with pytest.raises(inarow.FileError, match="not a book"):
        Book(tmp_path / "a.sgf")


def test_a_position_is_found_by_sql_as_the_schema_says(tmp_path):
    with Book(tmp_path / "a.book") as book:
        book.add_games(inarow.read(GAME))
    stones = bytes([0, 0, 128, 1])
    with closing(sqlite3.connect(book.path)) as database:
        query = "SELECT rules, turn, black_wins FROM positions WHERE family = ? AND hash = ?"
        rows = database.execute(query, ((2 * 2 + 2 * 2) ** 3, zlib.crc32(stones))).fetchall()
    assert rows == [("3 3 3 freestyle", "black", 1)]


def test_what_a_forked_child_writes_outlasts_its_parents_book(tmp_path):
    engine = Engine(book=tmp_path / "a.book")
    engine.newgame("tictactoe")
    engine.comment("parent")
    (closed, close), (written, write) = os.pipe(), os.pipe()
    if (child := os.fork()) == 0:
        try:
            engine.comment("before")
            os.write(write, b".")
            os.read(closed, 1)
            engine.comment("after")
        finally:
            os._exit(0)
    os.close(write)
    os.read(written, 1)
    engine.set(book=None)
    os.write(close, b".")
    os.waitpid(child, 0)
    assert Book(tmp_path / "a.book").lookup(engine).comment == "after"
