//! The network in floating point: the forward pass, the loss, and the backward pass.

use std::f32::consts::LN_2;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::convolution::Convolution;
use super::losses::Losses;
use super::samples::{Feature, Sample};
use super::vector::{Floats, LANES, Lanes, Vectors};
use crate::eval::network::{CONVOLVED, HEAD_COUNT, NetworkShape, TABLE_QUARTERS, scale};
use crate::game::{CELL_COUNT, Color};
use crate::threat::LinePattern;
use crate::tools::train::targets;

/// The weights of the policy's and the draw head's losses; the value's is 1.
pub const POLICY_WEIGHT: f32 = 0.07;
pub const DRAW_WEIGHT: f32 = 0.2;
const TABLE_SHARE: f32 = TABLE_QUARTERS as f32 / 4.0;
const UNIT_LIMIT: f32 = scale::LIMIT as f32 / scale::UNIT as f32;
/// The logits that a table correction of 1 adds.
const VALUE_CORRECTION: f32 = scale::WEIGHT as f32 / scale::VALUE_CORRECTION as f32;
const POLICY_CORRECTION: f32 = LN_2 * scale::WEIGHT as f32 / scale::POLICY_CORRECTION as f32;
const POOLING: f32 = 1.0 / scale::CELLS_PER_INPUT as f32;

/// The weights of a network, or the gradient of the loss for each.
#[derive(Clone)]
pub struct Tensors {
    pub shape: NetworkShape,
    /// For each line pattern, black's channels and then white's.
    pub embeddings: Floats,
    pub heads: Floats,
}

impl Tensors {
    pub fn zeros(shape: NetworkShape) -> Self {
        let embeddings = Floats::zeros(LinePattern::COUNT * shape.width());
        Self { shape, embeddings, heads: Floats::zeros(HEAD_COUNT * shape.head_len()) }
    }
}

/// The activations of one sample. The backward pass overwrites them with gradients.
pub struct Activations {
    /// The channels of each of the sample's cells, end to end.
    cells: Floats,
    /// The inputs of the convolution on those cells.
    convolved_inputs: Floats,
    convolution: Convolution,
    /// The heads' inputs, with the mover's channels first.
    pub inputs: Vec<f32>,
    hidden: Vec<f32>,
    /// The weight of each of a cell's channels in its policy.
    policy_weights: Floats,
    pub value: f32,
    pub draw: f32,
    pub policies: Vec<f32>,
}

impl Activations {
    pub fn new(shape: NetworkShape) -> Self {
        Self {
            cells: Floats::zeros(CELL_COUNT * shape.width()),
            convolved_inputs: Floats::zeros(CELL_COUNT * 2 * CONVOLVED),
            convolution: Convolution::new(),
            inputs: vec![0.0; shape.inputs()],
            hidden: vec![0.0; shape.hidden],
            policy_weights: Floats::zeros(shape.width()),
            value: 0.0,
            draw: 0.0,
            policies: Vec::new(),
        }
    }

    /// Computes the logits.
    pub fn forward(&mut self, weights: &Tensors, sample: &Sample) {
        dispatch!(Level::new(), simd => self.forward_with(Vectors(simd), weights, sample));
    }

    /// Adds the sample's losses to `losses`, and replaces each logit by its gradient.
    pub fn loss(&mut self, shape: NetworkShape, sample: &Sample, losses: &mut Losses) {
        losses.positions += 1;
        self.value = sample.win_probability.map_or(0.0, |target| {
            let (loss, gradient) = targets::value_loss(self.value, target);
            losses.value.add(loss);
            gradient
        });
        if shape.draw_head {
            let (loss, gradient) = targets::value_loss(self.draw, sample.is_drawn.into());
            losses.draw.add(loss);
            self.draw = DRAW_WEIGHT * gradient;
        }
        if !self.policies.is_empty() {
            losses.policy.add(targets::policy_loss(&mut self.policies));
            self.policies.iter_mut().for_each(|gradient| *gradient *= POLICY_WEIGHT);
        }
    }

    /// Adds the gradient of the [`loss`](Self::loss) to `gradient`.
    pub fn backward(&mut self, weights: &Tensors, sample: &Sample, gradient: &mut Tensors) {
        dispatch!(Level::new(), simd => self.backward_with(Vectors(simd), weights, sample, gradient));
    }

    #[inline(always)]
    fn forward_with<S: Simd>(&mut self, math: Vectors<S>, weights: &Tensors, sample: &Sample) {
        let (shape, width) = (weights.shape, weights.shape.width());
        let (head, embeddings) = (shape.head(&weights.heads, sample.head), &*weights.embeddings);
        let sums = &mut self.inputs[..width];
        sums.fill(0.0);
        for (cell, &(_, [a, b, c, d])) in self.cells.chunks_exact_mut(width).zip(sample.cells) {
            let row = |pattern: LinePattern| {
                embeddings[pattern.index() * width..][..width].as_chunks::<LANES>().0
            };
            let rows = row(a).iter().zip(row(b)).zip(row(c).iter().zip(row(d)));
            let outputs = cell.as_chunks_mut::<LANES>().0.iter_mut().zip(sums.as_chunks_mut().0);
            for (((a, b), (c, d)), (cell, sums)) in rows.zip(outputs) {
                let channels = (math.load(a) + math.load(b)) + (math.load(c) + math.load(d));
                let channels = channels.max(0.0).min(1.0);
                channels.store_slice(cell);
                (channels + math.load(sums)).store_slice(sums);
            }
        }
        if shape.convolution {
            self.convolution.forward(
                math,
                shape,
                sample,
                (&mut self.cells, &mut self.convolved_inputs),
                sums,
            );
        }
        sums.iter_mut().for_each(|sum| *sum = (*sum * POOLING).min(UNIT_LIMIT));
        swap_sides(sample.mover, sums);
        let table_value =
            sample.table_value + VALUE_CORRECTION * gather(head.corrections, sample.value_features);
        self.inputs[width] = table_value.clamp(-UNIT_LIMIT, UNIT_LIMIT);

        math.dense(head.hidden_weights, head.hidden_biases, &self.inputs, &mut self.hidden);
        self.hidden.iter_mut().for_each(|unit| *unit = unit.clamp(0.0, UNIT_LIMIT));
        self.value = TABLE_SHARE * table_value + math.dot(&self.hidden, head.value);
        self.draw = math.dot(&self.hidden, head.draw);

        math.dense(head.policy_weights, head.policy_biases, &self.hidden, &mut self.policy_weights);
        swap_sides(sample.mover, &mut self.policy_weights);
        self.policies.clear();
        for (table, cell) in sample.table_policies.iter().zip(self.cells.chunks_exact(width)) {
            let logit = table.logit + POLICY_CORRECTION * gather(head.corrections, &table.features);
            self.policies.push(TABLE_SHARE * logit + math.dot(&self.policy_weights, cell));
        }
    }

