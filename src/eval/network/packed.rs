//! The parameters, laid out for the kernels.

use super::parameters::{
    CHANNELS, HIDDEN, Head, INPUTS, Layer, Parameters, WIDTH, head_for, scale,
};
use crate::game::{Color, Rule};
use crate::threat::LinePattern;

/// Keeps a vector from straddling cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

/// What a view adds to its cell: black's channels, then white's.
pub type Row = Aligned<[i16; WIDTH]>;

/// The [`Parameters`], laid out for the kernels.
pub struct Network {
    pub(super) rows: Vec<Row>,
    /// For each head, one for black to move and one for white.
    heads: Vec<[PackedHead; 2]>,
}

pub struct PackedHead {
    pub(super) hidden: PackedLayer<{ INPUTS.div_ceil(2) }, HIDDEN>,
    pub(super) value: [i16; HIDDEN],
    pub(super) policy: PackedLayer<{ HIDDEN / 2 }, WIDTH>,
}

/// Processors multiply pairs of inputs at once, so the weights of each pair lie side by side.
pub struct PackedLayer<const PAIRS: usize, const OUT: usize> {
    pub(super) weights: [Aligned<[[i16; 2]; OUT]>; PAIRS],
    pub(super) biases: [i32; OUT],
}

impl Network {
    pub fn new(parameters: &Parameters<i16>) -> Self {
        let pack = |head| Color::BOTH.map(|mover| PackedHead::new(head, mover));
        Self {
            rows: LinePattern::all().map(|pattern| Aligned(parameters.row(pattern))).collect(),
            heads: parameters.heads.iter().map(pack).collect(),
        }
    }

    pub(super) fn head(&self, rule: Rule, mover: Color) -> &PackedHead {
        &self.heads[head_for(rule, mover)][mover]
    }
}

impl PackedHead {
    fn new(head: &Head<i16>, mover: Color) -> Self {
        // A head has the mover's channels first.
        let channel = |index: usize| (index + CHANNELS * mover as usize) % WIDTH;
        let input = |index| if index < WIDTH { channel(index) } else { index };
        Self {
            hidden: PackedLayer::new(&head.hidden, input, |unit| unit),
            value: head.value,
            policy: PackedLayer::new(&head.policy, |unit| unit, channel),
        }
    }
}

impl<const PAIRS: usize, const OUT: usize> PackedLayer<PAIRS, OUT> {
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
