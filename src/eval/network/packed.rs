//! The parameters, laid out for the kernels.

use super::parameters::{BANK, CONVOLVED, HEAD_COUNT, Head, Parameters, head_for, scale};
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

/// For each line pattern, what it adds to a bank of black's plain channels, and to one of white's.
pub type Bank = [[Block; 2]; LinePattern::COUNT];

pub struct Network {
    pub(super) banks: Vec<Box<Bank>>,
    /// For each line pattern, what it adds to black's convolved channels and then to white's.
    pub(super) convolved: Box<[Block; LinePattern::COUNT]>,
    /// For each head, one for black to move and one for white.
    heads: Vec<[PackedHead; 2]>,
    /// For each head, its table corrections in the tables' own units.
    corrections: [Vec<i16>; HEAD_COUNT],
}

pub struct PackedHead {
    pub hidden: PackedLayer,
    pub value: Vec<i16>,
    pub policy: PackedLayer,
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
        let sides =
            |pattern: LinePattern| [pattern, pattern.swapped()].map(|it| parameters.embedding(it));
        let bank = |first: usize| {
            by_pattern(|pattern| sides(pattern).map(|side| block(|lane| side[first + lane])))
        };
        let plain = parameters.plain_channels();
        let pack =
            |head| Color::BOTH.map(|mover| PackedHead::new(plain, parameters.head(head), mover));
        Self {
            banks: (0..plain).step_by(BANK).map(bank).collect(),
            convolved: by_pattern(|pattern| {
                let sides = sides(pattern);
                block(|lane| sides[lane / CONVOLVED][plain + lane % CONVOLVED])
            }),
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
    fn new(plain: usize, head: Head, mover: Color) -> Self {
        // The file orders a head's inputs as all the mover's channels, then all the opponent's. The
        // kernels order them as black's and white's half of each bank, then black's and white's
        // convolved channels.
        let channels = plain + CONVOLVED;
        let channel = |index: usize| {
            let (side, channel) = match index.checked_sub(2 * plain) {
                None => (index / BANK % 2, index / (2 * BANK) * BANK + index % BANK),
                Some(index) => (index / CONVOLVED, plain + index % CONVOLVED),
            };
            (side ^ mover as usize) * channels + channel
        };
        let input = |index| if index < 2 * channels { channel(index) } else { index };
        Self {
            hidden: pack_layer(head.hidden_weights, head.hidden_biases, input, |unit| unit),
            value: head.value.to_vec(),
            policy: pack_layer(head.policy_weights, head.policy_biases, |unit| unit, channel),
        }
    }
}

fn block(lane: impl Fn(usize) -> i16) -> Block {
    Aligned(std::array::from_fn(lane))
}

/// Collected on the heap, since the array would overflow a small stack.
fn by_pattern<T>(entry: impl Fn(LinePattern) -> T) -> Box<[T; LinePattern::COUNT]> {
    let entries = Vec::from_iter(LinePattern::all().map(entry));
    entries.try_into().unwrap_or_else(|_| unreachable!("there is one for each pattern"))
}

fn rescaled(corrections: &[i16]) -> Vec<i16> {
    const VALUE_FACTOR: i16 = (VALUE_SCALE * VALUE_QUANTIZATION / scale::VALUE_CORRECTION) as i16;
    const POLICY_DIVISOR: i16 = (scale::POLICY_CORRECTION / POLICY_DOUBLING) as i16;
    let (values, policies) = corrections.split_at(VALUE_FEATURES);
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
