//! The network in floating point: its loss on samples, and the slope of that loss.

use std::fmt;
use std::ops::{AddAssign, Range};

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};

use super::samples::{Sample, Samples};
use super::vector::Vectors;
use crate::eval::network::{
    Aligned, CHANNELS, HEAD_COUNT, HIDDEN, Head, INPUTS, Layer, TABLE_QUARTERS, WIDTH, scale,
};
use crate::game::Color;
use crate::threat::LinePattern;
use crate::tools::train::targets;

/// How much the policy's loss counts beside the value's.
const POLICY_SHARE: f32 = 0.07;
const TABLE_SHARE: f32 = TABLE_QUARTERS as f32 / 4.0;
const UNIT_LIMIT: f32 = scale::LIMIT as f32 / scale::UNIT as f32;

type Channels = [f32; WIDTH];

/// Weights, or the slope of the loss for each.
#[derive(Clone)]
pub struct Model {
    /// What each view adds to its cell: black's channels, then white's.
    pub rows: Vec<Aligned<Channels>>,
    pub heads: Vec<Head<f32>>,
    /// In a gradient: the sums of the heads' inputs, and over how many samples.
    pub inputs: ([f32; INPUTS], usize),
}

impl Model {
    pub fn zero() -> Self {
        Self {
            rows: vec![Aligned([0.0; WIDTH]); LinePattern::COUNT],
            heads: vec![Head::zeroed(); HEAD_COUNT],
            inputs: ([0.0; INPUTS], 0),
        }
    }

    /// The losses on a range of `samples`. Their slope is added to `gradient`.
    pub fn learn(
        &self,
        samples: &Samples,
        range: Range<usize>,
        mut gradient: Option<&mut Self>,
    ) -> Losses {
        let (mut losses, mut activations) = (Losses::default(), Activations::new());
        for sample in range.map(|index| samples.get(index)) {
            dispatch!(Level::new(), simd => activations.forward(Vectors(simd), self, &sample));
            losses += activations.score(&sample);
            if let Some(gradient) = &mut gradient {
                dispatch!(Level::new(), simd => activations.backward(Vectors(simd), self, &sample, gradient));
            }
        }
        losses
    }
}

/// What each layer made of one sample.
struct Activations {
    cells: Vec<Aligned<Channels>>,
    inputs: [f32; INPUTS],
    hidden: [f32; HIDDEN],
    /// The weight of each of a cell's channels in its policy.
    policy_weights: Channels,
    /// Logits, until [`score`](Self::score) puts the slope of the loss in their place.
    value: f32,
    policies: Vec<f32>,
}

impl Activations {
    fn new() -> Self {
        let (inputs, policy_weights, hidden) = ([0.0; INPUTS], [0.0; WIDTH], [0.0; HIDDEN]);
        Self { cells: Vec::new(), inputs, hidden, policy_weights, value: 0.0, policies: Vec::new() }
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, math: Vectors<S>, model: &Model, sample: &Sample) {
        let (head, mut sums) = (&model.heads[sample.head], [0.0; WIDTH]);
        self.cells.resize(self.cells.len().max(sample.cells.len()), Aligned([0.0; WIDTH]));
        for (cell, [first, others @ ..]) in self.cells.iter_mut().zip(sample.cells) {
            let mut channels = model.rows[first.index()].0;
            for pattern in others {
                math.add(&mut channels, &model.rows[pattern.index()].0);
            }
            math.clip(&mut channels, 1.0);
            math.add_times(&mut sums, &channels, 1.0 / scale::CELLS_PER_INPUT as f32);
            cell.0 = channels;
        }
        math.clip(&mut sums, UNIT_LIMIT);
        self.inputs[..WIDTH].copy_from_slice(&seen_by(sample.mover, sums));
        self.inputs[WIDTH] = sample.table_value.clamp(-UNIT_LIMIT, UNIT_LIMIT);
        self.hidden = apply(math, &head.hidden, &self.inputs);
        math.clip(&mut self.hidden, UNIT_LIMIT);
        self.value = TABLE_SHARE * sample.table_value + math.dot(&self.hidden, &head.value);
        self.policy_weights = seen_by(sample.mover, apply(math, &head.policy, &self.hidden));
        self.policies.clear();
        self.policies.extend(sample.table_policies.iter().map(|policy| TABLE_SHARE * policy));
        for (policy, cell) in self.policies.iter_mut().zip(&self.cells) {
            *policy += math.dot(&self.policy_weights, &cell.0);
        }
    }

