//! The network's arithmetic, written once for every instruction set. It is all in integers, so they
//! agree bit for bit. `N` is the number of blocks that both sides' plain channels fill.
//!
//! Everything here must be inlined into the function that `dispatch!` compiles for each set.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::convolution::FeatureMap;
use super::packed::{Aligned, Block, LANES, OutputBlock, PackedHead};
use super::parameters::{TABLE_QUARTERS, scale};
use super::shape::NetworkShape;
use crate::eval::{POLICY_DOUBLING, VALUE_SCALE};
use crate::game::Cell;
use crate::threat::{LinePattern, PatternBoard, PatternChange};

/// A block of channels, each summed over the empty cells.
pub type SumBlock = Aligned<[i32; LANES]>;
/// The activations of the hidden layer. A smaller layer leaves the end unused.
pub type Hidden = [i16; NetworkShape::MAX_HIDDEN];

/// The channels of one cell, or what one move adds to their sums: 33 cells cannot overflow.
#[derive(Clone, Copy)]
struct Channels<S: Simd, const N: usize>([i16x32<S>; N]);

impl<S: Simd, const N: usize> Channels<S, N> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self([i16x32::splat(simd, 0); N])
    }

    #[inline(always)]
    fn of_cell(simd: S, embeddings: &[Block], [first, others @ ..]: [LinePattern; 4]) -> Self {
        Self::of_patterns(simd, embeddings, others)
            .plus(Self::of_pattern(simd, embeddings, first))
            .clipped(simd)
    }

    #[inline(always)]
    fn of_patterns(simd: S, embeddings: &[Block], [a, b, c]: [LinePattern; 3]) -> Self {
        Self::of_pattern(simd, embeddings, a)
            .plus(Self::of_pattern(simd, embeddings, b))
            .plus(Self::of_pattern(simd, embeddings, c))
    }

    #[inline(always)]
    fn of_pattern(simd: S, embeddings: &[Block], pattern: LinePattern) -> Self {
        let mut channels = Self::zero(simd);
        for (vector, block) in
            channels.0.iter_mut().zip(&embeddings.as_chunks::<N>().0[pattern.index()])
        {
            *vector = block.0.simd_into(simd);
        }
        channels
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
    fn add(self, simd: S, before: &[SumBlock], after: &mut [SumBlock]) {
        for ((vector, before), after) in self.0.into_iter().zip(&before[..N]).zip(&mut after[..N]) {
            let (low, high) = vector.widen();
            (low + i32x16::from_slice(simd, &before.0[..16])).store_slice(&mut after.0[..16]);
            (high + i32x16::from_slice(simd, &before.0[16..])).store_slice(&mut after.0[16..]);
        }
    }
}

/// A full refresh: the sums over `cells`.
#[inline(always)]
pub fn refresh<S: Simd, const N: usize>(
    simd: S,
    embeddings: &[Block],
    patterns: &PatternBoard,
    cells: &[Cell],
    map: &mut Option<FeatureMap>,
) -> Vec<SumBlock> {
    let mut sums = [Aligned([0; LANES]); N];
    for &cell in cells {
        Channels::<S, N>::of_cell(simd, embeddings, patterns.of(cell)).add(
            simd,
            &{ sums },
            &mut sums,
        );
        if let Some(map) = map {
            map.set(simd, cell, patterns.of(cell));
        }
    }
    sums.to_vec()
}

/// An incremental update: makes a move in `patterns`, and computes the sums `after` it.
#[inline(always)]
pub fn update<S: Simd, const N: usize>(
    simd: S,
    embeddings: &[Block],
    (patterns, map): (&mut PatternBoard, &mut Option<FeatureMap>),
    cell: Cell,
    (before, after): (&[SumBlock], &mut [SumBlock]),
) {
    // A known length removes the bounds checks' loads from the loop.
    let embeddings = &embeddings[..N * LinePattern::COUNT];
    let taken = Channels::<S, N>::of_cell(simd, embeddings, patterns.of(cell));
    let mut gain = Channels::zero(simd).minus(taken);
    if let Some(map) = map {
        map.make(cell);
    }
    patterns.make(
        cell,
        #[inline(always)]
        |PatternChange { cell, before, after, others }| {
            if let Some(map) = map {
                map.change(simd, cell, [after, others[0], others[1], others[2]]);
            }
            let others = Channels::of_patterns(simd, embeddings, others);
            let before = others.plus(Channels::of_pattern(simd, embeddings, before)).clipped(simd);
            let after = others.plus(Channels::of_pattern(simd, embeddings, after)).clipped(simd);
            gain = gain.plus(after.minus(before));
        },
    );
    gain.add(simd, before, after);
}

