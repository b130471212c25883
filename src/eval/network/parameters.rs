//! The network's quantised parameters: their sizes, their order and their scales.

use crate::eval::tables::features::FEATURE_COUNT;
use crate::game::{Color, Rule};
use crate::threat::LinePattern;

/// Plain channels, which skip the convolution, come in banks of this many per side.
pub const BANK: usize = 32;
pub const MAX_BANKS: usize = 2;
/// A side's channels that pass through the convolution. They follow the plain ones.
pub const CONVOLVED: usize = 16;
pub const HIDDEN: usize = 64;
pub const HEAD_COUNT: usize = 5;

/// The final value and policy are this many quarters of the pattern tables', plus the network's.
pub const TABLE_QUARTERS: i32 = 3;

/// Fixed-point scales (the integer that stands for 1.0), and limits that keep sums from
/// overflowing.
pub mod scale {
    /// A channel of a line pattern, or of a cell, where it is clipped to between 0 and 1.
    pub const CHANNEL: i32 = 512;
    /// An input or a hidden unit of a head.
    pub const UNIT: i32 = 256;
    /// A head's weight.
    pub const WEIGHT: i32 = 256;
    /// A head's input is the sum of a channel, divided by this.
    pub const CELLS_PER_INPUT: i32 = 4;
    /// A correction of a value weight of the pattern tables, in logits.
    pub const VALUE_CORRECTION: i32 = 800;
    /// A correction of a policy weight, in doublings of the odds.
    pub const POLICY_CORRECTION: i32 = 64;
    /// The bound on the magnitude of every parameter, input and hidden unit.
    pub const LIMIT: i16 = 4095;
    /// The bound on each output of the policy layer, so that a cell's policy fits an `i32` even
    /// with two banks.
    pub const POLICY_LIMIT: i16 = 26_000;
}

/// The head that evaluates for `mover` under `rule`.
pub fn head_for(rule: Rule, mover: Color) -> usize {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 2 + mover as usize,
        Rule::Caro | Rule::CaroExact => 4,
    }
}

/// The parameters from the pooled channels to a value and a policy. Matrices have a row for each input.
pub struct Head<'a> {
    /// The inputs are the sums of the mover's channels, then the opponent's, then the tables' value.
    pub hidden_weights: &'a [i16],
    pub hidden_biases: &'a [i16],
    pub value: &'a [i16],
    /// The policy layer gives the weight of each of a cell's channels in that cell's policy.
    pub policy_weights: &'a [i16],
    pub policy_biases: &'a [i16],
    /// What is added to each weight of the pattern tables.
    pub corrections: &'a [i16],
}

/// A network as its file holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// How many numbers describe a cell to one side: the banks, and then the convolved channels.
    pub channels: usize,
    /// Black's channels for each line pattern, and then the heads.
    pub numbers: Vec<i16>,
}

impl Parameters {
    pub(super) fn count(channels: usize) -> usize {
        LinePattern::COUNT * channels + HEAD_COUNT * head_parts(channels).iter().sum::<usize>()
    }

    pub(super) fn plain_channels(&self) -> usize {
        self.channels - CONVOLVED
    }

    /// What `pattern` adds to black's channels. For white's, pass the
    /// [swapped](LinePattern::swapped) pattern.
    pub(super) fn embedding(&self, pattern: LinePattern) -> &[i16] {
        &self.numbers[pattern.index() * self.channels..][..self.channels]
    }

    pub(super) fn head(&self, index: usize) -> Head<'_> {
        let (heads, parts) =
            (&self.numbers[LinePattern::COUNT * self.channels..], head_parts(self.channels));
        let mut rest = &heads[index * heads.len() / HEAD_COUNT..];
        let [hidden_weights, hidden_biases, value, policy_weights, policy_biases, corrections] =
            parts.map(|len| rest.split_off(..len).expect("the numbers hold every head"));
        Head { hidden_weights, hidden_biases, value, policy_weights, policy_biases, corrections }
    }

    /// Whether no position can make a kernel overflow. The limit on each weight ensures that
    /// everywhere except in the hidden layer, which has too many inputs.
    pub(super) fn is_in_range(&self) -> bool {
        let magnitude = |number: &i16| i64::from(number.unsigned_abs());
        let limit = i64::from(scale::LIMIT);
        let fits = |head: Head, unit: usize| {
            let weights = head.hidden_weights[unit..].iter().step_by(HIDDEN);
            (weights.map(magnitude).sum::<i64>() + i64::from(scale::UNIT)) * limit
                <= i32::MAX.into()
        };
        // The convolution skips the cells far from all stones, so their inputs must be zero.
        let is_quiet = |pattern: LinePattern| {
            pattern.has_stones()
                || self.embedding(pattern)[self.plain_channels()..].iter().all(|&it| it <= 0)
        };
        self.numbers.iter().map(magnitude).max() <= Some(limit)
            && LinePattern::all().all(is_quiet)
            && (0..HEAD_COUNT).all(|head| (0..HIDDEN).all(|unit| fits(self.head(head), unit)))
    }
}

/// The lengths of the fields of [`Head`], in order.
fn head_parts(channels: usize) -> [usize; 6] {
    let width = 2 * channels;
    [(width + 1) * HIDDEN, HIDDEN, HIDDEN, HIDDEN * width, width, FEATURE_COUNT]
}
