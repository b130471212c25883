//! The network's arithmetic, written once for every instruction set. It uses only integers, so all
//! sets give identical results.
//!
//! Everything here must be inlined into the function that `dispatch!` compiles for each set.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::convolution::FeatureMap;
use super::packed::{Aligned, Bank, LANES, OutputBlock, PackedHead};
use super::parameters::{HIDDEN, MAX_BANKS, TABLE_QUARTERS, scale};
use crate::eval::{POLICY_DOUBLING, VALUE_SCALE};
use crate::game::Cell;
use crate::threat::{LinePattern, PatternBoard, PatternChange};

/// A bank of channels for black and for white, each summed over the empty cells.
pub type Sums = [Aligned<[i32; LANES]>; 2];
pub const NO_SUMS: Sums = [Aligned([0; LANES]); 2];
/// The activations of the hidden layer.
pub type Hidden = [i16; HIDDEN];

/// One bank's channels for both colours: either a cell's values, or the change that one move makes
/// to the sums. A move changes at most 33 cells, which cannot overflow 16 bits.
#[derive(Clone, Copy)]
struct Channels<S: Simd>([i16x32<S>; 2]);

impl<S: Simd> Channels<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self([i16x32::splat(simd, 0); 2])
    }

    #[inline(always)]
    fn of_cell(simd: S, bank: &Bank, [first, others @ ..]: [LinePattern; 4]) -> Self {
        Self::of_patterns(simd, bank, others)
            .plus(Self::of_pattern(simd, bank, first))
            .clipped(simd)
    }

    #[inline(always)]
    fn of_patterns(simd: S, bank: &Bank, [a, b, c]: [LinePattern; 3]) -> Self {
        Self::of_pattern(simd, bank, a)
            .plus(Self::of_pattern(simd, bank, b))
            .plus(Self::of_pattern(simd, bank, c))
    }

    #[inline(always)]
    fn of_pattern(simd: S, bank: &Bank, pattern: LinePattern) -> Self {
        let [black, white] = &bank[pattern.index()];
        Self([black.0.simd_into(simd), white.0.simd_into(simd)])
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
            *vector = clamp(simd, *vector, 0, scale::CHANNEL as i16);
        }
        self
    }

    /// Writes `before` plus these channels to `after`.
    #[inline(always)]
    fn add(self, simd: S, before: &Sums, after: &mut Sums) {
        for ((vector, before), after) in self.0.into_iter().zip(before).zip(after) {
            let (low, high) = vector.widen();
            (low + i32x16::from_slice(simd, &before.0[..16])).store_slice(&mut after.0[..16]);
            (high + i32x16::from_slice(simd, &before.0[16..])).store_slice(&mut after.0[16..]);
        }
    }
}

/// A full refresh: each bank's sums over `cells`.
#[inline(always)]
pub fn refresh<S: Simd>(
    simd: S,
    banks: &[Box<Bank>],
    patterns: &PatternBoard,
    cells: &[Cell],
    map: &mut FeatureMap,
) -> Vec<Sums> {
    let mut sums = vec![NO_SUMS; banks.len()];
    for &cell in cells {
        for (bank, sums) in banks.iter().zip(&mut sums) {
            Channels::of_cell(simd, bank, patterns.of(cell)).add(simd, &{ *sums }, sums);
        }
        map.set(simd, cell, patterns.of(cell));
    }
    sums
}

/// An incremental update: makes a move in `patterns`, and computes the sums `after` it.
#[inline(always)]
pub fn update<S: Simd>(
    simd: S,
    banks: &[Box<Bank>],
    state: (&mut PatternBoard, &mut FeatureMap),
    cell: Cell,
    sums: (&[Sums], &mut [Sums]),
) {
    // A constant number of banks lets the compiler keep the changes in registers.
    match banks {
        [only] => update_banks(simd, [only], state, cell, sums),
        [first, second] => update_banks(simd, [first, second], state, cell, sums),
        _ => unreachable!("a network has one bank or two"),
    }
}

#[inline(always)]
fn update_banks<S: Simd, const BANKS: usize>(
    simd: S,
    banks: [&Bank; BANKS],
    (patterns, map): (&mut PatternBoard, &mut FeatureMap),
    cell: Cell,
    (before, after): (&[Sums], &mut [Sums]),
) {
    let mut gains = [Channels::zero(simd); BANKS];
    for (gain, bank) in gains.iter_mut().zip(banks) {
        *gain = gain.minus(Channels::of_cell(simd, bank, patterns.of(cell)));
    }
    map.make(cell);
    patterns.make(
        cell,
        #[inline(always)]
        |PatternChange { cell, before, after, others, .. }| {
            map.change(simd, cell, [after, others[0], others[1], others[2]]);
            for (gain, bank) in gains.iter_mut().zip(banks) {
                let others = Channels::of_patterns(simd, bank, others);
                let old = others.plus(Channels::of_pattern(simd, bank, before)).clipped(simd);
                let new = others.plus(Channels::of_pattern(simd, bank, after)).clipped(simd);
                *gain = gain.plus(new.minus(old));
            }
        },
    );
    for ((gain, before), after) in gains.into_iter().zip(before).zip(after) {
        gain.add(simd, before, after);
    }
}

