//! The network's arithmetic, written once for every instruction set. It is all in whole numbers, so
//! they agree bit for bit.
//!
//! Everything here must be inlined into the function that `dispatch!` compiles for each set.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::packed::{Aligned, PackedHead, PackedLayer, Row};
use super::parameters::{HIDDEN, INPUTS, TABLE_QUARTERS, WIDTH, scale};
use crate::eval::scale::{POLICY_DOUBLING, VALUE_SCALE};
use crate::game::Cell;
use crate::threat::{LinePattern, PatternBoard, PatternChange};

const LANES: usize = 32;
const VECTORS: usize = WIDTH / LANES;

/// Each channel, summed over the empty cells.
pub type Sums = Aligned<[i32; WIDTH]>;

/// The channels of one cell, or what one move adds to their sums: 33 cells cannot overflow.
#[derive(Clone, Copy)]
struct Channels<S: Simd>([i16x32<S>; VECTORS]);

impl<S: Simd> Channels<S> {
    #[inline(always)]
    fn load(simd: S, numbers: &[i16; WIDTH]) -> Self {
        let mut vectors = [i16x32::splat(simd, 0); VECTORS];
        for (vector, &lanes) in vectors.iter_mut().zip(numbers.as_chunks::<LANES>().0) {
            *vector = lanes.simd_into(simd);
        }
        Self(vectors)
    }

    #[inline(always)]
    fn of_cell(simd: S, rows: &[Row], [pattern, others @ ..]: [LinePattern; 4]) -> Self {
        Self::of_patterns(simd, rows, others)
            .plus(Self::of_pattern(simd, rows, pattern))
            .clipped(simd)
    }

    #[inline(always)]
    fn of_patterns(simd: S, rows: &[Row], [a, b, c]: [LinePattern; 3]) -> Self {
        Self::of_pattern(simd, rows, a)
            .plus(Self::of_pattern(simd, rows, b))
            .plus(Self::of_pattern(simd, rows, c))
    }

    #[inline(always)]
    fn of_pattern(simd: S, rows: &[Row], pattern: LinePattern) -> Self {
        Self::load(simd, &rows[pattern.index()].0)
    }

    #[inline(always)]
    fn plus(mut self, other: Self) -> Self {
        for (vector, other) in self.0.iter_mut().zip(other.0) {
            *vector += other;
        }
        self
    }

    #[inline(always)]
    fn minus(mut self, other: Self) -> Self {
        for (vector, other) in self.0.iter_mut().zip(other.0) {
            *vector -= other;
        }
        self
    }

    #[inline(always)]
    fn clipped(mut self, simd: S) -> Self {
        for vector in &mut self.0 {
            *vector = clip(simd, *vector, scale::CHANNEL as i16);
        }
        self
    }

    #[inline(always)]
    fn add_to(self, simd: S, sums: &mut Sums) {
        for (vector, sums) in self.0.into_iter().zip(sums.0.as_chunks_mut::<LANES>().0) {
            let (low, high) = vector.widen();
            for (half, sums) in [low, high].into_iter().zip(sums.as_chunks_mut::<16>().0) {
                (half + i32x16::simd_from(simd, *sums)).store_slice(sums);
            }
        }
    }
}

/// The sums over `cells`, from nothing.
#[inline(always)]
pub fn sum<S: Simd>(simd: S, rows: &[Row], patterns: &PatternBoard, cells: &[Cell]) -> Sums {
    let mut sums = Aligned([0; WIDTH]);
    for &cell in cells {
        Channels::of_cell(simd, rows, patterns.of(cell)).add_to(simd, &mut sums);
    }
    sums
}

/// Makes a move in `patterns`, and brings `sums` up to date.
#[inline(always)]
pub fn update<S: Simd>(
    simd: S,
    rows: &[Row],
    patterns: &mut PatternBoard,
    cell: Cell,
    sums: &mut Sums,
) {
    let taken = Channels::of_cell(simd, rows, patterns.of(cell));
    let mut gain = Channels::load(simd, &[0; WIDTH]).minus(taken);
    patterns.make(
        cell,
        #[inline(always)]
        |PatternChange { before, after, others }| {
            let others = Channels::of_patterns(simd, rows, others);
            let before = others.plus(Channels::of_pattern(simd, rows, before)).clipped(simd);
            let after = others.plus(Channels::of_pattern(simd, rows, after)).clipped(simd);
            gain = gain.plus(after.minus(before));
        },
    );
    gain.add_to(simd, sums);
}