    fn score(&mut self, sample: &Sample) -> Losses {
        let mut losses = Losses { positions: 1, ..Losses::default() };
        self.value = sample.win_probability.map_or(0.0, |win_probability| {
            let (loss, derivative) = targets::value_loss(self.value, win_probability);
            losses.value = Mean { sum: loss.into(), count: 1 };
            derivative
        });
        if !self.policies.is_empty() {
            losses.policy = Mean { sum: targets::policy_loss(&mut self.policies).into(), count: 1 };
            self.policies.iter_mut().for_each(|derivative| *derivative *= POLICY_SHARE);
        }
        losses
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        math: Vectors<S>,
        model: &Model,
        sample: &Sample,
        gradient: &mut Model,
    ) {
        let (head, gradients) = (&model.heads[sample.head], &mut gradient.heads[sample.head]);
        let mut policy_weights = [0.0; WIDTH];
        for (&policy, cell) in self.policies.iter().zip(&self.cells) {
            math.add_times(&mut policy_weights, &cell.0, policy);
        }
        let policy_weights = seen_by(sample.mover, policy_weights);
        let mut hidden =
            backpropagate(math, &head.policy, &self.hidden, &policy_weights, &mut gradients.policy);
        math.add_times(&mut gradients.value, &self.hidden, self.value);
        math.add_times(&mut hidden, &head.value, self.value);
        math.clip_backward(&mut hidden, &self.hidden, UNIT_LIMIT);
        let inputs =
            backpropagate(math, &head.hidden, &self.inputs, &hidden, &mut gradients.hidden);
        let sum = |at: usize| {
            if self.inputs[at] < UNIT_LIMIT {
                inputs[at] / scale::CELLS_PER_INPUT as f32
            } else {
                0.0
            }
        };
        let sums = seen_by(sample.mover, std::array::from_fn(sum));
        gradient.inputs.0.iter_mut().zip(self.inputs).for_each(|(sum, input)| *sum += input);
        gradient.inputs.1 += 1;

        for (index, (patterns, cell)) in sample.cells.iter().zip(&self.cells).enumerate() {
            let mut channels = sums;
            math.add_times(
                &mut channels,
                &self.policy_weights,
                self.policies.get(index).copied().unwrap_or(0.0),
            );
            math.clip_backward(&mut channels, &cell.0, 1.0);
            for pattern in patterns {
                math.add(&mut gradient.rows[pattern.index()].0, &channels);
            }
        }
    }
}

/// Puts the mover's channels first, or back again.
#[inline(always)]
fn seen_by(mover: Color, channels: Channels) -> Channels {
    let halves: [[f32; CHANNELS]; 2] = bytemuck::cast(channels);
    bytemuck::cast([halves[mover], halves[!mover]])
}

#[inline(always)]
fn apply<S: Simd, const IN: usize, const OUT: usize>(
    math: Vectors<S>,
    layer: &Layer<f32, IN, OUT>,
    inputs: &[f32; IN],
) -> [f32; OUT] {
    let mut outputs = layer.biases;
    for (weights, &input) in layer.weights.iter().zip(inputs) {
        math.add_times(&mut outputs, weights, input);
    }
    outputs
}

/// Given the slopes for a layer's `outputs`, adds those for its weights to `gradient` and returns
/// those for its inputs.
#[inline(always)]
fn backpropagate<S: Simd, const IN: usize, const OUT: usize>(
    math: Vectors<S>,
    layer: &Layer<f32, IN, OUT>,
    inputs: &[f32; IN],
    outputs: &[f32; OUT],
    gradient: &mut Layer<f32, IN, OUT>,
) -> [f32; IN] {
    math.add(&mut gradient.biases, outputs);
    let mut gradients = [0.0; IN];
    for index in 0..IN {
        math.add_times(&mut gradient.weights[index], outputs, inputs[index]);
        gradients[index] = math.dot(&layer.weights[index], outputs);
    }
    gradients
}

