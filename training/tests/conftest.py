"""Training at a size that takes seconds, even with an engine that is built without optimisation."""

import json
import shlex
from pathlib import Path

import pytest

from inarow_training import machine
from inarow_training.__main__ import main

FORMATS = Path(__file__).parents[2] / "tests" / "formats"
TINY = shlex.split(
    "--game '9 9 5' --games 3 --nodes 10 --reuse 1 --learning-rate 30"
    " --gate-games 2 --gate-nodes 10 --concurrency 1"
)
TINY_TEACHER = [*TINY, *shlex.split("--width 4 --blocks 4 --simulations 2 --engine-generations 1")]


def run(*arguments):
    assert main([str(it) for it in arguments]) == 0


def state(folder):
    return json.loads((folder / "learn.json").read_text())


def contents(folder, pattern="**/*"):
    return {it.relative_to(folder): it.read_bytes() for it in folder.glob(pattern) if it.is_file()}


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    machine.start(1)


@pytest.fixture
def refusal(capsys):
    """Runs a command that must be refused, and gives the message."""

    def refuse(*arguments):
        try:
            status = main([str(it) for it in arguments])
        except SystemExit as end:
            status = end.code
        assert status == 2
        return capsys.readouterr().err

    return refuse
