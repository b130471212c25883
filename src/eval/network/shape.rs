//! The sizes of a network, and where each of its parameters lies.

use std::fmt;

use nom::number::complete::{le_u16, u8 as byte};
use nom::{IResult, Parser};

use crate::eval::tables::features::FEATURE_COUNT;
use crate::game::{Color, Rule};
use crate::threat::LinePattern;

pub const HEAD_COUNT: usize = 5;
pub const CONVOLVED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NetworkShape {
    /// How many numbers describe a cell to one side.
    pub channels: usize,
    /// The hidden units of each head.
    pub hidden: usize,
    /// Whether the last [`CONVOLVED`] channels of each side pass through a 3x3 convolution.
    pub convolution: bool,
    /// Whether the heads also give the probability of a draw.
    pub draw_head: bool,
    /// Whether each head has a correction for each weight of the pattern tables.
    #[cfg_attr(feature = "serde", serde(default))]
    pub table_corrections: bool,
}

/// The parameters from the pooled channels to a value and a policy. Matrices have a row for each input.
pub struct Head<S> {
    pub hidden_weights: S,
    pub hidden_biases: S,
    pub value: S,
    /// The policy layer gives the weight of each of a cell's channels in that cell's policy.
    pub policy_weights: S,
    pub policy_biases: S,
    /// Empty without a draw head.
    pub draw: S,
    /// One for each feature of the pattern tables, or none.
    pub corrections: S,
}

impl NetworkShape {
    /// The sizes that the kernels are compiled for.
    pub const CHANNELS: [usize; 3] = [32, 48, 64];
    pub const HIDDEN: [usize; 2] = [32, 64];
    pub const MAX_WIDTH: usize = 2 * Self::CHANNELS[2];
    pub const MAX_HIDDEN: usize = Self::HIDDEN[1];
    /// The shape of every file of version 1.
    pub const VERSION_1: Self = Self {
        channels: 32,
        hidden: 32,
        convolution: false,
        draw_head: false,
        table_corrections: false,
    };

    pub fn is_supported(self) -> bool {
        Self::CHANNELS.contains(&self.channels) && Self::HIDDEN.contains(&self.hidden)
    }

    /// The channels of both sides.
    pub const fn width(self) -> usize {
        2 * self.channels
    }

    /// The channels of each side that are pooled as they are.
    pub const fn plain_channels(self) -> usize {
        if self.convolution { self.channels - CONVOLVED } else { self.channels }
    }

    /// A head's inputs: the sum of each channel over the board, the mover's first, and then the
    /// pattern tables' value.
    pub const fn inputs(self) -> usize {
        self.width() + 1
    }

    /// The size of the embedding table, which comes first: black's channels for each line pattern.
    pub const fn embeddings_len(self) -> usize {
        LinePattern::COUNT * self.channels
    }

    pub fn head_len(self) -> usize {
        self.head_parts().iter().sum()
    }

    pub fn parameter_count(self) -> usize {
        self.embeddings_len() + HEAD_COUNT * self.head_len()
    }

    /// The head at `index` among `heads`, which lie end to end.
    pub fn head<T>(self, heads: &[T], index: usize) -> Head<&[T]> {
        let mut rest = &heads[index * self.head_len()..];
        self.split_head(|len| rest.split_off(..len))
    }

    pub fn head_mut<T>(self, heads: &mut [T], index: usize) -> Head<&mut [T]> {
        let mut rest = &mut heads[index * self.head_len()..];
        self.split_head(|len| rest.split_off_mut(..len))
    }

    pub fn to_bytes(self) -> [u8; 5] {
        let ([a, b], [c, d]) =
            ((self.channels as u16).to_le_bytes(), (self.hidden as u16).to_le_bytes());
        let [draw_head, convolution, corrections] =
            [self.draw_head, self.convolution, self.table_corrections].map(u8::from);
        [a, b, c, d, draw_head | convolution << 1 | corrections << 2]
    }

    /// Parses the bytes of a supported shape.
    pub fn parse(input: &[u8]) -> IResult<&[u8], Self> {
        let shape = |(channels, hidden, flags): (u16, u16, u8)| {
            let [draw_head, convolution, table_corrections] = [1, 2, 4].map(|bit| flags & bit != 0);
            let (channels, hidden) = (channels.into(), hidden.into());
            let shape = Self { channels, hidden, convolution, draw_head, table_corrections };
            (shape.is_supported() && flags < 8).then_some(shape)
        };
        (le_u16, le_u16, byte).map_opt(shape).parse(input)
    }

    /// The lengths of the fields of [`Head`], in order.
    fn head_parts(self) -> [usize; 7] {
        let (hidden, width) = (self.hidden, self.width());
        let draw = if self.draw_head { hidden } else { 0 };
        let corrections = if self.table_corrections { FEATURE_COUNT } else { 0 };
        [self.inputs() * hidden, hidden, hidden, hidden * width, width, draw, corrections]
    }

    fn split_head<S>(self, mut take: impl FnMut(usize) -> Option<S>) -> Head<S> {
        let [
            hidden_weights,
            hidden_biases,
            value,
            policy_weights,
            policy_biases,
            draw,
            corrections,
        ] = self.head_parts().map(|len| take(len).expect("the slice holds the head"));
        Head {
            hidden_weights,
            hidden_biases,
            value,
            policy_weights,
            policy_biases,
            draw,
            corrections,
        }
    }
}

impl fmt::Display for NetworkShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [convolution, draw] =
            [self.convolution, self.draw_head].map(|has| if has { "a" } else { "no" });
        let corrections = if self.table_corrections { "" } else { "no " };
        write!(
            f,
            "{} channels, {convolution} convolution, {} hidden units, {draw} draw head and \
             {corrections}table corrections",
            self.channels, self.hidden
        )
    }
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
