"""Storing the board's games in the browser."""

import json
from pathlib import Path

import pytest

FORMATS = Path(__file__).parents[1] / "formats"
IN_BOTH = pytest.mark.forms("chromium-gui", "firefox-static")


@IN_BOTH
def test_each_tab_keeps_its_own_game(page):
    page.start("h8 i9", tab="solve")
    with page.another_tab():
        page.open()
        assert page.tree() == ""
        page.click("#open")
        page.click("#recent .item")
        assert "a copy" in page.text("#message")
        page.play("a1")
        page.open()
        assert page.tree() == "h8 i9 a1"
        page.start("c3", tab="solve")
    page.open()
    assert page.tree() == "h8 i9"
    page.click("#open")
    page.photograph("open")
    assert page.count("#recent .item") == 3
    page.click("#recent .item", 2)
    assert page.tree() == "h8 i9 a1"


@pytest.mark.only("chromium-gui")
def test_a_tab_that_lost_its_engine_hands_its_game_to_the_next(page):
    page.start("h8 i9", tab="solve")
    page.run("WebSocket.prototype.send = function () { this.close(); }")
    page.play("a1")
    assert page.text("#message").startswith("The engine has gone")
    with page.another_tab():
        page.open()
        assert page.tree() == "h8 i9"


def test_a_new_visit_finds_the_latest_game_and_only_a_delete_removes_one(page):
    page.start("h8", tab="play")
    page.paste("a1")
    page.paste("b2")
    page.run("sessionStorage.clear()")
    page.open()
    assert page.tree() == "b2"
    page.click("#open")
    for index in [0, 1, 1]:
        page.click("#recent .forget", index)
    page.click("#close")
    page.click("#open")
    assert page.count("#recent .item") == 2
    page.click("#recent .item", 1)
    assert page.tree() == "h8"


@IN_BOTH
def test_a_large_tree_is_kept_whole(page, tmp_path):
    cells = [col + row for col in "abcdefghijklmno" for row in "abcdefghijklmno"]
    replies = "".join(f"(;W[{cell}]C[{'note ' * 12}])" for cell in cells[100:])
    tree = "".join(f"(;B[{cell}]{replies})" for cell in cells[:100]) + f"(;B[oo]C[{'x' * 200_000}])"
    (tmp_path / "large.sgf").write_text(f"(;{tree})")
    page.open()
    page.open_file(tmp_path / "large.sgf")
    page.click("#tab-solve")
    page.play("h8")
    before = page.save()
    page.open()
    assert page.count("#tree .more") and len(before) > 1 << 20 and b"B[hh]" in before
    assert page.save() == before


def test_the_page_says_when_the_browser_keeps_nothing(page):
    page.start("h8", tab="solve")
    page.run("""window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };""")
    page.play("i9")
    assert "Save it to a file" in page.text("#unkept")
    page.paste("a1")
    page.click("#remedy")
    page.run("IDBObjectStore.prototype.put = put")
    page.play("j10")
    assert (page.tree(), page.count("#unkept")) == ("h8 i9 j10", 0)


@IN_BOTH
def test_format_1_opens(page):
    sample = json.loads((FORMATS / "board-1.json").read_text())
    store = "for (const [key, value] of Object.entries(arguments[0])) localStorage[key] = value"
    page.open()
    page.run(store, sample["sgf"])
    page.open("#game=tictactoe&moves=1,1")
    assert page.tree() == "b2"
    page.click("#remedy")
    assert (page.tree(), page.value("#comment")) == ("h8 i7 j6 g9", "天元 is strong")
    assert page.text("#players") == "You play white against level 7."
    page.run(store, sample["link"])
    page.open()
    page.open()
    assert (page.tree(), page.text("#facts")) == ("h8 h9 i9 ⇄W", "15×15 · renju · RIF")
    page.click("#open")
    assert page.count("#recent .item") == 3


def test_format_2_opens_and_a_later_one_is_left_alone(page):
    sample = json.loads((FORMATS / "board-2.json").read_text())
    store = """const [name, key, value] = arguments;
        const request = indexedDB.open(`inarow-${name}`);
        request.onupgradeneeded = () => request.result.createObjectStore(name);
        await new Promise((resolve) => (request.onsuccess = resolve));
        const transaction = request.result.transaction(name, "readwrite");
        transaction.objectStore(name).put(name === "files" ? new TextEncoder().encode(value) : value, key);
        await new Promise((resolve) => (transaction.oncomplete = resolve));"""
    game = sample["game"]
    page.open()
    page.run(store, "files", game["file"]["key"], sample["file"])
    page.run(store, "games", game["id"], game)
    page.run(store, "games", "later", {**game, "id": "later", "version": 3, "time": 0})
    page.click("#open")
    page.click("#recent .item", 1)
    assert "a later release" in page.text("#message")
    page.click("#recent .item", 0)
    assert (page.tree(), page.value("#comment")) == ("a1 a2 b2 c3", "wins")
    page.click("#tab-solve")
    assert page.text("#solution").startswith("Black wins") and page.count("#tree .blunder")
    page.click("#undelete")
    assert page.tree() == "a1 a2 b2 c3 c1"
