"""Playing by a certificate."""

import inarow
import pytest
from inarow import Engine


def test_the_engine_follows_a_certificate_and_keeps_it_after_a_refusal(tmp_path):
    proof, engine = tmp_path / "win.proof", Engine(hash=4)
    engine.newgame("6 5 4")
    engine.solve(proof=proof)
    engine.set(strategy=proof)
    (tmp_path / "bad.proof").write_text("trust me")
    with pytest.raises(inarow.FileError, match="not a certificate"):
        engine.set(strategy=tmp_path / "bad.proof")
    assert engine.options()["strategy"] == str(proof)

    lines = []
    engine.go(nodes=1, progress=lines.append)
    assert [(line.depth, line.nodes) for line in lines] == [(0, 0)]
    engine.set(strategy=None)
    assert engine.options()["strategy"] == "off"
