//! The parameters, laid out for the kernels.

use super::parameters::{Parameters, scale};
use super::shape::{CONVOLVED, HEAD_COUNT, Head, NetworkShape, head_for};
use crate::eval::tables::features::VALUE_FEATURES;
use crate::eval::tables::{Tables, VALUE_QUANTIZATION};
use crate::eval::{POLICY_DOUBLING, VALUE_SCALE};
use crate::game::{Color, Rule};
use crate::threat::LinePattern;

/// The kernels work on blocks of this many numbers.
pub const LANES: usize = 32;

/// Keeps a vector from straddling cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

pub type Block = Aligned<[i16; LANES]>;

pub struct Network {
    pub shape: NetworkShape,
    /// For each line pattern, what it adds to black's plain channels and then to white's.
    pub(super) embeddings: Vec<Block>,
    /// The same for the convolved channels, if there are any.
    pub(super) convolved_embeddings: Vec<Block>,
    /// For each head, one for black to move and one for white.
    heads: Vec<[PackedHead; 2]>,
    /// For each head, its table corrections in the tables' own units.
    corrections: [Vec<i16>; HEAD_COUNT],
}

pub struct PackedHead {
    pub hidden: PackedLayer,
    pub value: Vec<i16>,
    pub policy: PackedLayer,
    pub draw: Vec<i16>,
}

/// A dense layer, as blocks of outputs.
pub type PackedLayer = Vec<OutputBlock>;

pub struct OutputBlock {
    /// By pair of inputs and by output. `pmaddwd` multiplies pairs, so a pair's weights are adjacent.
    pub weights: Vec<Aligned<[[i16; 2]; LANES]>>,
    pub biases: [i32; LANES],
}

impl Network {
    pub fn new(parameters: &Parameters) -> Self {
        let shape = parameters.shape;
        let (mut embeddings, mut convolved_embeddings) = (Vec::new(), Vec::new());
        for pattern in LinePattern::all() {
            let [black, white] = [pattern, pattern.swapped()]
                .map(|it| parameters.embedding(it).split_at(shape.plain_channels()));
            embeddings
                .extend([black.0, white.0].concat().as_chunks().0.iter().copied().map(Aligned));
            convolved_embeddings.extend([black.1, white.1].concat().try_into().map(Aligned));
        }
        let pack =
            |head| Color::BOTH.map(|mover| PackedHead::new(shape, parameters.head(head), mover));
        Self {
            shape,
            embeddings,
            convolved_embeddings,
            heads: (0..HEAD_COUNT).map(pack).collect(),
            corrections: std::array::from_fn(|head| rescaled(parameters.head(head).corrections)),
        }
    }

    /// The built-in `tables` for `rule`, with this network's corrections.
    pub fn correct(&self, tables: &Tables, rule: Rule) -> Tables {
        tables.plus(Color::BOTH.map(|mover| &self.corrections[head_for(rule, mover)][..]))
    }

    pub(super) fn head(&self, rule: Rule, mover: Color) -> &PackedHead {
        &self.heads[head_for(rule, mover)][mover]
    }
}

impl PackedHead {
    fn new(shape: NetworkShape, head: Head<&[i16]>, mover: Color) -> Self {
        // A head has all the mover's channels first; the kernels have black's and white's plain ones,
        // and then black's and white's convolved ones.
        let plain = shape.plain_channels();
        let channel = |index: usize| {
            let (side, channel) = match index.checked_sub(2 * plain) {
                None => (index / plain, index % plain),
                Some(index) => (index / CONVOLVED, plain + index % CONVOLVED),
            };
            (side ^ mover as usize) * shape.channels + channel
        };
        let input = |index| if index < shape.width() { channel(index) } else { index };
        Self {
            hidden: pack_layer(head.hidden_weights, head.hidden_biases, input, |unit| unit),
            value: head.value.to_vec(),
            policy: pack_layer(head.policy_weights, head.policy_biases, |unit| unit, channel),
            draw: head.draw.to_vec(),
        }
    }
}

fn rescaled(corrections: &[i16]) -> Vec<i16> {
    const VALUE_FACTOR: i16 = (VALUE_SCALE * VALUE_QUANTIZATION / scale::VALUE_CORRECTION) as i16;
    const POLICY_DIVISOR: i16 = (scale::POLICY_CORRECTION / POLICY_DOUBLING) as i16;
    let (values, policies) = corrections.split_at(VALUE_FEATURES.min(corrections.len()));
    let values = values.iter().map(|number| number * VALUE_FACTOR);
    values.chain(policies.iter().map(|number| number / POLICY_DIVISOR)).collect()
}

/// `input` and `output` map the packed layer's indices to those of `weights` and `biases`.
fn pack_layer(
    weights: &[i16],
    biases: &[i16],
    input: impl Fn(usize) -> usize,
    output: impl Fn(usize) -> usize,
) -> PackedLayer {
    let rows: Vec<&[i16]> = weights.chunks(biases.len()).collect();
    let block = |first: usize| {
        let outputs: [usize; LANES] = std::array::from_fn(|lane| output(first + lane));
        let pair = |pair: usize| {
            let rows = [0, 1].map(|half| rows.get(input(2 * pair + half)));
            Aligned(outputs.map(|output| rows.map(|row| row.map_or(0, |row| row[output]))))
        };
        OutputBlock {
            weights: (0..rows.len().div_ceil(2)).map(pair).collect(),
            biases: outputs.map(|output| i32::from(biases[output]) * scale::UNIT),
        }
    };
    (0..biases.len()).step_by(LANES).map(block).collect()
}
