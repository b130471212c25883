//! The network for k = 5, which corrects the tables' value and policy. `docs/training.md` draws it.

mod file;
mod kernels;
mod parameters;
#[cfg(test)]
mod tests;
mod tracker;

pub use self::file::{MAGIC, NetworkFile, Progress};
pub use self::parameters::{
    CHANNELS, HEAD_COUNT, HIDDEN, Head, INPUTS, Layer, Parameters, TABLE_QUARTERS, WIDTH, head_for,
    scale,
};
pub use self::tracker::{Tracker, levels};
use crate::game::{Color, Rule};
use crate::threat::View;

/// Keeps a vector from straddling cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

/// What a view adds to its cell: black's channels, then white's.
type Row = Aligned<[i16; WIDTH]>;

/// The [`Parameters`], laid out for the kernels.
pub struct Network {
    rows: Vec<Row>,
    /// For each head, one for black to move and one for white.
    heads: Vec<[BakedHead; 2]>,
}

struct BakedHead {
    hidden: BakedLayer<{ INPUTS.div_ceil(2) }, HIDDEN>,
    value: [i16; HIDDEN],
    policy: BakedLayer<{ HIDDEN / 2 }, WIDTH>,
}

/// Processors multiply pairs of inputs at once, so the weights of each pair lie side by side.
struct BakedLayer<const PAIRS: usize, const OUT: usize> {
    weights: [Aligned<[[i16; 2]; OUT]>; PAIRS],
    biases: [i32; OUT],
}

impl Network {
    pub fn new(parameters: &Parameters<i16>) -> Self {
        let bake = |head| Color::BOTH.map(|mover| BakedHead::new(head, mover));
        Self {
            rows: View::all().map(|view| Aligned(parameters.row(view))).collect(),
            heads: parameters.heads.iter().map(bake).collect(),
        }
    }

    fn head(&self, rule: Rule, mover: Color) -> &BakedHead {
        &self.heads[head_for(rule, mover)][mover]
    }
}

impl BakedHead {
    fn new(head: &Head<i16>, mover: Color) -> Self {
        // A head has the mover's channels first.
        let channel = |index: usize| (index + CHANNELS * mover as usize) % WIDTH;
        let input = |index| if index < WIDTH { channel(index) } else { index };
        Self {
            hidden: BakedLayer::new(&head.hidden, input, |unit| unit),
            value: head.value,
            policy: BakedLayer::new(&head.policy, |unit| unit, channel),
        }
    }
}

impl<const PAIRS: usize, const OUT: usize> BakedLayer<PAIRS, OUT> {
    /// `input` and `output` say where each of ours lies in `layer`.
    fn new<const IN: usize>(
        layer: &Layer<i16, IN, OUT>,
        input: impl Fn(usize) -> usize,
        output: impl Fn(usize) -> usize,
    ) -> Self {
        let weights = |pair: usize, unit: usize| {
            [0, 1].map(|half| {
                layer.weights.get(input(2 * pair + half)).map_or(0, |row| row[output(unit)])
            })
        };
        Self {
            weights: std::array::from_fn(|pair| {
                Aligned(std::array::from_fn(|unit| weights(pair, unit)))
            }),
            biases: std::array::from_fn(|unit| i32::from(layer.biases[output(unit)]) * scale::UNIT),
        }
    }
}