/// Cross-entropies.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub positions: u64,
    value: Mean,
    policy: Mean,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Losses {
    /// Whether there is a loss of each kind.
    pub fn is_whole(&self) -> bool {
        self.value.count > 0 && self.policy.count > 0
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        self.positions += other.positions;
        for (mean, other) in [(&mut self.value, other.value), (&mut self.policy, other.policy)] {
            *mean = Mean { sum: mean.sum + other.sum, count: mean.count + other.count };
        }
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, policy] = [self.value, self.policy].map(|mean| mean.sum / mean.count as f64);
        write!(f, "value {value:.5} policy {policy:.5}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::NetworkFile;
    use crate::eval::{Evaluator, POLICY_DOUBLING, VALUE_SCALE, WeightSource};
    use crate::game::Position;
    use crate::threat::{Board, ShapeTables};
    use crate::tools::selfplay::PlayedGame;
    use crate::tools::train::games::read_games;
    use crate::tools::train::network::fit::Fit;

    const NETWORK: &[u8] = include_bytes!("../../../../tests/formats/network-1.bin");

    fn model() -> Model {
        Fit::new(&NetworkFile::decode(NETWORK).unwrap().parameters).model().clone()
    }

    fn games() -> Vec<PlayedGame> {
        let mut games = read_games(&["tests/formats/selfplay-1.games"]).unwrap();
        games.retain(|game| game.origin.rules.k() == 5);
        assert!(!games.is_empty());
        games
    }

    #[test]
    fn gradients_match_finite_differences() {
        const EPSILON: f32 = 0.002;
        let mut samples = Samples::default();
        games().iter().for_each(|game| samples.add(game));
        let (mut model, mut gradient) = (model(), Model::zero());
        // Whole numbers often add up to just 0, where the loss has a kink.
        model.rows.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight -= 0.0003);
        model.learn(&samples, 0..samples.len(), Some(&mut gradient));

        type Part = fn(&mut Model) -> Vec<&mut [f32]>;
        let parts: [Part; 6] = [
            |model| model.rows.iter_mut().map(|row| &mut row.0[..]).collect(),
            |model| {
                model.heads.iter_mut().map(|head| head.hidden.weights.as_flattened_mut()).collect()
            },
            |model| model.heads.iter_mut().map(|head| &mut head.hidden.biases[..]).collect(),
            |model| model.heads.iter_mut().map(|head| &mut head.value[..]).collect(),
            |model| {
                model.heads.iter_mut().map(|head| head.policy.weights.as_flattened_mut()).collect()
            },
            |model| model.heads.iter_mut().map(|head| &mut head.policy.biases[..]).collect(),
        ];
        for (number, part) in parts.into_iter().enumerate() {
            // A step along the gradient tests all of a part's slopes at once.
            let gradients = part(&mut gradient).concat();
            let norm =
                gradients.iter().map(|derivative| derivative * derivative).sum::<f32>().sqrt();
            let loss_at = |delta: f32| {
                let mut model = model.clone();
                for (weight, derivative) in part(&mut model).into_iter().flatten().zip(&gradients) {
                    *weight += delta * derivative / norm;
                }
                let losses = model.learn(&samples, 0..samples.len(), None);
                losses.value.sum + f64::from(POLICY_SHARE) * losses.policy.sum
            };
            let measured = (loss_at(EPSILON) - loss_at(-EPSILON)) as f32 / (2.0 * EPSILON);
            assert!((measured / norm - 1.0).abs() < 0.05, "part {number}: {measured} {norm}");
        }
    }

    #[test]
    fn the_engine_judges_as_the_trainer_does() {
        let (model, source) = (model(), WeightSource::decode(NETWORK).unwrap());
        for game in games() {
            let (rules, mut samples) = (game.origin.rules, Samples::default());
            samples.add(&game);
            let (shape_tables, weights) = (ShapeTables::new(rules), source.weights(rules));
            let mut board = Board::new(&shape_tables, &Position::new(rules));
            let (mut evaluator, mut index) = (Evaluator::new(&weights, &board), 0);
            targets::replay(&game, &mut board, |board, target| {
                let mut activations = Activations::new();
                dispatch!(Level::new(), simd => activations.forward(Vectors(simd), &model, &samples.get(index)));
                index += 1;
                let value = evaluator.value(board) as f32 / VALUE_SCALE as f32;
                assert!((value - activations.value).abs() < 0.08, "{value} {}", activations.value);
                if let Some(logit) = activations.policies.first() {
                    let policies =
                        evaluator.policies(board, board.recent_moves(), target.best.as_slice());
                    let policy = policies[0] as f32 / POLICY_DOUBLING as f32 * 2f32.ln();
                    assert!(
                        (policy - logit).abs() < 0.08 + 0.005 * logit.abs(),
                        "{policy} {logit}"
                    );
                }
            });
            assert_eq!(index, samples.len());
        }
    }
}
