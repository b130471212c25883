"""Opening, editing and saving records on the board."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys

MARKUP = "<img src=x onerror=alert(1)>"
PICTURE = Path(__file__).parents[2] / "docs" / "images" / "board.png"


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_a_tree_is_drawn_and_edited_and_its_text_stays_text(page):
    page.open()
    page.paste(f"(;PB[{MARKUP}];B[hh]C[{MARKUP}\ntwo]LB[aa:<b>](;W[ii])(;W[gg];B[ff]))")
    page.click("#previous")
    assert MARKUP in page.text("#facts") and "<b>" in page.text("#board text")
    assert (page.value("#comment"), page.count("main img")) == (f"{MARKUP}\ntwo", 0)
    assert (page.text("#tree .fork text"), page.count("#tree .remark")) == ("h8", 1)
    page.click("#variations button", 1)
    page.type("#comment", 'a "quote" # and', Keys.ENTER, "more")
    page.click("#label")
    page.play("c3 d4 e5 c3")
    page.photograph("record")
    page.click("#done")
    page.click("#promote")
    assert page.tree() == "h8 g7 f6 i9"
    page.open()
    assert (page.value("#comment"), page.text("#step")) == ('a "quote" # and\nmore', "2 / 3")
    assert page.text("#board .label + text") == "B C"
    page.press(Keys.DOWN)
    assert page.text("#tree .current text") == "i9"


def test_a_delete_is_undone_after_more_work_and_a_reload(page):
    page.open()
    page.paste("(;B[hh](;W[ii];B[jj]C[deep])(;W[gg]))")
    page.press(",", Keys.DELETE)
    assert (page.tree(), page.stones()) == ("h8 g7", 1)
    page.click("#tab-solve")
    page.play("a1")
    page.type("#comment", "later")
    page.open()
    page.click("#undelete")
    assert (page.tree(), page.text("#step")) == ("h8 i9 j10 g7 a1", "2 / 3")
    assert all(comment in page.save() for comment in [b"C[deep]", b"C[later]"])


def test_a_set_up_leaves_the_game_alone_and_can_be_undone(page):
    page.start("h8 i9")
    for ending in ["#cancel", "#done"]:
        assert page.tree() == "h8 i9"
        page.click("#set-up")
        page.click("#set-white")
        page.play("a1 h8 b2 a1")
        page.photograph("setup")
        page.click(ending)
    assert (page.count("#board .stone.white"), page.tree()) == (3, "")
    page.click("#remedy")
    page.play("c3")
    assert (page.tree(), page.stones()) == ("h8 i9 c3", 3)


@pytest.mark.forms("chromium-gui", "chromium-static")
def test_invalid_input_gets_a_message_and_keeps_the_game(page, tmp_path):
    page.start("h8 i9", tab="play")
    for text, message in [
        (" ", "That holds no moves."),
        ("#word", "That holds no moves."),
        ("\ufeff\r\n", "That holds no moves."),
        ("nonsense", "That is not a game record, nor moves such as h8 i9 j10."),
        ("#game=gomoku&moves=h8;h8%0Aquit", "The link is damaged."),
        ("h8 h8 i9", "Line 1: move 2"),
    ]:
        page.paste(text)
        assert page.text("#message").startswith(message) and "moves 1" not in page.text("#message")
        assert page.tree() == "h8 i9"
    page.click("#remedy")
    (tmp_path / "photo.sgf").write_bytes(b"\xff\xd8\xff\xe0\0\x10JFIF\0\x9c(;B[\xfe\x01")
    for picture in [PICTURE, tmp_path / "photo.sgf"]:
        page.open_file(picture)
        assert (page.text("#message"), page.tree()) == ("That is not a game record.", "h8")
        page.click("#close")


def test_each_format_saves_the_whole_line_and_says_first_what_it_leaves_out(page, tmp_path):
    page.open()
    page.paste("(;B[hh]KC[](;W[hg]C[good];B[hj])(;W[aa]))")
    page.click("#save")
    page.choose("#format", "psq")
    assert (
        page.text("#omitted") == "This format leaves out all lines but this one and the comments."
    )
    page.photograph("save")
    page.click("#close")
    formats = ["sgf", "lib", "pgn", "rif", "psq", "sav", "pos", "txt"]
    for format in formats:
        (tmp_path / f"game.{format}").write_bytes(page.save(format))
        assert page.text("#step") == "1 / 3"
    for format in formats:
        page.open_file(tmp_path / f"game.{format}")
        assert page.tree() == "h8 h7 h10" + " a1" * (format in ["sgf", "lib"]), format


def test_a_game_is_picked_from_a_file_of_many_and_saved_with_the_others(page, tmp_path):
    others = b"(;B[aa])" * 150
    (tmp_path / "club.sgf").write_bytes(others + b"(;PB[\xdf]EV[Cup];B[hh])(;SZ[99])")
    page.open()
    page.open_file(tmp_path / "club.sgf", "renju", "windows-1251")
    assert (page.text("h2"), page.count("#games .item")) == ("club.sgf holds 152 games", 100)
    page.click("#more")
    assert page.count("#games .item") == 152
    page.photograph("games")
    page.type("#search", "cup")
    assert page.texts("#games .item") == ["#151 Я – ?1 move · Cup"]
    page.click("#games .item")
    assert "renju" in page.text("#facts")
    page.click("#tab-solve")
    page.play("i9")
    page.open()
    page.click("#save")
    name, contents = page.download()
    assert name == "club.sgf" and contents.startswith(others)
    assert b"PB[\xdf]" in contents and contents.endswith(b";B[hh];W[ii])(;SZ[99])")
    page.click("#open")
    page.click("#other-games")
    page.type("#search", "#7")
    page.click("#games .item")
    assert page.tree() == "a1"


def test_a_link_carries_the_position(page):
    page.open()
    page.paste("(;SZ[7:6]KR[4]AB[aa][ba];W[gf];B[])")
    page.click("#share")
    link = page.value("#link")
    page.open(link[link.index("#") :])
    assert (page.stones(), page.tree()) == (3, "g6 pass")
    for text, tree in [
        (f" <{link[:-9]}\r\n{link[-9:]}>.\n", "g6 pass"),
        (f"(;B[aa]C[{link}])", "a1"),
    ]:
        page.paste("b2")
        page.paste(text)
        assert page.tree() == tree
