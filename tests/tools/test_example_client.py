"""The programs in docs/scripting.md and examples, against the `inarow` on the PATH."""

import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BOT = ROOT / "examples" / "bot.py"
BOT_COMMAND = f"'{sys.executable}' '{BOT}'"


def example(index, path):
    page = (ROOT / "docs" / "scripting.md").read_text()
    path.write_text(page.split("```python\n")[1 + index].split("```")[0])
    return path


@pytest.fixture
def client(tmp_path):
    return example(0, tmp_path / "client.py")


@pytest.fixture
def service(tmp_path):
    return example(1, tmp_path / "service.py")


def test_it_plays_a_game_that_the_engine_does_not_lose(client):
    lines = subprocess.check_output([sys.executable, client], text=True, timeout=120).splitlines()
    assert len(lines) >= 4 and lines[-1] in ("white wins", "draw")


def test_an_error_raises_with_its_code_and_the_engine_lives(client):
    module = runpy.run_path(str(client))
    engine = module["Engine"]()
    with pytest.raises(module["EngineError"]) as raised:
        engine.ask("go")
    assert raised.value.args[0] == "no-game"
    assert engine.ask("isready") == {"readyok": ""}
    engine.close()


def test_the_pool_answers_as_a_fresh_engine_whatever_it_was_asked_before(service):
    pool = runpy.run_path(str(service))["Pool"](2)
    requests = [("gomoku", "h8i9", 5), ("renju", "h8", 2), ("3 3 3", "", 9)]
    scripts = [
        f"newgame {game}\nmoves {moves}\nset level {level}\ngo nodes 100000"
        for game, moves, level in requests
    ]
    fresh = ["inarow", "--coords=names", "--hash=4"]
    expected = [subprocess.check_output(fresh, input=it, text=True).split()[-2] for it in scripts]
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda request: pool.reply(*request), requests * 4))
    assert [reply["bestmove"] for reply in replies] == expected * 4
    errors = [pool.reply("gomoku", moves, 1)["error"] for moves in ["h8h8", "h8\nquit"]]
    assert errors == ["occupied", "syntax"]


def test_the_bot_beats_random_moves_and_forfeits_nothing():
    command = ["inarow", "match", BOT_COMMAND, "inarow --level random", "--game=9 9 5", "--games=4"]
    report = subprocess.check_output([*command, "--movetime=30s"], text=True)
    assert "games 4 wins 4 " in report and "forfeits 0 0" in report


def test_a_person_can_play_the_bot_and_take_a_move_back():
    def play(engine, typed):
        command = ["inarow", "play", "--engine", engine, "--game=3 3 3", "--coords=names"]
        return subprocess.check_output(command, input=typed, text=True)

    # If the bot missed the undo, it would think that c1 is occupied, and not block there.
    output = play(BOT_COMMAND, "1\nc1\nundo\na1\nb1\n")
    assert output.count("Computer plays b2") == 2 and "Computer plays c1" in output
    cheat = """sh -c 'while read -r line; do echo bestmove 0 0; echo ok; done'"""
    assert "Computer forfeits: illegal move, a1" in play(cheat, "1\na1\n")


@pytest.mark.parametrize("linter", [["ruff", "check"], ["mypy", "--strict"]])
def test_they_pass_the_linters(client, service, linter):
    command = [sys.executable, "-m", *linter, client, service, BOT]
    subprocess.run(command, cwd=client.parent, check=True)
