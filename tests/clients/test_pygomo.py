"""The Gomocup dialect, driven by pygomo."""

from pygomo import EngineClient
from renju import BoardStatus, RenjuBoard, Rule


def prepare(engine):
    assert engine.start(board_size=15)
    engine.set_rule(4)
    engine.configure(timeout_turn=100)


def test_a_full_game_of_renju_has_only_legal_moves(program):
    referee = RenjuBoard(board_size=15, rule=Rule.RENJU)
    with EngineClient(program) as black, EngineClient(program) as white:
        prepare(black)
        prepare(white)
        white.configure(level=4)
        assert "inarow" in str(black.about())
        move, count = black.begin().move, 1
        while (status := referee.play_move(move.col, move.row)[0]) == BoardStatus.ONGOING:
            move = (white if count % 2 else black).turn(move).move
            count += 1
    # A foul would give the game to the side that did not move last.
    assert status in (
        BoardStatus.DRAW,
        BoardStatus.BLACK_WIN if count % 2 else BoardStatus.WHITE_WIN,
    )


def test_pygomo_reads_the_lines_of_an_analysis(program):
    with EngineClient(program) as engine:
        prepare(engine)
        engine.configure(timeout_turn=60_000, max_depth=3)
        engine.begin()
        result = engine.nbest(3)
    last = result.all_info[-3:]
    assert [(info.depth, info.multipv) for info in last] == [(3, 1), (3, 2), (3, 3)]
    assert last[0].pv[0] == result.move
