//! The 3x3 depthwise convolution, through which cells see their neighbours.
//!
//! A cell's output is its own input plus half of each of its eight neighbours', less 1/2, clipped to
//! between 0 and 1. An occupied cell has inputs of 0. The feature map is in bytes, so that one cell
//! is one 256-bit vector and saturating addition does the clipping. The map is updated
//! incrementally, and convolved afresh for each value, which is quicker than tracking the hundred
//! outputs that a move changes.
//!
//! What takes `simd` must be inlined into a function from `dispatch!`.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x32, u16x16, u16x32};

use super::packed::{Block, LANES};
use super::parameters::scale;
use crate::game::{Cell, MAX_SIDE, Rules};
use crate::threat::LinePattern;

/// The byte that stands for an input of 1. Outputs are twice as fine, and at most 127.
const INPUT_ONE: u8 = 64;
/// What turns an output into the scale of the plain channels.
const OUTPUT_SHIFT: u32 = (scale::CHANNEL / (2 * INPUT_ONE as i32)).ilog2();
/// The map has a border of zeros.
const STRIDE: usize = MAX_SIDE + 2;
/// A stone changes the inputs up to four cells away, and so the outputs up to five.
const REACH: usize = 5;
/// A move changes the inputs of its own cell, and of up to 32 others.
const MAX_CHANGES: usize = 33;

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Inputs([u8; LANES]);

/// The rows and the columns outside which all outputs are 0.
#[derive(Clone)]
struct Area([Range<usize>; 2]);

/// What it takes to undo a move.
#[derive(Clone)]
struct UndoRecord {
    area: Area,
    places: [u16; MAX_CHANGES],
    inputs: [Inputs; MAX_CHANGES],
    len: usize,
}

pub struct FeatureMap<'a> {
    embeddings: &'a [Block; LinePattern::COUNT],
    sides: [usize; 2],
    inputs: Box<[Inputs; STRIDE * STRIDE]>,
    area: Area,
    /// The first `ply` entries are live; the rest are kept to avoid allocating.
    undo_stack: Vec<UndoRecord>,
    ply: usize,
}

impl<'a> FeatureMap<'a> {
    /// A map of zeros, for a network that has these `embeddings`.
    pub fn new(embeddings: &'a [Block], rules: Rules) -> Option<Self> {
        let (embeddings, sides) = (embeddings.try_into().ok()?, [rules.rows(), rules.cols()]);
        let area = Area(sides.map(|side| side..0));
        Some(Self {
            embeddings,
            sides,
            inputs: Box::new([Inputs::default(); _]),
            area,
            undo_stack: Vec::new(),
            ply: 0,
        })
    }

    /// Notes a stone that was there before the first move.
    pub fn cover(&mut self, stone: Cell) {
        for ((range, side), line) in
            self.area.0.iter_mut().zip(self.sides).zip([stone.row(), stone.col()])
        {
            *range = range.start.min(line.saturating_sub(REACH))
                ..range.end.max(side.min(line + REACH + 1));
        }
    }

