//! The 3x3 depthwise convolution, through which cells see their neighbours.
//!
//! A cell's output is its own input plus half of each of its eight neighbours', less 1/2, clipped
//! to between 0 and 1. An occupied cell has inputs of 0. The feature map is in bytes, so that one
//! cell is one 256-bit vector and saturating addition does the clipping. The map is updated
//! incrementally, but convolved from scratch for each evaluation. That is quicker than tracking the
//! hundred outputs that a move changes.
//!
//! Every function that takes `simd` must be inlined into a function from `dispatch!`.

use std::marker::PhantomData;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x32, u16x8, u16x16, u16x32};

use super::packed::{Block, LANES};
use super::parameters::scale;
use crate::game::{Cell, MAX_SIDE, Rules};
use crate::threat::LinePattern;

/// The byte that stands for an input of 1. Outputs are twice as fine.
const INPUT_ONE: u8 = 64;
const MAX_OUTPUT: u8 = 127;
/// The left shift from an output byte to the scale of the plain channels.
const OUTPUT_SHIFT: u32 = (scale::CHANNEL / (2 * INPUT_ONE as i32)).ilog2();
/// The map has a border of zeros, and a spare row because rows are summed in pairs.
const STRIDE: usize = MAX_SIDE + 2;
const MAP_LEN: usize = STRIDE * (STRIDE + 1);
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
    inputs: Box<[Inputs; MAP_LEN]>,
    area: Area,
    /// The first `ply` entries are live; the rest are kept to avoid allocating.
    undo_stack: Vec<UndoRecord>,
    ply: usize,
}

impl<'a> FeatureMap<'a> {
    /// A map of zeros.
    pub fn new(embeddings: &'a [Block; LinePattern::COUNT], rules: Rules) -> Self {
        let sides = [rules.rows(), rules.cols()];
        let area = Area(sides.map(|side| side..0));
        Self {
            embeddings,
            sides,
            inputs: Box::new([Inputs::default(); _]),
            area,
            undo_stack: Vec::new(),
            ply: 0,
        }
    }

    /// Grows the area to include all outputs that `stone` can affect.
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
        let lanes = Lanes::<S, u8x32<S>>::at(simd, 0);
        let columns = [lanes.column(around, 0), lanes.column(around, 1), lanes.column(around, 2)];
        let (low, high) = activate(columns, lanes.load(&around[STRIDE + 1]), MAX_OUTPUT).widen();
        (low.combine(high) << OUTPUT_SHIFT).bitcast()
    }

    /// The outputs summed over the board, on the scale of the plain channels.
    #[inline(always)]
    pub fn sums<S: Simd>(&self, simd: S) -> [i32; LANES] {
        let mut sums = [0; LANES];
        if S::u8s::LEN >= LANES {
            self.add_outputs::<S, _, u16x16<S>>(Lanes::at(simd, 0), &mut sums);
        } else {
            // All the channels at once would not fit in 128-bit registers.
            for first in [0, LANES / 2] {
                self.add_outputs::<S, _, u16x8<S>>(Lanes::at(simd, first), &mut sums);
            }
        }
        sums
    }

    /// Adds the outputs of some channels to their `sums`. `W` is the vector `V` seen as words.
    #[inline(always)]
    fn add_outputs<S: Simd, V: ByteVector<S>, W: SimdInt<S, Element = u16, ByteVector = V>>(
        &self,
        lanes: Lanes<S, V>,
        sums: &mut [i32; LANES],
    ) {
        const HIGH: usize = cfg!(target_endian = "little") as usize;
        let Area([rows, cols]) = &self.area;
        // Sixteen rows cannot overflow 16 bits.
        for first in rows.clone().step_by(16) {
            // Two neighbouring bytes are summed as one 16-bit word. The high bytes are also summed
            // alone, so that the low bytes' sum can be recovered.
            let (mut words, mut high_bytes) = (W::splat(lanes.simd, 0), W::splat(lanes.simd, 0));
            // Two rows at a time share their loads, and the sum of their outputs fits in a byte.
            for row in (first..rows.end.min(first + 16)).step_by(2) {
                let around =
                    &self.inputs[row * STRIDE + cols.start..][..3 * STRIDE + cols.len() + 2];
                let lower_max = if row + 1 < rows.end { MAX_OUTPUT } else { 0 };
                let mut upper = [lanes.column(around, 0), lanes.column(around, 1)];
                let mut lower = [lanes.column(around, STRIDE), lanes.column(around, STRIDE + 1)];
                for window in around[1..].windows(3 * STRIDE + 2) {
                    let right = [lanes.column(window, 1), lanes.column(window, STRIDE + 1)];
                    let own = [lanes.load(&window[STRIDE]), lanes.load(&window[2 * STRIDE])];
                    let outputs: W = (activate([upper[0], upper[1], right[0]], own[0], MAX_OUTPUT)
                        + activate([lower[0], lower[1], right[1]], own[1], lower_max))
                    .bitcast();
                    words += outputs;
                    high_bytes += outputs >> 8;
                    (upper, lower) = ([upper[1], right[0]], [lower[1], right[1]]);
                }
            }
            let low_bytes = words - (high_bytes << 8);
            let pairs = sums[lanes.first..][..V::LEN].as_chunks_mut::<2>().0;
            for (lane, pair) in pairs.iter_mut().enumerate() {
                pair[HIGH] += i32::from(high_bytes[lane]) << OUTPUT_SHIFT;
                pair[1 - HIGH] += i32::from(low_bytes[lane]) << OUTPUT_SHIFT;
            }
        }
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

/// A cell's outputs, at most `max`, from the sums of its three columns and its own inputs.
#[inline(always)]
fn activate<S: Simd, V: ByteVector<S>>([left, middle, right]: [V; 3], own: V, max: u8) -> V {
    let sum = left.saturating_add(right).saturating_add(middle.saturating_add(own));
    sum.saturating_sub(INPUT_ONE).min(max)
}

trait ByteVector<S: Simd>: SimdInt<S, Element = u8, ByteVector = Self> {}
impl<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>> ByteVector<S> for V {}

/// The channels that one vector `V` holds, from the `first` on.
#[derive(Clone, Copy)]
struct Lanes<S, V> {
    simd: S,
    first: usize,
    vector: PhantomData<V>,
}

impl<S: Simd, V: ByteVector<S>> Lanes<S, V> {
    #[inline(always)]
    fn at(simd: S, first: usize) -> Self {
        Self { simd, first, vector: PhantomData }
    }

    #[inline(always)]
    fn load(self, inputs: &Inputs) -> V {
        V::from_slice(self.simd, &inputs.0[self.first..][..V::LEN])
    }

    /// The sum of three inputs, one above the other.
    #[inline(always)]
    fn column(self, around: &[Inputs], top: usize) -> V {
        self.load(&around[top])
            + self.load(&around[top + STRIDE])
            + self.load(&around[top + 2 * STRIDE])
    }
}
