"""Playing on the board."""

import pytest
from selenium.webdriver import Keys


def has_answered(page, stones):
    page.until(lambda: page.stones() == stones and not page.count("#status.thinking"))


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_stepping_back_or_changing_seats_loses_no_move(page):
    page.open()
    page.play("h8")
    has_answered(page, 2)
    page.play("a1")
    has_answered(page, 4)
    game = page.tree()
    page.click("#previous")
    assert page.text("#status") == "White to move: the engine's turn"
    assert "Press “Engine moves”" in page.text("#advice")
    page.photograph("stepped-back")
    page.click("#take-back")
    assert (page.stones(), page.text("#status")) == (2, "Black to move: your turn")
    page.click("#play-on")
    page.choose("#seat", "second")
    page.click("#submit")
    has_answered(page, 3)
    assert page.tree().startswith(game) and page.count("#tree .fork") == 1
    assert page.text("#players") == "You play white against level 4."


def test_a_hint_in_an_opening_changes_nothing(page):
    page.start("e5 e4 f4 choose+black d4", "9+9+5+opening+rif", "play")
    page.press(",", ",", ",")
    game = page.tree()
    page.click("#hint")
    page.until(lambda: page.text("#advice").startswith("Hint"))
    assert (page.tree(), page.text("#step"), page.count("#board .better")) == (game, "2 / 4", 1)


def test_a_record_is_read_only_until_play_is_resumed(page):
    page.open()
    page.paste("(;B[hh](;W[ii];B[jj])(;W[gg]))")
    page.press(Keys.HOME)
    page.play("h8 g7 a1")
    assert (page.tree(), page.stones()) == ("h8 i9 j10 g7", 2)
    assert "only being read" in page.text("#message")
    page.click("#remedy")
    page.choose("#seat", "both")
    page.click("#submit")
    page.play("a1 b1")
    page.press(",", ",", ",")
    page.play("i9")
    assert (page.tree(), page.text("#step")) == ("h8 i9 j10 g7 a1 b1", "2 / 3")


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_only_a_whole_click_plays_and_a_double_click_counts_once(page):
    page.open()
    page.new_game(seat="first", level="max")
    for start in [(5, 5), page.point("c3")]:
        actions, pointer = page.mouse()
        pointer.move_to_location(*start).pointer_down()
        pointer.move_to_location(*page.point("h8")).pointer_up()
        actions.perform()
    page.settle()
    assert page.stones() == 0
    page.play("h8")
    for name, stones in [("move-now", 2), ("pass", 3)]:
        actions, pointer = page.mouse()
        pointer.move_to(page.all(f"#{name}")[0]).click().pause(0.2).click()
        actions.perform()
        page.click("#move-now")
        has_answered(page, stones)
    assert page.text("#step") == "4 / 4"


def test_a_comment_stays_with_its_move_when_the_engine_answers(page):
    page.open()
    page.new_game(seat="first", level="max")
    script = """const box = document.getElementById("comment");
        box.focus();
        box.value = "be";
        box.dispatchEvent(new Event("input"));
        document.getElementById("move-now").click();"""
    page.play("h8")
    page.run(script)
    has_answered(page, 2)
    page.press("st")
    page.click("#previous")
    assert page.value("#comment") == "best" and page.count("#tree .remark") == 1


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_friends_play_by_keyboard_and_play_again(page):
    page.open()
    page.click("#new")
    page.click("#presets button")
    page.type("#k", "0")
    page.click("#submit")
    assert "The number in a row must be 1 to" in page.text("dialog #message")
    page.photograph("new-game")
    page.press(Keys.ESCAPE)
    page.new_game("Tic-tac-toe")
    page.type("#view", Keys.TAB)
    page.press(Keys.ENTER, Keys.UP, Keys.ENTER, Keys.LEFT, Keys.ENTER)
    page.press(Keys.DOWN, Keys.ENTER, Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.ENTER)
    assert (page.text("#status"), page.count("#board .won")) == ("Black wins", 3)
    page.play("c1")
    assert page.text("#message") == "The game is over; step back to try another move."
    page.click("#tab-analysis")
    assert page.text("#balance") == "Black has 100% of the chances"
    page.photograph("won")
    page.click("#again")
    assert (page.stones(), page.text("#facts")) == (0, "3×3 · 3 in a row · freestyle")
    assert page.text("#players") == "You play both sides."


def test_forbidden_cells_are_shown_and_refused(page):
    page.start("h8 a1 i8 a3 j9 a5 j10 a7", "renju")
    page.play("j8")
    assert page.count("#board .forbidden") == 1
    assert page.text("#message") == "j8 is forbidden to black: double three."


def test_an_opening_rule_between_friends_and_against_the_engine(page):
    page.open()
    page.new_game("Renju", opening="soosyrv-8")
    page.play("h8 h7")
    assert page.count("#board .zone") == 23
    page.play("h6 a1")
    assert (page.text("#status"), page.count("#status .chip")) == ("Player 2: take a colour", 0)
    assert "seat" not in page.text("#message") and page.stones() == 3
    page.click("#decisions button")
    page.play("h9")
    page.photograph("declare")
    page.click("#decisions button", 3)
    page.click("#decisions button")
    page.play("g7 i7")
    assert page.text("#message") == "i7 is a mirror image of g7; offer another move."
    page.play("h8")
    assert "already holds" in page.text("#message") and page.count("#board .offer") == 1
    page.play("g8 g9 g10")
    assert page.text("#status") == "Player 1: keep one of the offers"
    page.photograph("offers")
    page.click("#tab-solve")
    page.click("#run-solve")
    assert "knows no opening rules" in page.text("#solution") and not page.count("#job")
    page.click("#tab-play")
    page.click("#play-on")
    page.choose("#seat", "second")
    page.click("#submit")
    has_answered(page, 6)
