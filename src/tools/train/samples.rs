//! Positions as the pattern tables' features, and the losses on them.

use std::collections::HashMap;

use super::fit::Sample;
use super::targets::{self, Target, sigmoid};
use crate::eval::tables::features::{self, FEATURE_COUNT, MoveFeatures, Role};
use crate::game::{Cell, Position, Rule};
use crate::threat::{Board, ShapeTables};
use crate::tools::selfplay::PlayedGame;

/// An index into the tables of both colours.
type Feature = u16;

/// A position's value features, and its target.
pub struct ValueSample {
    /// Each with its count.
    features: Box<[(Feature, u16)]>,
    target: f32,
}

impl Sample for ValueSample {
    const LEARNING_RATE: f32 = 0.002;
    const L2: f32 = 300.0;

    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32 {
        let logit: f32 = self
            .features
            .iter()
            .map(|&(feature, count)| weights[usize::from(feature)] * f32::from(count))
            .sum();
        let (loss, error) = value_loss(logit, self.target);
        for &(feature, count) in &self.features {
            gradient[usize::from(feature)] += error * f32::from(count);
        }
        loss
    }
}

/// The policy features of a position's moves, the best first.
pub struct PolicySample(Box<[[Feature; 5]]>);

impl Sample for PolicySample {
    const LEARNING_RATE: f32 = 0.02;
    const L2: f32 = 30.0;

    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32 {
        let logit = |features: &[Feature; 5]| {
            features.iter().map(|&feature| weights[usize::from(feature)]).sum::<f32>()
        };
        let mut gradients: Vec<f32> = self.0.iter().map(logit).collect();
        let loss = policy_loss(&mut gradients);
        for (features, derivative) in self.0.iter().zip(gradients) {
            features.iter().for_each(|&feature| gradient[usize::from(feature)] += derivative);
        }
        loss
    }
}

pub struct Samples {
    pub positions: Vec<ValueSample>,
    pub choices: Vec<PolicySample>,
    /// Whether white has a table of its own.
    by_colour: bool,
    shape_tables: HashMap<(usize, Rule), ShapeTables>,
}

impl Samples {
    pub fn new(by_colour: bool) -> Self {
        Self { positions: Vec::new(), choices: Vec::new(), by_colour, shape_tables: HashMap::new() }
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let rules = game.origin.rules;
        let shape_tables = self
            .shape_tables
            .entry((rules.k(), rules.rule()))
            .or_insert_with(|| ShapeTables::new(rules));
        let mut board = Board::new(shape_tables, &Position::new(rules));
        targets::replay(game, &mut board, |board, Target { win_probability, best }| {
            let table = if self.by_colour { board.turn() as usize * FEATURE_COUNT } else { 0 };
            self.positions.extend(
                win_probability.map(|win_probability| value_sample(board, table, win_probability)),
            );
            self.choices.extend(best.and_then(|best| policy_sample(board, table, best)));
        });
    }
}

fn value_sample(board: &Board, table: usize, target: f32) -> ValueSample {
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
    ValueSample { features: counted.collect(), target }
}

fn policy_sample(board: &Board, table: usize, best: Cell) -> Option<PolicySample> {
    let cells = targets::candidates(board);
    let others = cells.iter().copied().filter(|&cell| cell != best);
    let features = MoveFeatures::new(board, board.recent_moves());
    let of = |cell| features.of(cell).map(|feature| (table + feature) as Feature);
    cells.contains(&best).then(|| PolicySample([best].into_iter().chain(others).map(of).collect()))
}

/// The binary cross-entropy of `logit` against the target, and its derivative.
fn value_loss(logit: f32, win_probability: f32) -> (f32, f32) {
    // This form cannot overflow.
    (
        logit.max(0.0) - logit * win_probability + (-logit.abs()).exp().ln_1p(),
        sigmoid(logit) - win_probability,
    )
}

/// The softmax cross-entropy with the first move as the target. Replaces each of the `logits` by
/// its derivative.
fn policy_loss(logits: &mut [f32]) -> f32 {
    let best = logits[0];
    logits.iter_mut().for_each(|logit| *logit = (*logit - best).clamp(-30.0, 30.0).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
    logits[0] -= 1.0;
    total.ln()
}

const _: () = assert!(2 * FEATURE_COUNT <= Feature::MAX as usize);

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_gradient_matches_finite_differences(sample: impl Sample) {
        let weights = [0.3, -0.2, 0.1, 0.5, -0.4, 0.0];
        let mut gradient = [0.0; 6];
        sample.learn(&weights, &mut gradient);
        for (feature, derivative) in gradient.into_iter().enumerate() {
            let loss_at = |delta: f32| {
                let mut weights = weights;
                weights[feature] += delta;
                sample.learn(&weights, &mut [0.0; 6])
            };
            assert!(
                (derivative - (loss_at(0.01) - loss_at(-0.01)) / 0.02).abs() < 1e-3,
                "feature {feature}"
            );
        }
        assert!(gradient.iter().any(|derivative| derivative.abs() > 0.1));
    }

    #[test]
    fn gradients_match_finite_differences() {
        assert_gradient_matches_finite_differences(ValueSample {
            features: [(0, 3), (1, 1), (4, 2)].into(),
            target: 0.9,
        });
        assert_gradient_matches_finite_differences(PolicySample(
            [[0, 1, 2, 3, 3], [0, 4, 5, 1, 1], [2, 2, 4, 5, 3]].into(),
        ));
    }
}
