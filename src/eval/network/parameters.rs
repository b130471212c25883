//! The network's shape: as `f32` while it is trained, and as `i16` in its file.

use bytemuck::{Pod, Zeroable};

use crate::game::{Color, Rule};
use crate::threat::LinePattern;

/// How many numbers describe a cell to one side.
pub const CHANNELS: usize = 32;
/// The channels of both sides.
pub const WIDTH: usize = 2 * CHANNELS;
/// The sum of each channel over the board, the mover's first, and then the tables' value.
pub const INPUTS: usize = WIDTH + 1;
pub const HIDDEN: usize = 32;
pub const HEAD_COUNT: usize = 5;
/// How many quarters of the tables' value and policy the network adds its own to.
pub const TABLE_QUARTERS: i32 = 3;

/// The whole numbers that stand for 1, and the limits that keep every sum from overflowing.
pub mod scale {
    /// A channel of a view, or of a cell, where it is clipped to between 0 and 1.
    pub const CHANNEL: i32 = 512;
    /// An input or a hidden unit of a head.
    pub const UNIT: i32 = 256;
    /// A head's weight.
    pub const WEIGHT: i32 = 256;
    /// A head's input is the sum of a channel over this many cells.
    pub const CELLS_PER_INPUT: i32 = 4;
    /// No parameter, input or hidden unit is further from 0.
    pub const LIMIT: i16 = 4095;
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Parameters<T> {
    /// What each view adds to black's channels; its [swapped](LinePattern::swapped) one adds that to white's.
    pub patterns: [[T; CHANNELS]; LinePattern::COUNT],
    pub heads: [Head<T>; HEAD_COUNT],
}

/// From the [`INPUTS`] to a value and a policy.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Head<T> {
    pub hidden: Layer<T, INPUTS, HIDDEN>,
    pub value: [T; HIDDEN],
    /// Gives the weight of each of a cell's channels in its policy.
    pub policy: Layer<T, HIDDEN, WIDTH>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Layer<T, const IN: usize, const OUT: usize> {
    pub weights: [[T; OUT]; IN],
    pub biases: [T; OUT],
}

/// The types that parameters come in.
pub trait Scalar: Pod {}
impl Scalar for i16 {}
impl Scalar for f32 {}

// SAFETY: these hold nothing but arrays of `T`, for which any bytes will do. Each array is a
// multiple of 64 bytes long, as asserted below, so there is no padding.
unsafe impl<T: Scalar> Zeroable for Parameters<T> {}
// SAFETY: as above.
unsafe impl<T: Scalar> Pod for Parameters<T> {}
// SAFETY: as above.
unsafe impl<T: Scalar> Zeroable for Head<T> {}
// SAFETY: as above.
unsafe impl<T: Scalar> Pod for Head<T> {}
const _: () = assert!(CHANNELS.is_multiple_of(32) && HIDDEN.is_multiple_of(32));

impl<T: Scalar> Parameters<T> {
    pub fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// All of them, in the order of the fields.
    pub fn numbers(&self) -> &[T] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// What `pattern` adds to black's channels and then to white's.
    pub fn row(&self, pattern: LinePattern) -> [T; WIDTH] {
        bytemuck::cast([pattern, pattern.swapped()].map(|pattern| self.patterns[pattern.index()]))
    }
}

/// Which head judges for `mover` under `rule`.
pub fn head_for(rule: Rule, mover: Color) -> usize {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 2 + mover as usize,
        Rule::Caro | Rule::CaroExact => 4,
    }
}
