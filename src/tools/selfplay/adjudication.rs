//! Ending a game early, once the searches agree on its result.

use crate::game::{Color, Outcome};
use crate::search::Score;

/// A game is won once the win is this near.
const WIN_PLIES: u32 = 5;
/// A game is drawn after this many scores in a row within this margin of level.
const DRAW_PLIES: usize = 30;
const DRAW_MARGIN: i32 = 30;

#[derive(Default)]
pub struct Adjudicator {
    level_plies: usize,
}

impl Adjudicator {
    /// The result, if there is one once `mover` has moved with this score.
    pub fn after(&mut self, mover: Color, score: Score) -> Option<Outcome> {
        let is_level = matches!(score, Score::Cp(cp) if cp.abs() <= DRAW_MARGIN);
        self.level_plies = if is_level { self.level_plies + 1 } else { 0 };
        match score {
            Score::Win(..=WIN_PLIES) => Some(Outcome::Win(mover)),
            _ => (self.level_plies >= DRAW_PLIES).then_some(Outcome::Draw),
        }
    }
}
