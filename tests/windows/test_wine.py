"""The Windows build under Wine. `.ci/windows` builds it, and names it in INAROW_EXE."""

import fcntl
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDER = r"C:\Program Files\五目 é"
INAROW, PBRAIN = rf"{FOLDER}\inarow.exe", rf"{FOLDER}\pbrain-inarow.exe"
SHIPPED_WITH_WINDOWS = {
    "advapi32.dll",
    "api-ms-win-core-synch-l1-2-0.dll",
    "api-ms-win-core-winrt-error-l1-1-0.dll",
    "bcryptprimitives.dll",
    "gdi32.dll",
    "kernel32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "oleaut32.dll",
    "psapi.dll",
    "shell32.dll",
    "shlwapi.dll",
    "user32.dll",
    "userenv.dll",
    "ws2_32.dll",
}

RANDOM = f'"{INAROW}" --level random'
# Both commands are followed by a file and --games.
MATCH = ["match", RANDOM, RANDOM, "--game=9 9 5", "--nodes=50", "--concurrency=1", "--results"]
SELFPLAY = ["selfplay", "--game=9 9 5", "--nodes=60", "--concurrency=1"]
journals = pytest.mark.parametrize("tool", [MATCH, SELFPLAY], ids=["match", "selfplay"])


@pytest.fixture(scope="session", autouse=True)
def programs(tmp_path_factory):
    """Installs the programs in a fresh Wine prefix, and yields their folder."""
    built, prefix = Path(os.environ["INAROW_EXE"]).parent, tmp_path_factory.mktemp("wine")
    # Wine decodes file names by the locale.
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    # A persistent server saves each command from booting Wine again.
    subprocess.run(["wineserver", "--persistent"], check=True)
    try:
        subprocess.run(["wineboot", "--init"], check=True)
        folder = prefix / FOLDER.replace("C:", "drive_c").replace("\\", "/")
        folder.mkdir()
        for name in ["inarow.exe", "pbrain-inarow.exe"]:
            shutil.copy(built / name, folder)
        source = Path(__file__).with_name("bcryptprimitives.c")
        library = folder / "bcryptprimitives.dll"
        subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", source, "-o", library], check=True)
        yield folder
    finally:
        subprocess.run(["wineserver", "--kill"], check=True)
        shutil.rmtree(prefix, ignore_errors=True)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def windows_path(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def run(*args, commands="", status=0, program=INAROW):
    """What the program prints, on either stream. A `status` of None allows any."""
    done = subprocess.run(
        ["wine", program, *args],
        input=commands.encode(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=600,
        check=False,
    )
    assert status in (done.returncode, None), done.stdout.decode()
    return done.stdout.decode()


@contextmanager
def running(*args):
    """A program that is killed at the end."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["wine", INAROW, *args], text=True, bufsize=1, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def size(name):
    return Path(name).stat().st_size if Path(name).exists() else 0


def names(folder="."):
    return sorted(os.listdir(folder))


def games(report):
    return int(re.search(r"^games (\d+)", report, re.MULTILINE)[1])


def assert_no_bytes_are_locked(path):
    """Windows refuses to read locked bytes. Wine reads them, but shows the lock as a POSIX one."""
    with open(path, "rb") as file:
        fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)


@pytest.mark.parametrize("name", ["inarow.exe", "pbrain-inarow.exe"])
def test_the_program_needs_only_what_windows_ships(programs, name):
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", programs / name])
    imports = set(re.findall(r"dll name: (\S+)", headers.decode().lower()))
    assert "kernel32.dll" in imports
    assert imports <= SHIPPED_WITH_WINDOWS


def test_the_transcripts_hold(monkeypatch):
    monkeypatch.chdir(ROOT)
    count = len(names("tests/transcripts"))
    assert f"{count} passed" in run("check", "--timeout=120", r"tests\transcripts")


def test_the_examples_in_the_manual_hold():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    counts = {page: page.read_text().splitlines().count("```transcript") for page in pages}
    report = run("check", "--timeout=120", *(windows_path(page) for page in pages if counts[page]))
    assert f"{sum(counts.values())} passed" in report


def test_bench_searches_the_pinned_trees():
    report = run("bench")
    assert report.split(" nps ")[0] == (ROOT / "tests/suite/bench.txt").read_text().rstrip()


def test_pbrain_answers_lines_that_end_in_crlf():
    board = "".join(f"{x},0,1\r\n{x},5,2\r\n" for x in range(4))
    replies = run(program=PBRAIN, commands=f"START 15\r\nBOARD\r\n{board}DONE\r\n").splitlines()
    assert (replies[0], replies[-1]) == ("OK", "4,0")


@pytest.mark.parametrize("extension", ["sgf", "lib", "psq", "txt", "pgn", "rif", "sav", "pos"])
def test_records_go_to_and_from_windows_paths(extension):
    folder, name = Path("партии 五目"), f"né.{extension}"
    folder.mkdir()
    run("--strict", "--game=gomoku", commands=f'moves h8 i9 h9\nsave ".\\{folder}\\{name}"\n')
    assert names(folder) == [name]
    run("--strict", commands=f'load "{windows_path(folder / name)}"\nsave loaded.txt\n')
    run("convert", rf"{folder}\{name}", "\\\\?\\" + windows_path("変換.txt"))
    assert Path("loaded.txt").read_text() == Path("変換.txt").read_text() == "h8i9h9\n"


def test_a_file_is_replaced_whole_and_not_written_over():
    Path("game.txt").write_text("a1b2c3d4\n")
    os.link("game.txt", "old.txt")
    run("--strict", commands="load game.txt moves 1\nsave game.txt\n")
    assert (Path("game.txt").read_text(), Path("old.txt").read_text()) == ("a1\n", "a1b2c3d4\n")
    assert names() == ["game.txt", "old.txt"]


def test_an_input_is_not_overwritten_under_any_name():
    Path("game.txt").write_text("h8 i9")
    os.link("game.txt", "link.txt")
    for name in ["GAME.TXT", r".\game.txt", windows_path("game.txt"), "link.txt"]:
        assert "this is an input" in run("convert", "game.txt", name, status=2)
    assert Path("game.txt").read_text() == "h8 i9"


def test_two_new_outputs_that_differ_in_case_are_one_file():
    assert "need separate files" in run(
        "solve", "tictactoe", "--proof=é", "--checkpoint=É", status=2
    )
    assert names() == []


def test_a_path_that_ends_in_a_backslash_is_a_folder():
    assert "this is a folder" in run("solve", "tictactoe", "--proof", "proofs\\", status=2)
    assert names() == []


def test_engines_that_run_at_once_append_to_one_log():
    Path("журнал.log").write_text("")
    with running("--log", "журнал.log") as first:
        wait_until(lambda: size("журнал.log"))
        run("--log", r".\журнал.log", commands="newgame renju\n")
        first.communicate("newgame caro\n", timeout=60)
    texts = [line.split("\t")[1] for line in Path("журнал.log").read_text().splitlines()]
    assert texts[0].startswith("# inarow log 1")
    assert texts[1:] == [texts[0], "> newgame renju", "ok", "> newgame caro", "ok"]


@journals
def test_a_run_appends_and_resumes_after_a_game_that_was_cut_off(tool):
    assert games(run(*tool, "whole", "--games=6")) == 6
    whole, resumed = Path("whole").read_bytes(), Path("続き")
    assert games(run(*tool, r".\続き", "--games=4")) == 4
    start = resumed.read_bytes()
    assert games(run(*tool, r".\続き", "--games=6")) == 6
    assert resumed.read_bytes() == whole

    resumed.write_bytes(whole[: len(start) + 20])
    assert games(run(*tool, r".\続き", "--games=4")) == 4
    assert resumed.read_bytes() == start
    resumed.write_bytes(whole[:-20])
    assert games(run(*tool, r".\続き", "--games=6")) == 6
    assert resumed.read_bytes() == whole


@journals
def test_a_second_writer_is_refused_until_the_first_is_killed(tool):
    with running(*tool, "games", "--games=100000"):
        wait_until(lambda: size("games") > 2000)
        assert "another run is writing" in run(*tool, "GAMES", "--games=2", status=2)
    count = games(run(tool[0], "--totals", "games")) // 2 * 2 + 4
    assert games(run(*tool, "games", f"--games={count}")) == count


@journals
def test_the_games_of_a_run_can_be_read_while_it_writes(tool):
    with running(*tool, "games", "--games=100000"):
        wait_until(lambda: size("games") > 2000)
        assert_no_bytes_are_locked("games")
        assert games(run(tool[0], "--totals", "games")) > 0
        assert "would be lost" in run("solve", "tictactoe", "--proof=games", status=2)


def test_a_solve_resumes_from_its_checkpoint_and_writes_a_certificate():
    Path("証明").mkdir()
    solve = ["solve", "5", "5", "4", r"--checkpoint=証明\work"]
    assert "unknown" in run(*solve, "--nodes=100", status=1)
    early = Path("証明/work").read_bytes()
    assert "value draw" in run(*solve, r"--proof=証明\proof")
    assert Path("証明/work").read_bytes() != early
    assert "value draw" in run("verify", r"証明\proof")
    assert names("証明") == ["proof", "work"]


def test_a_temporary_file_is_kept_while_its_writer_lives_and_cleared_after():
    with running("--game=gomoku") as slow:
        slow.stdin.write("solve proof proof\n")
        # Checking the output also creates a short-lived temporary file.
        wait_until(names)
        time.sleep(1)
        [temporary] = names()
        # The temporary file becomes the output, so its bytes must not be locked.
        assert_no_bytes_are_locked(temporary)
        run("solve", "tictactoe", "--proof=proof")
        assert names() == [temporary, "proof"]
    run("solve", "tictactoe", "--proof=proof")
    assert names() == ["proof"]
    assert "value draw" in run("verify", "proof")


def test_engine_commands_take_windows_paths_and_arguments():
    Path("logs").mkdir()
    log = windows_path("logs/first.log")
    first = f'"{INAROW}" --log {log}'
    report = run("match", first, PBRAIN, "--game=9 9 5", "--games=2", "--nodes=50", "--results=r")
    assert games(report) == 2 and "forfeits 0 0" in report
    engines = json.loads(Path("r").read_text().splitlines()[0])["engines"]
    assert [engine["command"] for engine in engines] == [[INAROW, "--log", log], [PBRAIN]]
    assert engines[1]["protocol"] == "gomocup"
    assert "bestmove" in Path("logs/first.log").read_text()


def test_what_an_engine_has_started_ends_when_the_checker_is_killed(monkeypatch):
    monkeypatch.setenv("WINEPATH", FOLDER)
    Path("silent.transcript").write_text("> isready\n")
    # Self-play ignores its input, so only the job object can end it and free its file.
    engine = "--engine=cmd /c inarow selfplay games --games=100000 --nodes=60 --concurrency=1"
    with running("check", "--timeout=600", engine, "silent.transcript"):
        wait_until(lambda: size("games"))
        assert "another run is writing" in run(*SELFPLAY, "games", "--games=1", status=2)
    wait_until(lambda: run(*SELFPLAY, "games", "--games=1", status=None).startswith("games"))
