"""The client in docs/scripting.md, against the `inarow` on the PATH."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "scripting.md"


@pytest.fixture
def client(tmp_path):
    path = tmp_path / "client.py"
    path.write_text(PAGE.read_text().split("```python\n")[1].split("```")[0])
    return path


def test_it_plays_a_game_that_the_engine_does_not_lose(client):
    lines = subprocess.check_output([sys.executable, client], text=True, timeout=120).splitlines()
    assert len(lines) >= 4 and lines[-1] in ("white wins", "draw")


def test_an_error_raises_with_its_code_and_the_engine_lives(client):
    module = runpy.run_path(str(client))
    engine = module["Engine"]()
    with pytest.raises(module["EngineError"]) as raised:
        engine.ask("go")
    assert raised.value.args[0] == "no-game"
    assert engine.ask("isready") == {"readyok": ""}
    engine.close()


@pytest.mark.parametrize("linter", [["ruff", "check"], ["mypy", "--strict"]])
def test_it_passes_the_linters(client, linter):
    subprocess.run([sys.executable, "-m", *linter, client], cwd=client.parent, check=True)
