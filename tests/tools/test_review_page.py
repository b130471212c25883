"""The page of `inarow review --html`, in headless Chromium."""

import subprocess

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

NAMES = ["</script><img src=x onerror=alert(1)>", '<!-- "Zoë" &amp; 天元 /*DATA*/']
GAMES = {
    "a&b.sgf": f"(;SZ[3]PB[{NAMES[0]}]PW[{NAMES[1]}];B[aa];W[ab];B[cc];W[bb];B[ba];W[cb])",
    "setup.sgf": "(;SZ[7:6]KR[4]AB[aa][ba];W[gf])",
    "empty.txt": "\n",
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    for name, text in GAMES.items():
        (folder / name).write_text(text, encoding="utf-8")
    subprocess.run(["inarow", "review", *GAMES, "--html=page.html"], cwd=folder, check=True)
    return (folder / "page.html").as_uri()


@pytest.fixture
def find(chromium, url):
    chromium.get(url)
    yield lambda selector: chromium.find_elements("css selector", selector)
    # A script's error would be logged, and so would any attempt to load something.
    assert chromium.get_log("browser") == []


def test_names_stay_text(find):
    assert [name.text for name in find("h1 bdi")] == NAMES
    assert NAMES[1] in find("#verdict")[0].text
    assert find("#games option")[0].text == "a&b.sgf"
    assert not find("img")


def test_buttons_and_keys_step_through_the_game(chromium, find):
    assert len(find("#board .won")) == 3
    for button, stones in [("previous", 5), ("first", 0), ("next", 1), ("last", 6)]:
        find(f"#{button}")[0].click()
        assert len(find("#board .stone")) == stones
    for key, stones in [(Keys.HOME, 0), (Keys.LEFT, 0), (Keys.RIGHT, 1), ("m", 2), (Keys.END, 6)]:
        ActionChains(chromium).send_keys(key).perform()
        assert len(find("#board .stone")) == stones


def test_a_mistake_is_marked_with_the_better_move(find):
    marks = [mark.get_attribute("class") for mark in find("#graph circle")]
    assert marks == ["blunder threw-draw", "blunder threw-win", "blunder threw-draw"]
    find("#moves tr")[1].click()
    assert "throws away a draw. Better: b2 (draw)" in find("#verdict")[0].text
    assert [find("#board .better")[0].get_attribute(axis) for axis in ("cx", "cy")] == ["1", "1"]


def test_the_punishing_line_can_be_stepped_through(chromium, find):
    find("#moves tr")[1].click()
    assert "A blunder, from 50% to 0%" in find("#verdict")[0].text
    assert "2 blunders" in find("#summary div")[0].text
    find("#line button")[2].click()
    assert [len(find(f"#board .imagined.{color}")) for color in ("black", "white")] == [2, 1]
    for key, stones in [(Keys.UP, 2), (Keys.DOWN, 3), (Keys.RIGHT, 0)]:
        ActionChains(chromium).send_keys(key).perform()
        assert len(find("#board .imagined")) == stones


def test_the_graph_shows_blacks_chances_and_takes_clicks(find):
    points = find("#graph polygon")[0].get_attribute("points").split()[1:8]
    heights = [-float(point.split(",")[1]) for point in points]
    assert heights[2] > heights[0] == heights[3] > heights[6]
    find("#graph")[0].click()
    assert find("#step")[0].text == "3 / 6"


def test_it_opens_in_firefox_too(firefox, url):
    firefox.get(url)
    assert len(firefox.find_elements("css selector", "#board .stone")) == 6


def test_other_games_can_be_picked(find):
    games = Select(find("#games")[0])
    games.select_by_index(1)
    assert [len(find(f"#board .stone.{color}")) for color in ("black", "white")] == [2, 1]
    assert find("#moves td")[1].text == "g6"
    games.select_by_index(2)
    assert find("#step")[0].text == "0 / 0"
