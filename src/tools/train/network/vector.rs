//! Arithmetic on slices of floats, whose lengths are multiples of 16. It must be inlined into a
//! function from `dispatch!`.

use std::ops::{Deref, DerefMut};

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::eval::network::Aligned;

pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

// SAFETY: it is 64 bytes of floats with no padding, and any bits are a valid float.
unsafe impl bytemuck::Zeroable for Aligned<Lanes> {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Aligned<Lanes> {}

/// Floats that start on a cache line.
#[derive(Clone, Default)]
pub struct Floats(Vec<Aligned<Lanes>>);

impl Floats {
    pub fn zeros(len: usize) -> Self {
        Self(vec![Aligned([0.0; LANES]); len.div_ceil(LANES)])
    }
}

impl Deref for Floats {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Floats {
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Vectors<S>(pub S);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn load(self, lanes: &Lanes) -> f32x16<S> {
        f32x16::simd_from(self.0, *lanes)
    }

    /// Adds `other` times `factor` to `total` (BLAS's axpy).
    #[inline(always)]
    pub fn add_scaled(self, total: &mut [f32], other: &[f32], factor: f32) {
        for (total, other) in total.as_chunks_mut().0.iter_mut().zip(other.as_chunks().0) {
            self.load(other).mul_add(factor, self.load(total)).store_slice(total);
        }
    }

    #[inline(always)]
    pub fn dot(self, one: &[f32], other: &[f32]) -> f32 {
        let mut total = f32x16::splat(self.0, 0.0);
        for (one, other) in one.as_chunks().0.iter().zip(other.as_chunks().0) {
            total = self.load(one).mul_add(self.load(other), total);
        }
        total.reduce_sum()
    }

    /// The backward pass of a ReLU clipped at `max`, given its outputs.
    #[inline(always)]
    pub fn unclipped(self, gradients: f32x16<S>, outputs: f32x16<S>, max: f32) -> f32x16<S> {
        (outputs.simd_gt(0.0) & outputs.simd_lt(max)).select(gradients, f32x16::splat(self.0, 0.0))
    }

    /// The forward pass of a dense layer.
    #[inline(always)]
    pub fn dense(self, weights: &[f32], biases: &[f32], inputs: &[f32], outputs: &mut [f32]) {
        outputs.copy_from_slice(biases);
        for (row, &input) in weights.chunks_exact(biases.len()).zip(inputs) {
            self.add_scaled(outputs, row, input);
        }
    }

    /// The backward pass of a dense layer: adds to the gradients of its weights and biases, and
    /// replaces each of its `inputs` by that input's gradient.
    #[inline(always)]
    pub fn dense_backward(
        self,
        weights: &[f32],
        output_gradients: &[f32],
        inputs: &mut [f32],
        (weight_gradients, bias_gradients): (&mut [f32], &mut [f32]),
    ) {
        let outputs = output_gradients.len();
        self.add_scaled(bias_gradients, output_gradients, 1.0);
        let rows = weights.chunks_exact(outputs).zip(weight_gradients.chunks_exact_mut(outputs));
        for ((row, row_gradients), input) in rows.zip(inputs) {
            self.add_scaled(row_gradients, output_gradients, *input);
            *input = self.dot(row, output_gradients);
        }
    }
}