/// The mover's value.
#[inline(always)]
pub fn value<S: Simd>(simd: S, head: &PackedHead, sums: &Sums, table_value: i32) -> i32 {
    let mut products = i32x16::splat(simd, 0);
    let hidden = hidden(simd, head, sums, table_value);
    for (&units, &weights) in
        hidden.as_chunks::<LANES>().0.iter().zip(head.value.as_chunks::<LANES>().0)
    {
        products +=
            i16x32::simd_from(simd, units).pairwise_dot_product(i16x32::simd_from(simd, weights));
    }
    table_value * TABLE_QUARTERS / 4
        + products.reduce_sum() / scale::UNIT * VALUE_SCALE / scale::WEIGHT
}

/// Turns the tables' policy of each of `cells` into the network's.
#[inline(always)]
pub fn policy<S: Simd>(
    simd: S,
    (rows, head): (&[Row], &PackedHead),
    (patterns, sums, table_value): (&PatternBoard, &Sums, i32),
    cells: &[Cell],
    policies: &mut [i32],
) {
    const PER_NAT: i32 = (POLICY_DOUBLING as f64 / std::f64::consts::LN_2) as i32;
    let policy_weights = apply(simd, &head.policy, &hidden(simd, head, sums, table_value));
    let policy_weights =
        Channels::load(simd, &narrow::<S, WIDTH, { scale::UNIT }>(simd, &policy_weights));
    for (&cell, policy) in cells.iter().zip(policies) {
        let mut products = i32x16::splat(simd, 0);
        for (channels, policy_weights) in
            Channels::of_cell(simd, rows, patterns.of(cell)).0.into_iter().zip(policy_weights.0)
        {
            products += channels.pairwise_dot_product(policy_weights);
        }
        let own = (products.reduce_sum() >> scale::CHANNEL.ilog2()) * PER_NAT;
        *policy = (*policy * (TABLE_QUARTERS * scale::WEIGHT / 4) + own) >> scale::WEIGHT.ilog2();
    }
}

#[inline(always)]
fn hidden<S: Simd>(simd: S, head: &PackedHead, sums: &Sums, table_value: i32) -> [i16; HIDDEN] {
    const PER_INPUT: i32 = scale::CHANNEL * scale::CELLS_PER_INPUT / scale::UNIT;
    let (mut inputs, limit) = ([0; INPUTS.next_multiple_of(2)], i32::from(scale::LIMIT));
    inputs[..WIDTH]
        .copy_from_slice(&clipped_relu(simd, narrow::<S, WIDTH, PER_INPUT>(simd, &sums.0)));
    inputs[WIDTH] = (table_value * scale::UNIT / VALUE_SCALE).clamp(-limit, limit) as i16;
    clipped_relu(
        simd,
        narrow::<S, HIDDEN, { scale::WEIGHT }>(simd, &apply(simd, &head.hidden, &inputs)),
    )
}

#[inline(always)]
fn apply<S: Simd, const PAIRS: usize, const OUT: usize>(
    simd: S,
    layer: &PackedLayer<PAIRS, OUT>,
    inputs: &[i16],
) -> [i32; OUT] {
    let mut outputs = layer.biases;
    for (part, outputs) in outputs.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let mut total = i32x16::simd_from(simd, *outputs);
        for (&pair, weights) in inputs.as_chunks::<2>().0.iter().zip(&layer.weights) {
            let pair: i16x32<S> = i32x16::splat(simd, bytemuck::cast(pair)).bitcast();
            let weights = weights.0.as_flattened().as_chunks::<LANES>().0[part];
            total += pair.pairwise_dot_product(i16x32::simd_from(simd, weights));
        }
        total.store_slice(outputs);
    }
    outputs
}

/// Each number over `DIVISOR`, a power of two, rounded down and saturated.
#[inline(always)]
fn narrow<S: Simd, const N: usize, const DIVISOR: i32>(simd: S, wide: &[i32; N]) -> [i16; N] {
    let mut narrow = [0; N];
    for (narrow, wide) in
        narrow.as_chunks_mut::<LANES>().0.iter_mut().zip(wide.as_chunks::<LANES>().0)
    {
        let low = i32x16::from_slice(simd, &wide[..16]) >> DIVISOR.ilog2();
        let high = i32x16::from_slice(simd, &wide[16..]) >> DIVISOR.ilog2();
        low.saturating_narrow(high).store_slice(narrow);
    }
    narrow
}

#[inline(always)]
fn clipped_relu<S: Simd, const N: usize>(simd: S, mut units: [i16; N]) -> [i16; N] {
    for units in units.as_chunks_mut::<LANES>().0 {
        clip(simd, (*units).simd_into(simd), scale::LIMIT).store_slice(units);
    }
    units
}

#[inline(always)]
fn clip<S: Simd>(simd: S, vector: i16x32<S>, most: i16) -> i16x32<S> {
    vector.max(i16x32::splat(simd, 0)).min(i16x32::splat(simd, most))
}