/// Computes the `hidden` layer, and returns the mover's value.
#[inline(always)]
pub fn value<S: Simd, const N: usize>(
    simd: S,
    head: &PackedHead,
    (sums, map): (&[SumBlock], &Option<FeatureMap>),
    table_value: i32,
    hidden: &mut Hidden,
) -> i32 {
    let (mut inputs, limit) = ([0; NetworkShape::MAX_WIDTH + LANES], i32::from(scale::LIMIT));
    let blocks = inputs.as_chunks_mut::<LANES>().0;
    for (inputs, sums) in blocks.iter_mut().zip(&sums[..N]) {
        pool(simd, &sums.0).store_slice(inputs);
    }
    if let Some(map) = map {
        pool(simd, &map.sums(simd)).store_slice(&mut blocks[N]);
    }
    inputs[(N + usize::from(map.is_some())) * LANES] =
        (table_value * scale::UNIT / VALUE_SCALE).clamp(-limit, limit) as i16;
    for (units, block) in hidden.as_chunks_mut::<LANES>().0.iter_mut().zip(&head.hidden) {
        clamp(simd, dense(simd, block, &inputs), 0, scale::LIMIT).store_slice(units);
    }
    let value = table_value * TABLE_QUARTERS / 4
        + dot(simd, hidden, &head.value) * VALUE_SCALE / scale::WEIGHT;
    if head.draw.is_empty() { value } else { discount_draws(value, dot(simd, hidden, &head.draw)) }
}

/// Turns the pattern tables' policy of each of `cells` into the network's.
#[inline(always)]
pub fn policy<S: Simd, const N: usize>(
    simd: S,
    (embeddings, head): (&[Block], &PackedHead),
    (patterns, map, hidden): (&PatternBoard, &Option<FeatureMap>, &Hidden),
    cells: &[Cell],
    policies: &mut [i32],
) {
    const PER_NAT: i32 = (POLICY_DOUBLING as f64 / std::f64::consts::LN_2) as i32;

    let embeddings = &embeddings[..N * LinePattern::COUNT];
    let mut weights = Channels::<S, N>::zero(simd);
    for (weights, block) in weights.0.iter_mut().zip(&head.policy) {
        *weights = dense(simd, block, hidden);
    }
    #[expect(
        clippy::manual_map,
        reason = "a closure would not be compiled for this instruction set"
    )]
    let convolved = match map {
        Some(map) => Some((map, dense(simd, &head.policy[N], hidden))),
        None => None,
    };
    for (&cell, policy) in cells.iter().zip(policies) {
        let channels = Channels::<S, N>::of_cell(simd, embeddings, patterns.of(cell));
        let mut products = i32x16::splat(simd, 0);
        for (channels, weights) in channels.0.into_iter().zip(weights.0) {
            products += channels.pairwise_dot_product(weights);
        }
        if let Some((map, weights)) = convolved {
            products += map.outputs(simd, cell).pairwise_dot_product(weights);
        }
        let own = (products.reduce_sum() >> scale::CHANNEL.ilog2()) * PER_NAT;
        *policy = (*policy * (TABLE_QUARTERS * scale::WEIGHT / 4) + own) >> scale::WEIGHT.ilog2();
    }
}

/// `value` is the logit of a win given that the game is decided. Scaled by the probability of
/// that, it is to first order the logit of the expected score. `draw_logit` is in 256ths.
pub fn discount_draws(value: i32, draw_logit: i32) -> i32 {
    // e^x is 2^(x / ln 2), which is taken to be linear between whole doublings.
    let doublings = (draw_logit.clamp(-4096, 4096) * 369 / 256).clamp(-8 << 8, 8 << 8);
    let draw_odds = (256 + (doublings & 255)) << ((doublings >> 8) + 8) >> 8;
    (i64::from(value) * 256 / i64::from(256 + draw_odds)) as i32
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