    #[inline(always)]
    fn backward_with<S: Simd>(
        &mut self,
        math: Vectors<S>,
        weights: &Tensors,
        sample: &Sample,
        gradient: &mut Tensors,
    ) {
        let (shape, width) = (weights.shape, weights.shape.width());
        let head = shape.head(&weights.heads, sample.head);
        let head_gradient = shape.head_mut(&mut gradient.heads, sample.head);

        // The policy layer, and the outputs of the hidden layer.
        let outputs = &mut [0.0; NetworkShape::MAX_WIDTH][..width];
        for (&policy, cell) in self.policies.iter().zip(self.cells.chunks_exact(width)) {
            math.add_scaled(outputs, cell, policy);
        }
        swap_sides(sample.mover, outputs);
        let hidden = &mut [0.0; NetworkShape::MAX_HIDDEN][..shape.hidden];
        hidden.copy_from_slice(&self.hidden);
        let layer = (head_gradient.policy_weights, head_gradient.policy_biases);
        math.dense_backward(head.policy_weights, outputs, hidden, layer);
        math.add_scaled(head_gradient.value, &self.hidden, self.value);
        math.add_scaled(head_gradient.draw, &self.hidden, self.draw);
        math.add_scaled(hidden, head.value, self.value);
        math.add_scaled(hidden, head.draw, self.draw);

        // The hidden layer, and the pooling.
        for (gradient, &unit) in hidden.iter_mut().zip(&self.hidden) {
            *gradient *= f32::from(0.0 < unit && unit < UNIT_LIMIT);
        }
        let pooled = outputs;
        for (derivative, &input) in pooled.iter_mut().zip(&self.inputs) {
            *derivative = POOLING * f32::from(input < UNIT_LIMIT);
        }
        let layer = (head_gradient.hidden_weights, head_gradient.hidden_biases);
        math.dense_backward(head.hidden_weights, hidden, &mut self.inputs, layer);
        pooled.iter_mut().zip(&self.inputs).for_each(|(pooled, gradient)| *pooled *= gradient);
        swap_sides(sample.mover, pooled);

        // The table corrections.
        let table_value = VALUE_CORRECTION * (TABLE_SHARE * self.value + self.inputs[width]);
        scatter_add(head_gradient.corrections, sample.value_features, table_value);
        for (table, policy) in sample.table_policies.iter().zip(&self.policies) {
            let logit = POLICY_CORRECTION * TABLE_SHARE * policy;
            scatter_add(head_gradient.corrections, &table.features, logit);
        }

        // The cells, and their embeddings.
        for (index, cell) in self.cells.chunks_exact_mut(width).take(sample.cells.len()).enumerate()
        {
            let policy = self.policies.get(index).copied().unwrap_or(0.0);
            let sources = pooled.as_chunks().0.iter().zip(self.policy_weights.as_chunks().0);
            let cell: &mut [Lanes] = cell.as_chunks_mut().0;
            for (channels, (pooled, policy_weights)) in cell.iter_mut().zip(sources) {
                let gradient = math.load(policy_weights).mul_add(policy, math.load(pooled));
                math.unclipped(gradient, math.load(channels), 1.0).store_slice(channels);
            }
        }
        if shape.convolution {
            self.convolution.backward(
                math,
                shape,
                sample,
                (&mut self.cells, &self.convolved_inputs),
                pooled,
            );
        }
        let embeddings = &mut *gradient.embeddings;
        for (cell, (_, patterns)) in self.cells.chunks_exact(width).zip(sample.cells) {
            for pattern in patterns {
                math.add_scaled(&mut embeddings[pattern.index() * width..][..width], cell, 1.0);
            }
        }
    }
}

/// The sum of the `features`' corrections; 0 for a head that has none.
#[inline(always)]
fn gather(corrections: &[f32], features: &[Feature]) -> f32 {
    features.iter().filter_map(|&feature| corrections.get(usize::from(feature))).sum()
}

/// The backward pass of [`gather`].
#[inline(always)]
fn scatter_add(gradients: &mut [f32], features: &[Feature], gradient: f32) {
    if !gradients.is_empty() {
        features.iter().for_each(|&feature| gradients[usize::from(feature)] += gradient);
    }
}

/// Converts between black's channels first and the mover's first.
#[inline(always)]
fn swap_sides(mover: Color, channels: &mut [f32]) {
    if mover == Color::White {
        let (black, white) = channels.split_at_mut(channels.len() / 2);
        black.swap_with_slice(white);
    }
}
