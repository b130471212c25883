//! Arithmetic on arrays of floats. It must be inlined into a function from `dispatch!`.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

const LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Vectors<S>(pub S);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn add<const N: usize>(self, total: &mut [f32; N], other: &[f32; N]) {
        self.combine(
            total,
            other,
            #[inline(always)]
            |total, other| total + other,
        );
    }

    #[inline(always)]
    pub fn add_times<const N: usize>(self, total: &mut [f32; N], other: &[f32; N], factor: f32) {
        self.combine(
            total,
            other,
            #[inline(always)]
            |total, other| other.mul_add(factor, total),
        );
    }

    /// Brings each number to between 0 and `most`.
    #[inline(always)]
    pub fn clip<const N: usize>(self, numbers: &mut [f32; N], most: f32) {
        self.combine(
            numbers,
            &[most; N],
            #[inline(always)]
            |numbers, most| numbers.max(0.0).min(most),
        );
    }

    /// Zeroes the slopes of those `numbers` that [`clip`](Self::clip) left at an end.
    #[inline(always)]
    pub fn clip_backward<const N: usize>(
        self,
        gradients: &mut [f32; N],
        numbers: &[f32; N],
        most: f32,
    ) {
        let zero = f32x16::splat(self.0, 0.0);
        self.combine(
            gradients,
            numbers,
            #[inline(always)]
            |gradients, numbers| {
                (numbers.simd_gt(0.0) & numbers.simd_lt(most)).select(gradients, zero)
            },
        );
    }

    #[inline(always)]
    pub fn dot<const N: usize>(self, one: &[f32; N], other: &[f32; N]) -> f32 {
        let mut total = f32x16::splat(self.0, 0.0);
        for (&one, &other) in one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0) {
            total = f32x16::simd_from(self.0, one).mul_add(other, total);
        }
        total.reduce_sum()
    }

    #[inline(always)]
    fn combine<const N: usize>(
        self,
        into: &mut [f32; N],
        other: &[f32; N],
        how: impl Fn(f32x16<S>, f32x16<S>) -> f32x16<S>,
    ) {
        const { assert!(N.is_multiple_of(LANES)) };
        for (into, &other) in
            into.as_chunks_mut::<LANES>().0.iter_mut().zip(other.as_chunks::<LANES>().0)
        {
            how((*into).simd_into(self.0), other.simd_into(self.0)).store_slice(into);
        }
    }
}
