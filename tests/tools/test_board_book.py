"""The explorer, under `inarow gui --book`."""

import subprocess

import pytest

GUI_FLAGS = ["--book=my.book"]
GAMES = "(;PB[Ann]PW[Bo]RE[B+R];B[hh]C[centre];W[ig];B[jj])(;PB[Cy]RE[W+R];B[hh];W[gg];B[aa])"
ON_SERVER = pytest.mark.only("chromium-gui")


def ask(folder, commands, *flags):
    command = ["inarow", "--book=my.book", *flags]
    return subprocess.check_output(command, input=commands, text=True, cwd=folder)


def row(page, cell):
    cells = page.texts("#book td")
    return cells[cells.index(cell) + 1 :][:4]


@ON_SERVER
def test_scores_claims_and_games_are_told_apart_and_a_game_opens(page, gui):
    folder = gui[1]
    (folder / "games.sgf").write_text(GAMES)
    subprocess.check_output(["inarow", "book", "add", "my.book", "games.sgf"], cwd=folder)
    ask(folder, "newgame gomoku\nmove h8\nanalyze nodes 2000 only h7\n")
    ask(folder, "start 15\nyxedittvddatabase 1 119 0 0\n7,7\n0,0\ndone\n", "--protocol=yixin")
    page.start("h8", tab="book")
    page.photograph("book")
    assert [bool(text) for text in row(page, "h7")] == [False, True, False, False]
    assert (row(page, "a1"), row(page, "i7")) == (["", "", "win", ""], ["", "", "", "2 50%"])
    assert [page.count(f"#board .{kind}") for kind in ["candidate", "claim", "played"]] == [4] * 3
    assert page.text("#book-comment") == "centre"
    page.click("#book-games")
    page.type("#search", "bo")
    page.click("#games .item")
    assert "Ann" in page.text("#facts") and page.tree() == "h8 i7 j10"


@ON_SERVER
def test_defend_is_one_click_and_what_solve_proves_enters_the_book(page):
    page.start("a1", "tictactoe", "book")
    page.click("#defend")
    page.until(lambda: page.count("#board .loses") == 7)
    assert page.text("#defence") == "No loss was found after 1 move: b2. Proven to lose: 7."
    page.photograph("defend")
    page.click("#tab-solve")
    page.choose("#scope", "all")
    page.click("#run-solve")
    page.until(lambda: page.count("#board .draw"))
    page.click("#tab-book")
    assert (row(page, "b2"), page.count("#book .proof.loss")) == (["draw", "", "", ""], 7)
    page.click("#book button")
    assert page.tree() == "a1 b2"


@ON_SERVER
def test_a_reload_writes_no_old_comment_to_the_book(page, gui):
    page.start("a1", "4+4+4", "book")
    page.type("#comment", "old")
    assert page.text("#book-comment") == "old"
    ask(gui[1], "newgame 4 4 4\nmove a1\nbook forget all\n")
    page.open()
    assert (page.value("#comment"), page.text("#book-comment")) == ("old", "")


@ON_SERVER
def test_an_analysis_enters_the_book(page):
    page.start("e5 d4", "9+9+5")
    page.until(lambda: page.count("#board .candidate") == 3)
    page.click("#tab-book")
    page.until(lambda: page.count("#book small[title]") >= 3)
