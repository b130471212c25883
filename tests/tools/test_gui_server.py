"""The guards of `inarow gui`."""

import http.client
import re
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import websocket

PAGE = Path(__file__).parents[2] / "bindings" / "page"


def status(address, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def connect(address, **options):
    return websocket.create_connection(f"ws{address[4:]}engine", timeout=60, **options)


def ask(engine, command):
    engine.send(command)
    return engine.recv()


def test_each_start_has_its_own_token_and_listens_on_loopback_alone(gui):
    with subprocess.Popen(["inarow", "gui", "--no-open"], stdout=subprocess.PIPE) as other:
        address = other.stdout.readline().decode().strip()
        other.kill()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", address)
    assert urlsplit(address).path != urlsplit(gui[0]).path
    with socket.socket() as free:
        # This would fail if the server had the port on every address.
        free.bind(("127.0.0.2", urlsplit(gui[0]).port))


def test_only_the_pages_files_are_served_and_only_to_the_page(gui):
    address, path = gui[0], urlsplit(gui[0]).path
    files = [file for file in PAGE.rglob("*.*") if not file.name.endswith(".d.ts")]
    assert {status(address, f"{path}{file.relative_to(PAGE)}") for file in files} == {200}
    assert {status(address, path + name) for name in ["../Cargo.toml", "%2e%2e%2fCargo.toml"]} == {
        404
    }
    assert {status(address, other) for other in ["/", "/index.html", f"{path[:-2]}/"]} == {403}
    assert status(address, path, Host="example.test") == 403
    assert status(address, path, Origin="http://example.test") == 403
    for options in [
        {"origin": "http://example.test"},
        {"origin": "null"},
        {"host": "example.test"},
    ]:
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            connect(address, **options)


def test_no_command_reaches_a_path(gui):
    address, folder = gui
    (folder / "mine.txt").write_text("h8")
    engine = connect(address)
    assert ask(engine, "START 15").startswith("error unknown-command ")
    assert ask(engine, "newgame tictactoe") == "ok\n"
    for command in ["load mine.txt", "solve proof p", "solve checkpoint c"]:
        assert ask(engine, command).startswith("error file ")
    engine.send_binary(b"a1b2")
    assert ask(engine, "load mine.txt") == "ok\n"
    assert [ask(engine, "save mine.txt"), engine.recv()] == [b"a1b2\n", "ok\n"]
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"mine.txt": "h8"}


def test_a_message_past_the_limit_ends_that_tab_alone(gui):
    engine, other = connect(gui[0]), connect(gui[0])
    assert ask(engine, "x" * 70_000).startswith("error too-long ")
    with pytest.raises((websocket.WebSocketException, OSError)):
        ask(engine, "x" * 300_000)
    with pytest.raises((websocket.WebSocketException, OSError)):
        other.send_binary(bytes(65 << 20))
        other.recv()
    assert ask(connect(gui[0]), "isready") == "readyok\n"
