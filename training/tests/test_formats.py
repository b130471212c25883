"""Each version of a training folder opens and goes on."""

import json
import shutil

import numpy as np
import pytest
from conftest import FORMATS, TINY, contents, run, state

from inarow_training.folder import read_samples
from inarow_training.teacher import Teacher
from inarow_training.trainer import Trainer


@pytest.mark.parametrize("version", [1, 2])
def test_a_folder_of_inarow_learn_keeps_its_history_and_its_files(tmp_path, version):
    shutil.copytree(FORMATS / "learn-1", tmp_path, dirs_exist_ok=True)
    shutil.copy(FORMATS / f"learn-{version}/learn.json", tmp_path)
    old, files = state(tmp_path), contents(tmp_path)
    run("learn", tmp_path, "--games", 2, "--nodes", 10, "--gate-games", 0, "--generations", 1)
    new = state(tmp_path)
    assert new["generations"][:1] == old["generations"] and len(new["generations"]) == 2
    assert new["settings"]["rotation"] == old["settings"]["rotation"]
    changed = [it.name for it, kept in files.items() if (tmp_path / it).read_bytes() != kept]
    assert changed == ["learn.json"]
    assert len(read_samples(tmp_path / "games/0001-1of1.games")) >= 2015


def test_a_teachers_folder_of_version_3_means_the_same_and_goes_on(tmp_path):
    shutil.copytree(FORMATS / "learn-3", tmp_path, dirs_exist_ok=True)
    trainer = Trainer(Teacher.decode((tmp_path / "networks/0001.npz").read_bytes()))
    losses = trainer.measure(read_samples(tmp_path / "games/0001-000000.npz"))
    assert losses == pytest.approx((0.0593, 3.1541), abs=1e-3)
    run("teach", tmp_path, "--gate-games", 0, "--generations", 1)
    assert len(state(tmp_path)["generations"]) == 2


def test_a_newer_or_damaged_file_is_named_and_left_alone(tmp_path, refusal):
    run("learn", tmp_path, *TINY, "--generations", 0)
    (tmp_path / "games").mkdir()
    samples, settings = tmp_path / "games/0001-000000.npz", tmp_path / "learn.json"
    np.savez(samples, format="inarow-samples", version=2)
    assert "000000.npz: format version 2 needs a newer" in refusal("learn", tmp_path)
    samples.write_bytes(samples.read_bytes()[:-9])
    assert "000000.npz: this is damaged" in refusal("learn", tmp_path)
    settings.write_text(newer := json.dumps(state(tmp_path) | {"version": 4}))
    assert "learn.json: format version 4 needs a newer" in refusal("learn", tmp_path)
    assert settings.read_text() == newer
