"""A book that another program's SQLite reads while an engine has it open."""

import sqlite3
import subprocess
from contextlib import closing


def test_a_reader_that_comes_and_goes_costs_an_engine_nothing(tmp_path):
    book, pipe = tmp_path / "a.book", subprocess.PIPE
    command = ["inarow", "--book", book, "--log", tmp_path / "log"]
    (tmp_path / "log").touch()

    def comments():
        with closing(sqlite3.connect(book)) as database:
            return database.execute("SELECT comment FROM positions").fetchall()

    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:

        def ask(line):
            engine.stdin.write(line + "\n")
            return engine.stdout.readline().split()[0]

        assert [ask("newgame tictactoe"), ask('comment "first"')] == ["ok", "ok"]
        # Had these opened the file, the engine would have lost its locks, and the reader would
        # take itself for the last user and delete the log of changes.
        assert [ask(f'load "{book}"'), ask(f'save "{book}"')] == ["error", "error"]
        assert comments() == [("first",)]
        assert ask('comment "second"') == "ok"
        engine.kill()
    assert comments() == [("second",)]
