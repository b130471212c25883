"""The opponent that cannot be beaten, under `inarow gui --strategy`."""

import shutil
from pathlib import Path

import pytest

# Black wins 6x5 with four in a row.
CERTIFICATE = Path(__file__).parents[1] / "formats" / "proof-1-win.bin"
GUI_FLAGS = []
ON_SERVER = pytest.mark.only("chromium-gui")
UNBEATABLE = "You play white against perfect play, which cannot be beaten."


@pytest.fixture(scope="module", autouse=True)
def copied_certificate(tmp_path_factory):
    """The server writes an index beside the certificate, so it gets a copy."""
    copy = shutil.copy(CERTIFICATE, tmp_path_factory.mktemp("strategy"))
    GUI_FLAGS[:] = [f"--strategy={copy}"]


def await_engine(page):
    page.until(lambda: "thinking" not in page.text("#status"))


@ON_SERVER
def test_the_board_opens_on_the_proven_game_and_the_engine_wins_it(page):
    page.open()
    await_engine(page)
    assert (page.text("#players"), page.stones()) == (UNBEATABLE, 1)
    assert page.text("#facts").startswith("6×5 · 4 in a row")
    cells = [f"{col}{row}" for row in range(1, 7) for col in "abcde"]
    while not page.count("#again"):
        page.play(next(cell for cell in cells if cell not in page.tree().split()))
        await_engine(page)
    assert page.text("#status") == "Black wins: the engine has won"
    page.click("#again")
    await_engine(page)
    assert (page.text("#players"), page.stones()) == (UNBEATABLE, 1)


@ON_SERVER
def test_the_choice_is_the_default_and_lasts_only_while_it_is_true(page):
    page.open()
    await_engine(page)
    page.click("#new")
    assert [page.value(it) for it in ["#level", "#seat", "#rows"]] == ["perfect", "second", "6"]
    for field, value in [("#seat", "first"), ("#rule", "caro")]:
        page.choose(field, value)
        assert page.value("#level") == "max"
        page.choose("#level", "perfect")
        assert [page.value(it) for it in ["#seat", "#rule"]] == ["second", "freestyle"]
    page.click("#submit")
    await_engine(page)
    assert page.text("#players") == UNBEATABLE
    # The user makes the engine's first move for it.
    page.click("#take-back")
    page.play("a1")
    assert page.text("#players") == "You play white against level max."