    /// Sets the inputs of an empty cell, before the first move.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, cell: Cell, patterns: [LinePattern; 4]) {
        self.inputs[place(cell)] = self.inputs_for(simd, patterns);
    }

    /// Starts a move on `cell`. [`change`](Self::change) must follow for each line neighbour.
    #[inline(always)]
    pub fn make(&mut self, cell: Cell) {
        if self.ply == self.undo_stack.len() {
            let (places, inputs) = ([0; _], [Inputs::default(); _]);
            self.undo_stack.push(UndoRecord { area: self.area.clone(), places, inputs, len: 0 });
        }
        let record = &mut self.undo_stack[self.ply];
        (record.area, record.len) = (self.area.clone(), 0);
        self.ply += 1;
        self.cover(cell);
        self.replace(cell, Inputs::default());
    }

    #[inline(always)]
    pub fn change<S: Simd>(&mut self, simd: S, cell: Cell, patterns: [LinePattern; 4]) {
        self.replace(cell, self.inputs_for(simd, patterns));
    }

    pub fn undo(&mut self) {
        self.ply -= 1;
        let record = &self.undo_stack[self.ply];
        for (&place, &inputs) in record.places[..record.len].iter().zip(&record.inputs) {
            self.inputs[usize::from(place)] = inputs;
        }
        self.area = record.area.clone();
    }

    /// The outputs of one cell, on the scale of the plain channels.
    #[inline(always)]
    pub fn outputs<S: Simd>(&self, simd: S, cell: Cell) -> i16x32<S> {
        let around = &self.inputs[place(cell) - STRIDE - 1..][..2 * STRIDE + 3];
        let columns = [column(simd, around, 0), column(simd, around, 1), column(simd, around, 2)];
        let (low, high) = activate(simd, columns, load(simd, &around[STRIDE + 1])).widen();
        (low.combine(high) << OUTPUT_SHIFT).bitcast()
    }

    /// The outputs summed over the board, on the scale of the plain channels.
    #[inline(always)]
    pub fn sums<S: Simd>(&self, simd: S) -> [i32; LANES] {
        const HIGH: usize = cfg!(target_endian = "little") as usize;
        let (Area([rows, cols]), mut sums) = (&self.area, [0; LANES]);
        // Sixteen rows cannot overflow 16 bits.
        for first in rows.clone().step_by(16) {
            // Bytes are summed in pairs, as words; the sums of the high bytes then tell the two apart.
            let (mut words, mut high_bytes) = (u16x16::splat(simd, 0), u16x16::splat(simd, 0));
            for row in first..rows.end.min(first + 16) {
                let around =
                    &self.inputs[row * STRIDE + cols.start..][..2 * STRIDE + cols.len() + 2];
                let (mut left, mut middle) = (column(simd, around, 0), column(simd, around, 1));
                let above =
                    around[2..].iter().zip(around[STRIDE + 1..].iter().zip(&around[STRIDE + 2..]));
                for ((above, (own, beside)), below) in above.zip(&around[2 * STRIDE + 2..]) {
                    let right = load(simd, above) + load(simd, beside) + load(simd, below);
                    let outputs: u16x16<S> =
                        activate(simd, [left, middle, right], load(simd, own)).bitcast();
                    words += outputs;
                    high_bytes += outputs >> 8;
                    (left, middle) = (middle, right);
                }
            }
            let low_bytes = words - (high_bytes << 8);
            for (lane, pair) in sums.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                pair[HIGH] += i32::from(high_bytes[lane]) << OUTPUT_SHIFT;
                pair[1 - HIGH] += i32::from(low_bytes[lane]) << OUTPUT_SHIFT;
            }
        }
        sums
    }

    #[inline(always)]
    fn replace(&mut self, cell: Cell, inputs: Inputs) {
        let record = &mut self.undo_stack[self.ply - 1];
        record.places[record.len] = place(cell) as u16;
        record.inputs[record.len] = std::mem::replace(&mut self.inputs[place(cell)], inputs);
        record.len += 1;
    }

    /// The sum of the patterns' embeddings, clipped and rounded to bytes.
    #[inline(always)]
    fn inputs_for<S: Simd>(&self, simd: S, patterns: [LinePattern; 4]) -> Inputs {
        const STEP: i16 = scale::CHANNEL as i16 / INPUT_ONE as i16;
        let mut sum = i16x32::splat(simd, STEP / 2);
        for pattern in patterns {
            sum += i16x32::simd_from(simd, self.embeddings[pattern.index()].0);
        }
        let sum: u16x32<S> = (sum.max(0).min(scale::CHANNEL as i16) >> STEP.ilog2()).bitcast();
        let ((low, high), mut inputs) = (sum.split(), Inputs::default());
        low.saturating_narrow(high).store_slice(&mut inputs.0);
        inputs
    }
}

#[inline(always)]
fn place(cell: Cell) -> usize {
    (cell.row() + 1) * STRIDE + cell.col() + 1
}

#[inline(always)]
fn load<S: Simd>(simd: S, inputs: &Inputs) -> u8x32<S> {
    u8x32::simd_from(simd, inputs.0)
}

/// The sum of three inputs, one above the other.
#[inline(always)]
fn column<S: Simd>(simd: S, around: &[Inputs], top: usize) -> u8x32<S> {
    load(simd, &around[top])
        + load(simd, &around[top + STRIDE])
        + load(simd, &around[top + 2 * STRIDE])
}

/// A cell's outputs, from the sums of its three columns and its own inputs.
#[inline(always)]
fn activate<S: Simd>(simd: S, [left, middle, right]: [u8x32<S>; 3], own: u8x32<S>) -> u8x32<S> {
    let sum = left.saturating_add(right).saturating_add(middle.saturating_add(own));
    sum.saturating_sub(u8x32::splat(simd, INPUT_ONE)).min(u8x32::splat(simd, 127))
}
