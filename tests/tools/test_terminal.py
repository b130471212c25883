"""What a person sees on a terminal, through tmux."""

import subprocess
import time

import pytest

PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, folder):
        self.folder = folder

    def tmux(self, *args):
        command = ["tmux", "-S", "socket", "-f", "/dev/null", *args]
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def start(self, command):
        """When the command ends, the screen shows its status if the terminal was restored."""
        script = (
            f"trap : INT; unset NO_COLOR; was=$(stty -g); {command}; status=$?; "
            '[ "$was" = "$(stty -g)" ] && echo "restored, status $status"; sleep 600'
        )
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script)

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", *flags).rstrip()

    def await_end(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.screen().endswith(text):
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.02)

    def answer(self, prompt, *keys):
        self.await_end(prompt)
        self.tmux("send-keys", *keys)


@pytest.fixture
def terminal(tmp_path):
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.tmux("kill-server")


@pytest.mark.parametrize("no_color", ["", "NO_COLOR=1"])
def test_a_game_has_editing_history_marks_and_colour(terminal, no_color):
    terminal.start(f"{no_color} inarow play --game '15 15 2' --black Ann --white Bo")
    terminal.answer("Your choice:", "1", "Enter")
    terminal.answer("Ann (*) to move:", "77", "Left", " ", "Enter")
    terminal.answer("Bo (#) to move:", "0 0", "Enter")
    terminal.await_end("Ann (*) to move:")
    assert "\n 0 (#) .  ." in terminal.screen()
    terminal.answer("", "Up", "Up", "BSpace", "8", "Enter")
    terminal.await_end("Your choice:")
    assert "[*][*]" in terminal.screen() and "Ann wins" in terminal.screen()
    assert ("\x1b[" in terminal.screen("-e")) == (not no_color)
    terminal.answer("", "C-c")
    terminal.await_end("Goodbye.\nrestored, status 0")


def test_lines_typed_ahead_are_not_lost(terminal):
    terminal.start("inarow play --black Ann --white Bo")
    terminal.answer("Your choice:", "1\ra1\ra2\rb1\rb2\rc1\r0\r")
    terminal.await_end("Goodbye.\nrestored, status 0")
    assert "Ann wins" in terminal.screen()


def test_ctrl_c_leaves_cleanly_while_the_computer_thinks(terminal):
    terminal.start("inarow play --game '32 32 9' --level max --black computer --white computer")
    terminal.answer("Your choice:", "1", "Enter")
    terminal.answer(".  .  .", "C-c")
    terminal.await_end("Goodbye.\nrestored, status 0")


def test_the_plain_engine_has_a_hint_and_ends_at_quit(terminal):
    terminal.start("inarow")
    terminal.answer("inarow play", "isready", "Enter")
    terminal.answer("readyok\nok", "quit", "Enter")
    terminal.await_end("quit\nok\nrestored, status 0")


def test_the_plain_engine_prints_nothing_extra_into_a_pipe(terminal):
    terminal.start("inarow > replies")
    terminal.answer("", "isready", "Enter", "quit", "Enter")
    terminal.await_end("restored, status 0")
    assert (terminal.folder / "replies").read_text() == "readyok\nok\nok\n"


def test_a_review_shows_its_progress(terminal):
    (terminal.folder / "game.txt").write_text("h8i9")
    terminal.start("inarow review --depth 200 game.txt")
    terminal.await_end("game.txt")
    assert "0/2" in terminal.screen()
