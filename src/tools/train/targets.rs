//! Training targets from self-play games, for both the tables and the network.

use crate::eval::VALUE_SCALE;
use crate::game::{Cell, Color, Outcome};
use crate::search::Score;
use crate::threat::Board;
use crate::tools::selfplay::{MoveRecord, PlayedGame};

/// The λ of TD(λ): the weight of the next position's target against this position's own score.
const TD_LAMBDA: f32 = 0.7;
/// A win or loss in fewer plies gives no value target: the search finds those without the
/// evaluation's help.
const TACTICAL_PLIES: u32 = 9;

pub struct Target {
    /// The expected score of the side to move.
    pub win_probability: Option<f32>,
    pub best: Option<Cell>,
}

/// Replays `game` on `board`, which is empty, and calls `learn` with each position that has a
/// target.
pub fn replay(game: &PlayedGame, board: &mut Board, mut learn: impl FnMut(&Board, Target)) {
    game.opening.iter().for_each(|&cell| board.make(cell));
    for (record, target) in game.records.iter().zip(value_targets(game)) {
        let win_probability = (!is_tactical(record.score)).then_some(target);
        let best = (!matches!(record.score, Score::Loss(_))).then_some(record.best);
        // The search never asks the evaluation about a win or a four.
        if (win_probability.is_some() || best.is_some())
            && board.quick_win().is_none()
            && !board.faces_four()
        {
            learn(board, Target { win_probability, best });
        }
        board.make(record.played);
    }
}

/// The moves that a policy chooses among: the forced replies, or else those near a stone.
pub fn candidates(board: &Board) -> Vec<Cell> {
    let cells = board.forced_replies().map_or_else(|| board.nearby_cells::<3, 4>(), |it| it.1);
    cells.iter().filter(|&cell| board.position().is_empty(cell) && board.allows(cell)).collect()
}

/// Whether the result is so near that the position has no value target.
fn is_tactical(score: Score) -> bool {
    matches!(score, Score::Win(plies) | Score::Loss(plies) if plies < TACTICAL_PLIES)
}

/// A score on the scale of the value targets, from 0 to 1.
fn expected_score(score: Score) -> f32 {
    match score {
        Score::Win(_) => 1.0,
        Score::Loss(_) => 0.0,
        Score::Cp(centipawns) => sigmoid(centipawns as f32 / VALUE_SCALE as f32),
    }
}

/// The TD(λ) return of each position for its mover. An exploratory move cuts the trace.
fn value_targets(game: &PlayedGame) -> Vec<f32> {
    let last_mover = Color::BOTH[(game.opening.len() + game.records.len() + 1) % 2];
    let result = match game.outcome {
        Outcome::Win(winner) => f32::from(winner == last_mover),
        Outcome::Draw => 0.5,
    };
    let blend = |later: &mut f32, record: &MoveRecord| {
        let own = expected_score(record.score);
        let is_traced = matches!(record.score, Score::Cp(_)) && record.played == record.best;
        let target = if is_traced { own + TD_LAMBDA * (*later - own) } else { own };
        *later = 1.0 - target;
        Some(target)
    };
    let mut value_targets: Vec<f32> = game.records.iter().rev().scan(result, blend).collect();
    value_targets.reverse();
    value_targets
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
