"""Every kind of JSON reply, against the schema in the manual."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs" / "replies.schema.json").read_text())
RARE = """
newgame gomoku
set winrate on
set seed random
options
help
analyze movetime 20 multipv 2
analyze infinite
isready
id
load tests/records/version-1.sgf
record
newgame 5 5 4
solve nodes 1
""" + "".join(f"solve nodes {nodes} proof unfinished\n" for nodes in range(1000, 30000, 1000))


def run(folder, *arguments, commands=""):
    command = ["inarow", *arguments, "--format=json"]
    done = subprocess.run(
        command, input=commands.encode(), capture_output=True, cwd=folder, check=False
    )
    return [json.loads(line) for line in done.stdout.decode().splitlines()]


def scripts():
    """The commands of each native transcript and example."""
    dialects = ("gomocup", "gtp", "ugi", "yixin")
    files = (ROOT / "tests" / "transcripts").iterdir()
    texts = [file.read_text() for file in files if not file.name.startswith(dialects)]
    manual = (ROOT / "protocol.md").read_text().split("## Other dialects")[0]
    texts += re.findall(r"```transcript\n(.*?)```", manual, re.DOTALL)
    for text in texts:
        commands = re.findall(r"^> (.*)$", text, re.MULTILINE)
        yield "\n".join(command for command in commands if command != "set format text")


def test_every_reply_fits_the_schema_and_every_key_occurs(tmp_path):
    shutil.copytree(ROOT / "tests" / "records", tmp_path / "tests" / "records")
    replies = [reply for text in [*scripts(), RARE] for reply in run(tmp_path, commands=text)]
    (tmp_path / "a.sgf").write_text("(;SZ[3]PB[A\u2028]PW[B];B[aa];W[ab])(;)")
    match = ["match", "inarow", "inarow --level random", "--game=9 9 5", "--games=4", "--nodes=99"]
    for arguments in [
        ["review", "a.sgf", "absent.sgf"],
        ["solve", "3", "3", "3", "--all", "--proof=p"],
        ["verify", "p"],
        ["verify", "a.sgf"],
        [*match, "--sprt=0,10", "--results=results.jsonl"],
        ["match", "--totals", "results.jsonl"],
        ["match", "--totals", ROOT / "tests" / "formats" / "match-2.jsonl"],
        ["convert", "a.sgf", "a.txt"],
        ["book", "add", "a.book", "a.sgf", ROOT / "tests" / "formats" / "book-1.book"],
        ["book", "grow", "a.book", "--game=9 9 5", "--positions=2", "--nodes=99"],
        ["book", "export", "a.book", "a.db"],
        ["book", "info", "a.book"],
    ]:
        reply = run(tmp_path, *arguments)
        assert "ok" in reply[-1], arguments
        replies += reply
    replies += run(tmp_path, "--book=a.book", commands="newgame renju\nmove h8\nbook\nbook games\n")
    validator = jsonschema.Draft202012Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    for reply in replies:
        validator.validate(reply)
    seen = {key for reply in replies if reply.get("ok") for key in reply}
    assert seen == set(SCHEMA["$defs"]["closing"]["properties"])


def test_each_command_gets_one_closing_object_and_text_stays_text(tmp_path):
    text = 'a "quote", a \\, a #, \x1b, \x85, \u2028 and 天元'
    quoted = text.replace('"', '""')
    commands = f'newgame 3 3 3\ncomment "{quoted}"\ncomment\nmove 9 9\nanalyze\n'
    closing = [reply for reply in run(tmp_path, commands=commands) if "ok" in reply]
    assert [reply["ok"] for reply in closing] == [True, True, True, False, True]
    assert closing[2]["comment"] == text
