//! Ending a game early, once the searches agree on its result.

use crate::game::{Game, Outcome};
use crate::search::Score;

/// A game is adjudicated once a win is proven within this many plies.
const WIN_PLIES: u32 = 5;

/// A game is drawn after `plies` scores in a row within `margin` of level.
struct DrawRule {
    plies: usize,
    margin: i32,
}

const ANY_TIME: DrawRule = DrawRule { plies: 30, margin: 30 };
/// Applies once half the cells are taken. Few games are decided after that, and playing out a draw
/// is wasted time, since it gives no value targets.
const CROWDED: DrawRule = DrawRule { plies: 6, margin: 200 };
/// A board needs at least this many stones to count as crowded, because on a small board many games
/// are decided late.
const MIN_CROWD: usize = 100;

#[derive(Default)]
pub struct Adjudicator {
    level_plies: usize,
    crowded_plies: usize,
}

impl Adjudicator {
    /// The result of `game`, if it has one, given the score of its last move.
    pub fn after(&mut self, game: &Game, score: Score) -> Option<Outcome> {
        let is_within = |rule: DrawRule| matches!(score, Score::Cp(cp) if cp.abs() <= rule.margin);
        let is_crowded = game.moves().len() >= MIN_CROWD.max(game.rules().cell_count() / 2);
        self.level_plies = if is_within(ANY_TIME) { self.level_plies + 1 } else { 0 };
        self.crowded_plies =
            if is_crowded && is_within(CROWDED) { self.crowded_plies + 1 } else { 0 };
        let is_drawn = self.level_plies >= ANY_TIME.plies || self.crowded_plies >= CROWDED.plies;
        game.outcome().or(match score {
            Score::Win(..=WIN_PLIES) => Some(Outcome::Win(!game.position().turn())),
            _ => is_drawn.then_some(Outcome::Draw),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Color, Rule, Rules};

    /// The first verdict and its ply, as a square board fills with this score on each move.
    fn verdict(side: usize, score: impl Fn(usize) -> Score) -> (usize, Outcome) {
        let rules = Rules::new(side, side, side, Rule::Freestyle).unwrap();
        let (mut game, mut adjudicator) = (Game::new(rules), Adjudicator::default());
        let judge = |(cell, ply)| {
            game.play(cell).unwrap();
            Some((ply, adjudicator.after(&game, score(ply))?))
        };
        rules.cells().zip(1..).find_map(judge).unwrap()
    }

    #[test]
    fn a_crowded_game_is_drawn_on_less_evidence() {
        assert_eq!(verdict(16, |_| Score::Cp(-30)), (30, Outcome::Draw));
        assert_eq!(verdict(16, |_| Score::Cp(150)), (133, Outcome::Draw));
        assert_eq!(verdict(12, |_| Score::Cp(150)), (105, Outcome::Draw));
        assert_eq!(verdict(12, |ply| Score::Cp(if ply == 103 { 201 } else { 150 })).0, 109);
    }

    #[test]
    fn a_near_win_goes_to_the_side_that_moved() {
        assert_eq!(verdict(12, |ply| Score::Win(9 - ply as u32)), (4, Outcome::Win(Color::White)));
    }
}
