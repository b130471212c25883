"""Random games, compared move by move with independent referees."""

import copy
import random

import pyspiel
import pytest
from renju import BoardStatus, RenjuBoard, Rule

LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
ONGOING = "The game is not over."


def vertex(row, col, rows):
    return f"{LETTERS[col]}{rows - row}"


@pytest.mark.parametrize(
    ("rows", "cols", "k"), [(3, 3, 3), (4, 4, 4), (6, 7, 4), (9, 4, 5), (1, 9, 2), (15, 15, 5)]
)
def test_freestyle_agrees_with_open_spiel(gtp, rows, cols, k):
    engine, dice = gtp(f"{rows} {cols} {k}"), random.Random(1)
    game = pyspiel.load_game(f"mnk(m={cols},n={rows},k={k})")
    for _ in range(40):
        engine.ask("clear_board")
        state = game.new_initial_state()
        while not state.is_terminal():
            names = {vertex(*divmod(it, cols), rows): it for it in state.legal_actions()}
            assert engine.ask("gogui-rules_legal_moves").split() == list(names)
            color = ["black", "white"][state.current_player()]
            assert engine.ask("gogui-rules_side_to_move") == color
            name = dice.choice(list(names))
            engine.ask(f"play {color} {name}")
            state.apply_action(names[name])
        result = {1: "Black wins.", -1: "White wins.", 0: "Draw."}[state.returns()[0]]
        assert engine.ask("gogui-rules_final_result") == result
        assert engine.ask("gogui-rules_legal_moves") == ""


def is_foul(board, row, col):
    """The referee accepts a forbidden move of black's, and gives white the game."""
    status, _ = copy.deepcopy(board).play_move(col, row)
    return status == BoardStatus.WHITE_WIN


def test_renju_agrees_with_the_renju_package(gtp):
    engine, dice = gtp("renju"), random.Random(2)
    results = {
        BoardStatus.ONGOING: ONGOING,
        BoardStatus.BLACK_WIN: "Black wins.",
        BoardStatus.WHITE_WIN: "White wins.",
    }
    fouls = 0
    for _ in range(20):
        engine.ask("clear_board")
        board = RenjuBoard(board_size=15, rule=Rule.RENJU)
        empty = {vertex(row, col, 15): (row, col) for row in range(15) for col in range(15)}
        # Black keeps to the middle, where its stones soon make fouls.
        middle = [name for name, cell in empty.items() if all(4 <= it <= 10 for it in cell)]
        status, color = BoardStatus.ONGOING, "b"
        while status == BoardStatus.ONGOING:
            legal = engine.ask("gogui-rules_legal_moves").split()
            forbidden = set(empty) - set(legal)
            # The referee is slow, so it is asked only about the middle and the engine's fouls.
            doubtful = forbidden | set(middle) & set(empty) if color == "b" else set()
            assert forbidden == {it for it in doubtful if is_foul(board, *empty[it])}
            fouls += len(forbidden)
            preferred = [name for name in legal if color == "b" and name in middle]
            name = dice.choice(preferred or legal)
            engine.ask(f"play {color} {name}")
            row, col = empty.pop(name)
            status, _ = board.play_move(col, row)
            assert engine.ask("gogui-rules_final_result") == results[status]
            color = "w" if color == "b" else "b"
    assert fouls > 50
