"""`learn` and `teach`, as users run them."""

import subprocess
import sys

import filelock
import pytest
from conftest import FORMATS, TINY, TINY_TEACHER, contents, run, state
from inarow import Engine
from inarow._native import training as engine

from inarow_training.learn import Learning

MODULE = ["-m", "inarow_training"]


@pytest.fixture(scope="module")
def two_generations(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    run("learn", folder, *TINY, "--generations", 2)
    return folder


def test_the_engine_plays_with_what_is_learned(two_generations):
    generations = state(two_generations)["generations"]
    assert [sum(it["pairs"]) for it in generations] == [1, 1]
    networks = contents(two_generations, "networks/*")
    assert len(set(networks.values())) == 3
    assert (two_generations / "best.net").read_bytes() in networks.values()

    def scores(**options):
        player = Engine(**options)
        player.newgame(9, 9, 5)
        return [(player.analyze(nodes=30).lines[0].score, player.go(nodes=1)) for _ in range(6)]

    assert scores(weights=two_generations / "networks/0002.net") != scores()


def test_a_killed_run_goes_on_to_the_same_networks(tmp_path, two_generations):
    command = [sys.executable, *MODULE, "learn", tmp_path, *TINY, "--generations", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("generation 2 plays") for line in process.stdout)
        process.kill()
    run("learn", tmp_path, "--concurrency", 1, "--generations", 1)
    assert contents(tmp_path, "networks/000[0-2].net") == contents(two_generations, "networks/*")


def test_shards_add_up_to_one_run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Learning, "chunk_games", 1)
    whole, shared = tmp_path / "whole", tmp_path / "shared"
    run("learn", whole, *TINY, "--generations", 1)
    run("learn", shared, *TINY, "--generations", 0)
    for shard in "1/3", "3/3":
        run("learn", shared, "--shard", shard, "--concurrency", 1)
    capsys.readouterr()
    run("learn", shared, "--generations", 1, "--concurrency", 1)
    assert "plays 1 games" in capsys.readouterr().out
    assert contents(shared, "networks/*") == contents(whole, "networks/*")


def test_a_teacher_plays_itself_under_torchrun_and_is_distilled(tmp_path):
    taught, distilled = tmp_path / "taught", tmp_path / "distilled"
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    command = [*MODULE, "teach", taught, *TINY_TEACHER, "--generations", "2"]
    subprocess.run([*torchrun, "--local-addr=127.0.0.1", *command], check=True)
    assert [sum(it["pairs"]) for it in state(taught)["generations"]] == [1, 1]
    assert len(set(contents(taught, "networks/*").values())) == 3

    run("learn", distilled, *TINY, "--teacher", taught / "best.npz", "--generations", 1)
    (generation,) = state(distilled)["generations"]
    assert generation["value_loss"] > 0 and generation["policy_loss"] > 0
    assert (distilled / "networks/0001.net").read_bytes() != engine.built_in_network()


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--game", "19 19 6"], "a network is for k = 5"),
        (["--games", "many"], "expected a whole number"),
        (["--shard", "1/2"], "a shard takes its folder's settings"),
        (["--start", FORMATS / "weights-1.bin"], "weights-1.bin: "),
        (["--teacher", FORMATS / "network-1.bin"], "not a teacher file"),
    ],
)
def test_bad_flags_are_refused_and_not_remembered(tmp_path, refusal, flags, cause):
    assert cause in refusal("learn", tmp_path, *flags)
    assert not (tmp_path / "learn.json").exists()


def test_a_folder_is_for_one_command_and_one_run_at_a_time(two_generations, refusal):
    assert "this folder is for `learn`" in refusal("teach", two_generations)
    with filelock.FileLock(two_generations / "learn.lock"):
        assert "another run" in refusal("learn", two_generations)


@pytest.mark.parametrize("name", ["best.net", "networks/0001.net", "trainer.pt"])
def test_a_users_file_is_never_replaced(tmp_path, refusal, name):
    run("learn", tmp_path, *TINY, "--generations", 0)
    (tmp_path / name).write_bytes(own := (FORMATS / "network-2.bin").read_bytes())
    assert name in refusal("learn", tmp_path, "--generations", 1)
    assert (tmp_path / name).read_bytes() == own
