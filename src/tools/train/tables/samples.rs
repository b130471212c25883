//! Positions as the tables see them, and the loss of weights on those.

use std::collections::HashMap;

use super::fit::Sample;
use crate::eval::tables::features::{self, FEATURE_COUNT, MoveFeatures, Role};
use crate::game::{Cell, Position, Rule};
use crate::threat::{Board, Patterns};
use crate::tools::selfplay::PlayedGame;
use crate::tools::train::lessons::{self, Lesson};

/// A place among the tables of both colours.
type Feature = u16;

/// A position, and the chance that the side to move wins it.
pub struct Valued {
    /// With how often each occurs.
    features: Box<[(Feature, u16)]>,
    target: f32,
}

impl Sample for Valued {
    const RATE: f32 = 0.002;
    const PRIOR: f32 = 300.0;

    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32 {
        let logit: f32 = self
            .features
            .iter()
            .map(|&(feature, count)| weights[usize::from(feature)] * f32::from(count))
            .sum();
        let (loss, error) = lessons::value_loss(logit, self.target);
        for &(feature, count) in &self.features {
            gradient[usize::from(feature)] += error * f32::from(count);
        }
        loss
    }
}

/// The moves of a position, the best first.
pub struct Choice(Box<[[Feature; 5]]>);

impl Sample for Choice {
    const RATE: f32 = 0.02;
    const PRIOR: f32 = 30.0;

    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32 {
        let logit = |features: &[Feature; 5]| {
            features.iter().map(|&feature| weights[usize::from(feature)]).sum::<f32>()
        };
        let mut slopes: Vec<f32> = self.0.iter().map(logit).collect();
        let loss = lessons::policy_loss(&mut slopes);
        for (features, slope) in self.0.iter().zip(slopes) {
            features.iter().for_each(|&feature| gradient[usize::from(feature)] += slope);
        }
        loss
    }
}

pub struct Samples {
    pub positions: Vec<Valued>,
    pub choices: Vec<Choice>,
    /// Whether white has a table of its own.
    by_colour: bool,
    patterns: HashMap<(usize, Rule), Patterns>,
}

impl Samples {
    pub fn new(by_colour: bool) -> Self {
        Self { positions: Vec::new(), choices: Vec::new(), by_colour, patterns: HashMap::new() }
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let rules = game.origin.rules;
        let patterns =
            self.patterns.entry((rules.k(), rules.rule())).or_insert_with(|| Patterns::new(rules));
        let mut board = Board::new(patterns, &Position::new(rules));
        lessons::replay(game, &mut board, |board, Lesson { chance, best }| {
            let table = if self.by_colour { board.turn() as usize * FEATURE_COUNT } else { 0 };
            self.positions.extend(chance.map(|chance| valued(board, table, chance)));
            self.choices.extend(best.and_then(|best| choice(board, table, best)));
        });
    }
}

fn valued(board: &Board, table: usize, target: f32) -> Valued {
    let mut all = vec![features::threats_on(board)];
    for cell in board.empty_cells().iter() {
        let (codes, me) = (board.codes(cell), board.turn());
        all.extend([
            features::cell(Role::Mover, codes[me].index()),
            features::cell(Role::Opponent, codes[!me].index()),
        ]);
    }
    all.sort_unstable();
    let counted =
        all.chunk_by(|a, b| a == b).map(|same| ((table + same[0]) as Feature, same.len() as u16));
    Valued { features: counted.collect(), target }
}

fn choice(board: &Board, table: usize, best: Cell) -> Option<Choice> {
    let cells = lessons::choices(board, board.nearby_cells::<3, 4>(), best)?;
    let features = MoveFeatures::new(board, board.recent_moves());
    let of = |cell| features.of(cell).map(|feature| (table + feature) as Feature);
    Some(Choice(cells.into_iter().map(of).collect()))
}

const _: () = assert!(2 * FEATURE_COUNT <= Feature::MAX as usize);

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_gradient_matches_finite_differences(sample: impl Sample) {
        let weights = [0.3, -0.2, 0.1, 0.5, -0.4, 0.0];
        let mut gradient = [0.0; 6];
        sample.learn(&weights, &mut gradient);
        for (feature, slope) in gradient.into_iter().enumerate() {
            let loss_at = |nudge: f32| {
                let mut weights = weights;
                weights[feature] += nudge;
                sample.learn(&weights, &mut [0.0; 6])
            };
            assert!(
                (slope - (loss_at(0.01) - loss_at(-0.01)) / 0.02).abs() < 1e-3,
                "feature {feature}"
            );
        }
        assert!(gradient.iter().any(|slope| slope.abs() > 0.1));
    }

    #[test]
    fn gradients_match_finite_differences() {
        assert_gradient_matches_finite_differences(Valued {
            features: [(0, 3), (1, 1), (4, 2)].into(),
            target: 0.9,
        });
        assert_gradient_matches_finite_differences(Choice(
            [[0, 1, 2, 3, 3], [0, 4, 5, 1, 1], [2, 2, 4, 5, 3]].into(),
        ));
    }
}
