"""Analysing, solving and reviewing on the board."""

import pytest
from selenium.webdriver import Keys

MIDDLE_GAME = "h8 h7 i7 g9 j8 i9 h9 g8"


def solve(page, scope, answer):
    page.choose("#scope", scope)
    page.click("#run-solve")
    page.until(lambda: answer in page.text("#solution"))


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_analysis_follows_the_position_without_blinking_and_stays_with_it(page):
    page.start(MIDDLE_GAME)
    page.until(lambda: page.count("#board .candidate") == 3)
    page.run("""window.counts = new Set();
        document.querySelectorAll("#lines button")[2].focus();
        const count = () => counts.add(document.querySelectorAll("#board .candidate").length);
        new MutationObserver(count).observe(document.body, { subtree: true, characterData: true });
        document.getElementById("threats").click();""")
    effort = page.text("#effort")
    page.until(lambda: page.count("#board .threat") and page.text("#effort") != effort)
    assert page.run(
        "return [[...counts], document.activeElement.matches('#lines :last-child')]"
    ) == [
        [3],
        True,
    ]
    page.photograph("analysis")
    page.click("#paused")
    page.click("#lines button")
    shown = page.count("#board .imagined")
    page.click("#add-line")
    assert page.stones() == 8 + shown > 9
    assert not page.count("#board .candidate")
    page.press(Keys.HOME)
    page.click_shape("#tree .node circle", 8)
    assert page.count("#board .candidate") == 3


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_a_solve_continues_during_other_work(page):
    page.start("h8 a1", tab="solve")
    solve(page, "all", "Solving")
    page.type("#comment", "still")
    assert b"C[still]" in page.save()
    page.click("#tab-analysis")
    page.click("#previous")
    page.until(lambda: page.count("#board .candidate"))
    page.click("#tab-review")
    page.click("#run-review")
    page.click("#tab-solve")
    page.click("#show-job")
    assert page.text("#solution").startswith("Solving")
    page.photograph("solving")
    page.click("#stop")
    page.until(lambda: not page.count("#job"))
    solved = page.count("#board .mark")
    assert page.text("#solution").startswith(f"Stopped with {solved} of 223 cells solved.")


def test_an_answer_belongs_to_its_question_and_its_position(page):
    page.start("b2 b1 a1 c3", "tictactoe", "solve")
    solve(page, "all", "Black wins")
    page.photograph("values")
    page.choose("#scope", "threats")
    assert "wins with" not in page.text("#solution") and not page.count("#board .mark")
    page.choose("#scope", "all")
    page.click("#previous")
    assert not page.count("#board .mark")
    page.open()
    page.click("#next")
    assert [page.count(f"#board .{value}") for value in ("win", "draw")] == [2, 3]


def test_the_keys_step_through_a_solved_line(page):
    page.start("h8 a1 h9 a3 i9 a5 j9 o1", tab="solve")
    solve(page, "threats", "Black wins")
    length = page.count("#solution-line button")
    page.photograph("solve")
    for key, shown in [(",", length - 1), (Keys.HOME, 0), (Keys.RIGHT, 1), (Keys.ESCAPE, 0)]:
        page.press(key)
        assert (page.count("#board .imagined"), page.stones()) == (shown, 8)
    assert page.count("#solution-line button") == length > 2


def test_a_review_stays_with_the_game(page):
    page.start("a1 a2 c3 b2 b1 c2", "tictactoe", "review")
    page.click("#run-review")
    page.until(lambda: page.count("#graph circle") == 3)
    page.click_shape("#graph circle", miss=14)
    assert "A blunder, down from 50%" in page.text("#verdict") and page.text("#step") == "2 / 6"
    page.click("#refutation button", 1)
    page.photograph("review")
    assert page.count("#board .imagined") == 2
    page.play("b2")
    assert page.text("#coverage") == "The line on the board is not reviewed beyond move 2."
    page.open()
    assert (page.count("#graph circle"), page.count("#tree .blunder")) == (3, 3)
    page.click("#next-fault")
    assert page.text("#step") == "3 / 6" and page.text("#verdict").startswith("3. c3")


def test_a_stopped_review_reports_its_progress(page):
    page.start(MIDDLE_GAME, tab="review")
    page.click("#run-review")
    page.click("#stop")
    page.until(lambda: not page.count("#job"))
    assert page.text("#coverage").startswith("Stopped with ")
    assert " of 8 moves judged" in page.text("#coverage")


@pytest.mark.only("chromium-gui")
def test_a_phone_shows_the_status_and_the_lines_without_scrolling(page):
    metrics = {"width": 360, "height": 640, "deviceScaleFactor": 2, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        page.start(MIDDLE_GAME, "renju")
        page.click("#view")
        page.choose("#theme", "dark")
        page.click("#chess")
        page.open()
        page.until(lambda: page.count("#board .candidate") == 3)
        page.photograph("phone")
        bottom = page.run("return document.getElementById('lines').getBoundingClientRect().bottom")
        assert bottom <= 640 and page.run("return scrollY") == 0
        for tab in ["analysis", "solve", "review", "play"]:
            page.click(f"#tab-{tab}")
            assert page.run("return document.documentElement.scrollWidth") == 360
    finally:
        page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert page.tree().startswith("h8 h9 i9")
    assert page.all("body")[0].value_of_css_property("background-color") == "rgba(21, 23, 27, 1)"
