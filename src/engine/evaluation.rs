//! The evaluation of a position without a search.

use std::f64::consts::LN_2;

use super::analysis::candidates;
use super::error::Error;
use crate::eval::{Evaluator, Model, POLICY_DOUBLING};
use crate::game::{Cell, Game};
use crate::search::{Limits, MAX_EVAL};
use crate::threat::{Board, ThreatLevel};

/// The result of [`Engine::evaluate`](crate::Engine::evaluate).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Evaluation {
    /// The score of the side to move, as in [`Score::Cp`](crate::Score::Cp); ±3000 if the threats
    /// on the board decide the game.
    pub centipawns: i32,
    /// Each legal move in row-major order, with the probability that it is the best. Empty if black
    /// must pass.
    pub policy: Vec<(Cell, f64)>,
}

pub fn evaluate(game: &Game, model: &Model) -> Result<Evaluation, Error> {
    let moves = if game.must_pass() { Vec::new() } else { candidates(game, &Limits::default())? };
    let mut board = Board::new(&model.shape_tables, game.position());
    let mut evaluator = Evaluator::new(&model.weights, &board);

    let likely = likely_moves(&board, &moves);
    let logits = evaluator.policies(&board, game.recent_moves(), &likely);
    let best = logits.iter().copied().max().unwrap_or(0);
    let odds = |logit: &i32| libm::exp(f64::from(logit - best) * LN_2 / f64::from(POLICY_DOUBLING));
    let total: f64 = logits.iter().map(odds).sum();
    let probability =
        |cell| likely.binary_search(&cell).map_or(0.0, |index| odds(&logits[index]) / total);
    let policy = moves.iter().map(|&cell| (cell, probability(cell))).collect();
    Ok(Evaluation { centipawns: quiet_value(&mut board, &mut evaluator), policy })
}

/// The moves that the policy was trained to choose among. These are the first non-empty set of:
/// wins, forced replies, moves near the stones, moves near the centre.
fn likely_moves(board: &Board, moves: &[Cell]) -> Vec<Cell> {
    let (win, forced, near) =
        (board.quick_win(), board.forced_replies(), board.nearby_cells::<2, 3>());
    let filters: [&dyn Fn(Cell) -> bool; 6] = [
        &|cell| board.threat(cell, board.turn()) == ThreatLevel::Five,
        &|cell| win.is_some_and(|win| win.cell == cell),
        &|cell| forced.as_ref().is_some_and(|(_, replies)| replies.contains(cell)),
        &|cell| near.contains(cell),
        &|cell| cell.distance(board.position().rules().centre()) <= 1,
        &|_| true,
    ];
    let mut choices = filters
        .into_iter()
        .map(|keeps| Vec::from_iter(moves.iter().copied().filter(|&cell| keeps(cell))));
    choices.find(|cells| !cells.is_empty()).unwrap_or_default()
}

/// The evaluation is not trained on positions with a four, so forced blocks are played out first.
fn quiet_value(board: &mut Board, evaluator: &mut Evaluator) -> i32 {
    if board.quick_win().is_some() {
        MAX_EVAL
    } else if board.empty_count() == 0 {
        0
    } else if board.must_pass() {
        board.pass();
        -quiet_value(board, evaluator)
    } else if board
        .forced_replies()
        .is_some_and(|(_, replies)| !replies.iter().any(|cell| board.allows(cell)))
    {
        -MAX_EVAL
    } else if let Some(&block) =
        board.faces_four().then(|| board.blocks()).as_ref().and_then(|blocks| blocks.first())
    {
        board.make(block);
        -quiet_value(board, evaluator)
    } else {
        evaluator.value(board).clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }
}
