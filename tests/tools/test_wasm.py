"""The npm package's program, compared with the native one."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROGRAM = ["node", str(ROOT / "bindings" / "web" / "dist" / "cli.js")]
NAMES_A_FILE = re.compile(r"^> (load|save|set book|solve .*(proof|checkpoint)) ", re.MULTILINE)


def test_transcripts_without_files_hold(tmp_path):
    texts = [file.read_text() for file in (ROOT / "tests" / "transcripts").iterdir()]
    texts += re.findall(r"```transcript\n(.*?)```", (ROOT / "protocol.md").read_text(), re.DOTALL)
    usable = [text for text in texts if not NAMES_A_FILE.search(text)]
    assert len(usable) > 0.8 * len(texts)
    for number, text in enumerate(usable):
        (tmp_path / f"{number}.transcript").write_text(text)
    engine = " ".join(f'"{word}"' for word in PROGRAM)
    subprocess.run(["inarow", "check", "--timeout=120", "--engine", engine, tmp_path], check=True)


def test_searches_give_the_native_bytes():
    script = "set info on\n"
    for game in ["gomoku", "renju opening soosyrv-8", "caro", "32 32 9", "5 5 4"]:
        script += (
            f"newgame {game}\n"
            + "go nodes 3000\n" * 9
            + "eval\nthreats\nreview nodes 500\nsolve nodes 20000\n"
        )
    script += "newgame 5 5 4\nsolve\n"
    native, web = (
        subprocess.run(it, input=script.encode(), capture_output=True, check=True)
        for it in [["inarow"], PROGRAM]
    )
    assert native.stdout.count(b"bestmove") > 30 and web.stdout == native.stdout


def test_bench_searches_the_same_nodes():
    runs = [
        subprocess.Popen([*it, "bench"], stdout=subprocess.PIPE) for it in [["inarow"], PROGRAM]
    ]
    native, web = (run.communicate()[0].rpartition(b" nps ")[0] for run in runs)
    assert web == native != b""
