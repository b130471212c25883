//! What the positions of a self-play game teach.

use crate::eval::VALUE_SCALE;
use crate::game::{Cell, CellSet, Color, Outcome};
use crate::search::Score;
use crate::threat::Board;
use crate::tools::selfplay::{Decision, PlayedGame};

/// How much of a position's target is that of the next one, rather than its own score.
const LOOK_AHEAD: f32 = 0.7;
/// Results nearer than this are the search's business, not the evaluation's.
const TACTICAL_PLIES: u32 = 9;

pub struct Lesson {
    /// The chance that the side to move wins.
    pub chance: Option<f32>,
    pub best: Option<Cell>,
}

/// Plays `game` on `board`, which is empty, and shows `learn` each position that has a lesson.
pub fn replay(game: &PlayedGame, board: &mut Board, mut learn: impl FnMut(&Board, Lesson)) {
    game.opening.iter().for_each(|&cell| board.make(cell));
    for (decision, target) in game.decisions.iter().zip(targets(game)) {
        let is_tactical = matches!(decision.score, Score::Win(plies) | Score::Loss(plies) if plies < TACTICAL_PLIES);
        let chance = (!is_tactical).then_some(target);
        let best = (!matches!(decision.score, Score::Loss(_))).then_some(decision.best);
        // The search never asks the evaluation about a win or a four.
        if (chance.is_some() || best.is_some())
            && board.quick_win().is_none()
            && !board.faces_four()
        {
            learn(board, Lesson { chance, best });
        }
        board.make(decision.played);
    }
}

/// `best`, and then the other legal moves among the forced replies, or else among `near`. None if
/// `best` is not one of those.
pub fn choices(board: &Board, near: CellSet, best: Cell) -> Option<Vec<Cell>> {
    let cells = board.forced_replies().map_or(near, |(_, replies)| replies);
    let others = cells.iter().filter(|&cell| cell != best && board.allows(cell));
    cells.contains(best).then(|| [best].into_iter().chain(others).collect())
}

/// The cross-entropy of a chance given as a logit, and its slope.
pub fn value_loss(logit: f32, chance: f32) -> (f32, f32) {
    // This form cannot overflow.
    (logit.max(0.0) - logit * chance + (-logit.abs()).exp().ln_1p(), sigmoid(logit) - chance)
}

/// The cross-entropy of the first move's being the best. Each of the `logits` gives way to its slope.
pub fn policy_loss(logits: &mut [f32]) -> f32 {
    let best = logits[0];
    logits.iter_mut().for_each(|logit| *logit = (*logit - best).clamp(-30.0, 30.0).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
    logits[0] -= 1.0;
    total.ln()
}

/// For each decision, the mover's chance: its score, blended with the scores that followed and the
/// result, as far as the next move that the search did not choose.
fn targets(game: &PlayedGame) -> Vec<f32> {
    let last_mover = Color::BOTH[(game.opening.len() + game.decisions.len() + 1) % 2];
    let result = match game.outcome {
        Outcome::Win(winner) => f32::from(winner == last_mover),
        Outcome::Draw => 0.5,
    };
    let blend = |later: &mut f32, decision: &Decision| {
        let target = match decision.score {
            Score::Win(_) => 1.0,
            Score::Loss(_) => 0.0,
            Score::Cp(estimate) => {
                let own = sigmoid(estimate as f32 / VALUE_SCALE as f32);
                if decision.played == decision.best {
                    own + LOOK_AHEAD * (*later - own)
                } else {
                    own
                }
            }
        };
        *later = 1.0 - target;
        Some(target)
    };
    let mut targets: Vec<f32> = game.decisions.iter().rev().scan(result, blend).collect();
    targets.reverse();
    targets
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
