"""Drives the board in a browser, as a user would."""

import contextlib
import os

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

SETTLE = """await new Promise((resolve) => {
  const isSettled = () => document.body.ariaBusy === "false" && resolve();
  new MutationObserver(isSettled).observe(document.body, { attributes: true });
  isSettled();
});"""
WATCH = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`));"""
WIPE = """IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {};
localStorage.clear();
sessionStorage.clear();
for (const name of ["games", "files"]) indexedDB.deleteDatabase(`inarow-${name}`);"""
POINT = """const board = document.getElementById("board");
const { x, y } = new DOMPoint(arguments[1], arguments[0]).matrixTransform(board.getScreenCTM());
return [Math.round(x), Math.round(y)];"""


class Page:
    def __init__(self, browser, address, downloads):
        self.browser, self.address, self.downloads = browser, address, downloads

    def run(self, script, *arguments):
        return self.browser.execute_script(f"return (async () => {{ {script} }})()", *arguments)

    def open(self, fragment=""):
        """Loads the page, or loads it again."""
        if self.browser.current_url.startswith(self.address):
            self.check_for_faults()
            self.browser.get("about:blank")
        self.browser.get(self.address + fragment)
        self.run(WATCH + SETTLE)

    @contextlib.contextmanager
    def another_tab(self):
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        try:
            yield
        finally:
            self.browser.close()
            self.browser.switch_to.window(first)

    def start(self, moves="", game="gomoku", tab="analysis"):
        """Opens a position by its link, in a tab."""
        self.open(f"#game={game}&moves={moves.replace(' ', ';')}")
        self.click(f"#tab-{tab}")

    def new_game(self, preset="Gomoku", seat="both", opening="", level="1"):
        self.click("#new")
        next(it for it in self.all("#presets button") if it.text == preset).click()
        for name, value in [("opening", opening), ("seat", seat), ("level", level)]:
            self.choose(f"#{name}", value)
        self.click("#submit")

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def count(self, selector):
        return len(self.texts(selector))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def value(self, selector):
        return self.all(selector)[0].get_property("value")

    def stones(self):
        return self.count("#board .stone:not(.imagined, .hovered)")

    def tree(self):
        """The moves of the drawn tree, each line before its variations."""
        return self.text("#tree .node text")[1:]

    def until(self, condition):
        ignored = [StaleElementReferenceException]
        WebDriverWait(self.browser, 40, 0.02, ignored).until(lambda _: condition())
        self.settle()

    def settle(self):
        self.run(SETTLE)

    def click(self, selector, index=0):
        self.all(selector)[index].click()
        self.settle()

    def choose(self, selector, value):
        Select(self.all(selector)[0]).select_by_value(value)
        self.settle()

    def type(self, selector, *keys):
        self.all(selector)[0].send_keys(*keys)
        self.settle()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.settle()

    def mouse(self):
        """Returns an action chain and its pointer."""
        actions = ActionChains(self.browser, duration=0)
        return actions, actions.w3c_actions.pointer_action

    def point(self, name):
        return self.run(POINT, int(name[1:]) - 1, ord(name[0]) - ord("a"))

    def click_at(self, x, y):
        actions, pointer = self.mouse()
        pointer.move_to_location(x, y).click()
        actions.perform()
        self.settle()

    def click_shape(self, selector, index=0, miss=0):
        """Clicks an SVG element, `miss` pixels below and to the right of its centre."""
        box = self.run(
            "return arguments[0].getBoundingClientRect().toJSON()", self.all(selector)[index]
        )
        self.click_at(box["x"] + box["width"] / 2 + miss, box["y"] + box["height"] / 2 + miss)

    def play(self, names):
        for name in names.split():
            self.click_at(*self.point(name))

    def paste(self, text):
        script = """const event = new Event("paste", { bubbles: true });
            event.clipboardData = { files: [], getData: () => arguments[0] };
            document.body.dispatchEvent(event);"""
        self.run(script + SETTLE, text)

    def open_file(self, path, rule="", encoding=""):
        self.click("#open")
        self.type("#file", str(path))
        if rule or encoding:
            self.choose("#rule", rule)
            self.type("#encoding", encoding)
        self.click("#submit")

    def download(self):
        """Submits the Save dialog, and returns the file's name and bytes."""
        for file in self.downloads.iterdir():
            file.unlink()
        self.click("#submit")
        # An unfinished download has a second file beside it, or a browser-specific suffix.
        self.until(lambda: [len(it.suffix) for it in self.downloads.iterdir()] == [len(".sgf")])
        [file] = self.downloads.iterdir()
        self.until(lambda: file.stat().st_size)
        return file.name, file.read_bytes()

    def save(self, format="sgf"):
        self.click("#save")
        self.choose("#format", format)
        return self.download()[1]

    def photograph(self, name):
        """Keeps a screenshot in the folder that INAROW_SCREENSHOTS names, if any."""
        if folder := os.environ.get("INAROW_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{self.browser.name}-{name}.png")

    def check_for_faults(self):
        """No script has failed, and nothing was loaded from elsewhere."""
        assert self.run("return faults") == []
        loaded = self.run("return performance.getEntriesByType('resource').map(it => it.name)")
        assert all(name.startswith((self.address.rpartition("/")[0], "blob:")) for name in loaded)
        if self.browser.name == "chrome":
            # A stop in WebAssembly shows as a blob that cannot be fetched.
            log = [entry["message"] for entry in self.browser.get_log("browser")]
            assert [message for message in log if not message.startswith("blob:")] == []

    def wipe(self):
        self.run(WIPE)
        self.browser.get("about:blank")
