"""Third-party clients and referees against the program that INAROW names."""

import os
import subprocess

import pytest


class Gtp:
    """The engine over GTP, whose GoGui commands can query the rules."""

    def __init__(self, process):
        self.process = process

    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        lines = []
        while line := self.process.stdout.readline().rstrip("\n"):
            lines.append(line)
        reply = "\n".join(lines)
        assert reply.startswith("="), f"{command}: {reply}"
        return reply[1:].strip()


@pytest.fixture
def program():
    return os.path.abspath(os.environ["INAROW"])


@pytest.fixture
def gtp(program):
    """Starts an engine with the game given."""
    processes = []

    def start(game):
        pipe = subprocess.PIPE
        process = subprocess.Popen([program, "--game", game], stdin=pipe, stdout=pipe, text=True)
        processes.append(process)
        return Gtp(process)

    yield start
    for process in processes:
        process.communicate(timeout=60)
        assert process.returncode == 0
