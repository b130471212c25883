"""A random walk over the board's controls. No step may lose a move or a comment.

The seed fixes the choices among the controls at hand. The engine's moves and timing still vary.
"""

import os
import random
import re
import subprocess
from collections import Counter

import pytest
from page import SETTLE
from selenium.webdriver import Keys

STEPS = int(os.environ.get("INAROW_WALK_STEPS", "200"))
SEED = os.environ.get("INAROW_WALK_SEED", "0")
KEYS = ["Home", "End", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Delete", "z", "Escape"]
TEXTS = [" ", "#word", "(;SZ[7]KR[4];B[dd]C[root](;W[cc];B[ee]C[deep])(;W[ec]))", "a1b2\nb2c3\n"]
TEXTS += [f"#game=9+9+5+opening+{rule}&moves=e5;e4;f4" for rule in ["swap2", "soosyrv-8"]]

# Reads the page's state. Cell names count rows from the top, however the board is labelled.
LOOK = """const look = () => {
  const rows = parseInt(document.getElementById("facts").textContent);
  const flip = (_, column, row) => column + (localStorage["inarow/1/chess"] === "true" ? rows + 1 - row : row);
  const nodes = [...document.querySelectorAll("#tree .node")].slice(1);
  const title = (node) => node.querySelector("title").textContent.replace(/\\b([a-z])(\\d+)/g, flip);
  const line = nodes.filter((node) => node.matches(".on-line"));
  const own = JSON.parse(sessionStorage["inarow/2/game"]);
  return {
    game: own.id ?? own,
    nodes: nodes.map(title),
    line: line.map(title),
    shown: line.findIndex((node) => node.matches(".current")) + 1,
    comment: document.getElementById("comment").value,
    message: document.querySelector("#message").textContent,
  };
};"""

# Performs one action, and returns the page's state before and after.
STEP = """const [kind, text, one, other] = arguments;
const before = look();
const dialog = document.querySelector("dialog[open]");
const choose = (items, share) => items[Math.floor(share * items.length)];
const usable = (selector) => [...(dialog ?? document).querySelectorAll(selector)]
  .filter((it) => it.getClientRects().length > 0 && it.ariaDisabled !== "true");
const fire = (target, name, more) =>
  target.dispatchEvent(Object.assign(new Event(name, { bubbles: true, cancelable: true }), more));
const selectors = { cell: "#board", node: "#tree .node, #graph", comment: "#comment" };
const controls = "button, select, input:not([type=file], [type=number]), dialog textarea";
let control = choose(usable((!dialog && selectors[kind]) || controls), one);
if (dialog && other < 0.3) control = usable("footer button").at(-1);
let did = control?.id || control?.className.baseVal || control?.className;
if (did === "remedy" && before.message.startsWith("Deleted")) did = "undelete";
if (!dialog && kind === "key" && usable("#record").length > 0) {
  fire(document.body, "keydown", { key: (did = text), ctrlKey: text === "z" });
} else if (!dialog && kind === "paste") {
  fire(document.body, (did = "paste"), { clipboardData: { files: [], getData: () => text } });
} else if (control instanceof SVGElement) {
  const { x, y, width, height } = control.getBoundingClientRect();
  const at = { clientX: x + (0.25 + one / 2) * width, clientY: y + (0.25 + other / 2) * height };
  for (const name of ["mousedown", "click"]) fire(control, name, at);
} else if (control?.matches("select")) {
  control.value = choose(control.options, other).value;
  fire(control, "change");
} else if (control?.matches("textarea, input:not([type=checkbox])")) {
  control.value = text;
  for (const name of ["input", "blur"]) fire(control, name);
} else {
  // A game that is deleted is brought back at once.
  for (let count = did === "forget" ? 2 : 1; count > 0; count--) control?.click();
}"""


class Tree:
    """The lines of one game that have been seen, each with its comment."""

    def __init__(self):
        self.comments, self.deleted = {(): None}, []

    def delete(self, line):
        gone = {it: text for it, text in self.comments.items() if it[: len(line)] == line}
        self.comments = {it: text for it, text in self.comments.items() if it not in gone}
        self.deleted.append(gone)

    def undelete(self):
        for line, text in (self.deleted.pop() if self.deleted else {}).items():
            self.comments[line] = self.comments.get(line) or text

    def check(self, seen):
        line = tuple(seen["line"])
        for length in range(len(line) + 1):
            self.comments.setdefault(line[:length], None)
        assert not Counter(it[-1] for it in self.comments if it) - Counter(seen["nodes"])
        assert self.comments[line[: seen["shown"]]] in (None, seen["comment"])
        self.comments[line[: seen["shown"]]] = seen["comment"] or None

    def check_file(self, path):
        commands = f'set coords names\nload "{path}"\ntree\n'
        reply = subprocess.check_output(["inarow"], input=commands, text=True)
        line, saved = [], {(): False}
        for depth, comment, action in re.findall(r"node (\d+) (comment )?(\w+ .*)", reply):
            line[int(depth) - 1 :] = [action]
            saved[cells(line)] = saved.get(cells(line)) or bool(comment)
        for line, text in self.comments.items():
            assert cells(line) in saved
            assert not text or (
                f"C[{text}]" in path.read_text() and (saved[cells(line)] or not line)
            )


def cells(line):
    """Reduces a line's actions to the words that the page and the protocol share."""
    return tuple(" ".join(re.findall(r"\b[a-z]\d+|pass|black|white", action)) for action in line)


@pytest.mark.forms("chromium-gui", "firefox-static")
def test_no_move_or_comment_is_ever_lost(page, request, tmp_path):
    rng = random.Random(f"{SEED} {request.node.name}")
    trees, done = {}, Counter()
    page.open("#game=9+9+5")
    for step in range(STEPS):
        kinds = {"control": 24, "cell": 14, "node": 4, "comment": 5, "key": 6, "paste": 1}
        [kind] = rng.choices(list(kinds), list(kinds.values()))
        text = {"key": rng.choice(KEYS), "paste": rng.choice(TEXTS)}.get(kind, f"note {step}")
        script = f"{LOOK}{SETTLE}{STEP}{SETTLE}return [before, did ?? '', look()];"
        before, did, after = page.run(script, kind, text, rng.random(), rng.random())
        print(step, did, text, after["message"])
        done[did] += 1

        tree = trees.setdefault(before["game"], Tree())
        tree.check(before)
        line = tuple(before["line"][: before["shown"]])
        if did in ["delete", "Delete"] and line:
            tree.delete(line)
        elif did in ["undelete", "z"]:
            tree.undelete()
        elif did == "comment":
            tree.comments[line] = text
        trees.setdefault(after["game"], Tree()).check(after)
        if step % 100 == 99:
            page.open()

    page.press(Keys.ESCAPE, Keys.ESCAPE)
    page.click("#open")
    unchecked = {game for game, tree in trees.items() if tree.comments != {(): None}}
    for _ in range(page.count("#recent .item")):
        page.click("#recent .item", -1)
        game = page.run(f"{LOOK}return look().game")
        (tmp_path / "game.sgf").write_bytes(page.save())
        trees.get(game, Tree()).check_file(tmp_path / "game.sgf")
        unchecked.discard(game)
        page.click("#open")
    assert not unchecked and len(done) > 20 and done["comment"] and done["board"]
