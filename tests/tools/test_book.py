"""A book that another program's SQLite reads while an engine has it open."""

import sqlite3
import subprocess
from contextlib import closing


def test_another_reader_does_not_make_the_engine_lose_writes(tmp_path):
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
        # If these commands opened the file, the engine would lose its locks. The reader would then
        # think that it is the last user, and delete the write-ahead log.
        assert [ask(f'load "{book}"'), ask(f'save "{book}"')] == ["error", "error"]
        assert comments() == [("first",)]
        assert ask('comment "second"') == "ok"
        engine.kill()
    assert comments() == [("second",)]