/// Computes the `hidden` layer, and returns the mover's value.
#[inline(always)]
pub fn value<S: Simd>(
    simd: S,
    head: &PackedHead,
    (sums, map): (&[Sums], &FeatureMap),
    table_value: i32,
    hidden: &mut Hidden,
) -> i32 {
    let (mut inputs, limit) = ([[0; LANES]; 2 * MAX_BANKS + 2], i32::from(scale::LIMIT));
    let sums = sums.as_flattened();
    for (inputs, sums) in inputs.iter_mut().zip(sums) {
        pool(simd, &sums.0).store_slice(inputs);
    }
    pool(simd, &map.sums(simd)).store_slice(&mut inputs[sums.len()]);
    inputs[sums.len() + 1][0] =
        (table_value * scale::UNIT / VALUE_SCALE).clamp(-limit, limit) as i16;
    for (units, block) in hidden.as_chunks_mut::<LANES>().0.iter_mut().zip(&head.hidden) {
        clamp(simd, dense(simd, block, inputs.as_flattened()), 0, scale::LIMIT).store_slice(units);
    }
    table_value * TABLE_QUARTERS / 4 + dot(simd, hidden, &head.value) * VALUE_SCALE / scale::WEIGHT
}

/// Turns the pattern tables' policy of each of `cells` into the network's.
#[inline(always)]
pub fn policy<S: Simd>(
    simd: S,
    (banks, head): (&[Box<Bank>], &PackedHead),
    (patterns, map, hidden): (&PatternBoard, &FeatureMap, &Hidden),
    cells: &[Cell],
    policies: &mut [i32],
) {
    const PER_NAT: i32 = (POLICY_DOUBLING as f64 / std::f64::consts::LN_2) as i32;

    let (plain, convolved) = head.policy.as_chunks::<2>();
    let convolved = policy_weights(simd, &convolved[0], hidden);
    let mut weights = [Channels::zero(simd); MAX_BANKS];
    for (weights, [black, white]) in weights.iter_mut().zip(plain) {
        *weights =
            Channels([policy_weights(simd, black, hidden), policy_weights(simd, white, hidden)]);
    }
    for (&cell, policy) in cells.iter().zip(policies) {
        let mut products = map.outputs(simd, cell).pairwise_dot_product(convolved);
        for (bank, weights) in banks.iter().zip(&weights) {
            let [black, white] = Channels::of_cell(simd, bank, patterns.of(cell)).0;
            products += black.pairwise_dot_product(weights.0[0]);
            products += white.pairwise_dot_product(weights.0[1]);
        }
        let own = (products.reduce_sum() >> scale::CHANNEL.ilog2()) * PER_NAT;
        *policy = (*policy * (TABLE_QUARTERS * scale::WEIGHT / 4) + own) >> scale::WEIGHT.ilog2();
    }
}

/// One block of the policy layer's outputs, which weight a cell's channels.
#[inline(always)]
fn policy_weights<S: Simd>(simd: S, block: &OutputBlock, hidden: &Hidden) -> i16x32<S> {
    clamp(simd, dense(simd, block, hidden), -scale::POLICY_LIMIT, scale::POLICY_LIMIT)
}

/// The inputs of a head, from a block of sums over the board.
#[inline(always)]
fn pool<S: Simd>(simd: S, sums: &[i32; LANES]) -> i16x32<S> {
    const SHIFT: u32 = (scale::CHANNEL * scale::CELLS_PER_INPUT / scale::UNIT).ilog2();
    let (low, high) =
        (i32x16::from_slice(simd, &sums[..16]), i32x16::from_slice(simd, &sums[16..]));
    clamp(simd, (low >> SHIFT).saturating_narrow(high >> SHIFT), 0, scale::LIMIT)
}

/// One block of a dense layer's outputs, saturated.
#[inline(always)]
fn dense<S: Simd>(simd: S, block: &OutputBlock, inputs: &[i16]) -> i16x32<S> {
    let mut low = i32x16::from_slice(simd, &block.biases[..16]);
    let mut high = i32x16::from_slice(simd, &block.biases[16..]);
    for (&pair, weights) in inputs.as_chunks::<2>().0.iter().zip(&block.weights) {
        let pair: i16x32<S> = i32x16::splat(simd, bytemuck::cast(pair)).bitcast();
        let weights = weights.0.as_flattened();
        low += pair.pairwise_dot_product(i16x32::from_slice(simd, &weights[..LANES]));
        high += pair.pairwise_dot_product(i16x32::from_slice(simd, &weights[LANES..]));
    }
    (low >> scale::WEIGHT.ilog2()).saturating_narrow(high >> scale::WEIGHT.ilog2())
}

/// An output of the hidden layer, on the scale of the weights.
#[inline(always)]
fn dot<S: Simd>(simd: S, hidden: &Hidden, weights: &[i16]) -> i32 {
    let mut products = i32x16::splat(simd, 0);
    for (&units, &weights) in
        hidden.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0)
    {
        products +=
            i16x32::simd_from(simd, units).pairwise_dot_product(i16x32::simd_from(simd, weights));
    }
    products.reduce_sum() / scale::UNIT
}

#[inline(always)]
fn clamp<S: Simd>(simd: S, vector: i16x32<S>, min: i16, max: i16) -> i16x32<S> {
    vector.max(i16x32::splat(simd, min)).min(i16x32::splat(simd, max))
}
