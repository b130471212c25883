//! The 3x3 convolution in floating point, forwards and backwards; `eval` describes it.
//! Everything here must be inlined into a function from `dispatch!`.

use fearless_simd::prelude::*;

use super::samples::Sample;
use super::vector::{Floats, Lanes, Vectors};
use crate::eval::network::NetworkShape;
use crate::game::{Cell, MAX_SIDE};

/// The maps have a border of zeros.
const STRIDE: usize = MAX_SIDE + 2;
const THRESHOLD: f32 = 0.5;

/// One side's convolved channels on each cell of the board.
struct Map(Floats);

impl Map {
    #[inline(always)]
    fn cells(&mut self) -> &mut [Lanes] {
        self.0.as_chunks_mut().0
    }
}

pub struct Convolution {
    /// The inputs, or the gradients before the activation. It is all zeros between calls.
    scratch: Map,
    /// By colour.
    outputs: [Map; 2],
}

impl Convolution {
    pub fn new() -> Self {
        let map = || Map(Floats::zeros(STRIDE * STRIDE * size_of::<Lanes>() / size_of::<f32>()));
        Self { scratch: map(), outputs: [map(), map()] }
    }

    /// Replaces the convolved channels of the sample's `cells`, and of their `sums`, by the outputs.
    /// Those of the cells go to `inputs` first.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &mut self,
        math: Vectors<S>,
        shape: NetworkShape,
        sample: &Sample,
        (cells, inputs): (&mut [f32], &mut [f32]),
        sums: &mut [f32],
    ) {
        for (side, outputs) in self.outputs.iter_mut().enumerate() {
            let (scratch, outputs, mut sum) =
                (self.scratch.cells(), outputs.cells(), math.load(&[0.0; _]));
            for (index, (channels, &(cell, _))) in
                cells.chunks_exact_mut(shape.width()).zip(sample.cells).enumerate()
            {
                scratch[place(cell)] = *convolved(shape, side, channels);
                inputs.as_chunks_mut().0[2 * index + side] = scratch[place(cell)];
            }
            for row in rows(sample) {
                for place in row {
                    let output = (filter(math, scratch, place) - THRESHOLD).max(0.0).min(1.0);
                    output.store_slice(&mut outputs[place]);
                    sum += output;
                }
            }
            sum.store_slice(convolved(shape, side, sums));
            for (channels, &(cell, _)) in cells.chunks_exact_mut(shape.width()).zip(sample.cells) {
                *convolved(shape, side, channels) = outputs[place(cell)];
                scratch[place(cell)] = [0.0; _];
            }
        }
    }

    /// `cells` hold the gradients before the activation, and get those before the `inputs` were
    /// clipped. The other cells of the board have only the gradient of the `pooled` sums.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &mut self,
        math: Vectors<S>,
        shape: NetworkShape,
        sample: &Sample,
        (cells, inputs): (&mut [f32], &[f32]),
        pooled: &mut [f32],
    ) {
        for (side, outputs) in self.outputs.iter_mut().enumerate() {
            let (scratch, outputs, pooled) =
                (self.scratch.cells(), outputs.cells(), math.load(convolved(shape, side, pooled)));
            for row in rows(sample) {
                for place in row {
                    math.unclipped(pooled, math.load(&outputs[place]), 1.0)
                        .store_slice(&mut scratch[place]);
                }
            }
            for (channels, &(cell, _)) in cells.chunks_exact_mut(shape.width()).zip(sample.cells) {
                scratch[place(cell)] = *convolved(shape, side, channels);
            }
            // The filter is symmetric, and so its own transpose.
            for (index, (channels, &(cell, _))) in
                cells.chunks_exact_mut(shape.width()).zip(sample.cells).enumerate()
            {
                let input = math.load(&inputs.as_chunks().0[2 * index + side]);
                math.unclipped(filter(math, scratch, place(cell)), input, 1.0)
                    .store_slice(convolved(shape, side, channels));
            }
            rows(sample).for_each(|row| scratch[row].fill([0.0; _]));
        }
    }
}

/// A cell's own numbers, plus half of each neighbour's.
#[inline(always)]
fn filter<S: Simd>(math: Vectors<S>, map: &[Lanes], place: usize) -> fearless_simd::f32x16<S> {
    let around = &map[place - STRIDE - 1..][..2 * STRIDE + 3];
    let mut neighbours = math.load(&around[STRIDE]) + math.load(&around[STRIDE + 2]);
    for col in 0..3 {
        neighbours += math.load(&around[col]) + math.load(&around[2 * STRIDE + col]);
    }
    neighbours.mul_add(0.5, math.load(&around[STRIDE + 1]))
}

/// The convolved channels of one side, among those of both.
#[inline(always)]
fn convolved(shape: NetworkShape, side: usize, channels: &mut [f32]) -> &mut Lanes {
    channels[..(side + 1) * shape.channels].last_chunk_mut().expect("a side has that many channels")
}

/// The places of the board, row by row.
#[inline(always)]
fn rows(sample: &Sample) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let cols = sample.rules.cols();
    (1..=sample.rules.rows()).map(move |row| row * STRIDE + 1..row * STRIDE + 1 + cols)
}

#[inline(always)]
fn place(cell: Cell) -> usize {
    (cell.row() + 1) * STRIDE + cell.col() + 1
}
