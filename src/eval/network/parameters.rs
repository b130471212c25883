//! The network's quantised parameters.

use super::shape::{HEAD_COUNT, Head, NetworkShape};
use crate::threat::LinePattern;

/// How many quarters of the pattern tables' value and policy the network adds its own to.
pub const TABLE_QUARTERS: i32 = 3;

/// The integers that stand for 1, and the limit that keeps sums from overflowing.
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub shape: NetworkShape,
    /// The embeddings, and then the heads.
    pub numbers: Vec<i16>,
}

impl Parameters {
    /// What `pattern` adds to black's channels. Its [swapped](LinePattern::swapped) one adds that to white's.
    pub fn embedding(&self, pattern: LinePattern) -> &[i16] {
        &self.numbers[pattern.index() * self.shape.channels..][..self.shape.channels]
    }

    pub fn head(&self, index: usize) -> Head<&[i16]> {
        self.shape.head(&self.numbers[self.shape.embeddings_len()..], index)
    }

    /// The same network in `shape`, if that adds no more than table corrections. They start at 0.
    pub fn extended_to(&self, shape: NetworkShape) -> Option<Self> {
        let table_corrections = self.shape.table_corrections || shape.table_corrections;
        (shape == NetworkShape { table_corrections, ..self.shape }).then(|| {
            let (embeddings, heads) = self.numbers.split_at(shape.embeddings_len());
            let zeros = vec![0; shape.head_len() - self.shape.head_len()];
            let heads = heads.chunks(self.shape.head_len()).flat_map(|head| [head, &zeros]);
            Self { shape, numbers: embeddings.iter().chain(heads.flatten()).copied().collect() }
        })
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&Vec::from_iter(
            self.numbers.iter().flat_map(|number| number.to_le_bytes()),
        ))
    }

    /// Whether the kernels give the right sums, whatever the position. Only the hidden layer has
    /// so many inputs that the limit on each weight is not enough.
    pub fn is_in_range(&self) -> bool {
        let magnitude = |number: &i16| i64::from(number.unsigned_abs());
        let limit = i64::from(scale::LIMIT);
        let fits = |head: Head<&[i16]>, unit: usize| {
            let weights = head.hidden_weights[unit..].iter().step_by(self.shape.hidden);
            (weights.map(magnitude).sum::<i64>() + i64::from(scale::UNIT)) * limit
                <= i32::MAX.into()
        };
        // The convolution skips the cells far from all stones.
        let is_quiet = |pattern: LinePattern| {
            pattern.has_stones()
                || self.embedding(pattern)[self.shape.plain_channels()..]
                    .iter()
                    .all(|&number| number <= 0)
        };
        self.numbers.iter().map(magnitude).max() <= Some(limit)
            && LinePattern::all().all(is_quiet)
            && (0..HEAD_COUNT)
                .all(|head| (0..self.shape.hidden).all(|unit| fits(self.head(head), unit)))
    }
}
