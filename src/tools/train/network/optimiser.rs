//! The network's weights in factorised form, and their AdamW state.
//!
//! An embedding is the sum of its own term and terms shared by all line patterns with the same
//! shapes, and a head that of its own term and one shared by all heads. So rare patterns and rules
//! learn from common ones.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::backprop::Tensors;
use crate::eval::network::{HEAD_COUNT, NetworkShape, Parameters, scale};
use crate::game::Color;
use crate::threat::{LinePattern, Shape};
use crate::tools::train::adamw::{AdamW, Hyperparameters};

const WARM_UP_STEPS: f32 = 20.0;
const SHARED_EMBEDDING: Hyperparameters =
    Hyperparameters { learning_rate: 0.02, epsilon: 0.01, beta2: 0.995, weight_decay: 0.03 };
const OWN_EMBEDDING: Hyperparameters = Hyperparameters { epsilon: 1.0, ..SHARED_EMBEDDING };
const OWN_HEAD: Hyperparameters = Hyperparameters { learning_rate: 0.003, ..SHARED_EMBEDDING };
const SHARED_HEAD: Hyperparameters = Hyperparameters { learning_rate: 0.01, ..SHARED_EMBEDDING };
/// The weight of each batch in the running mean of the heads' inputs, at the default learning rate.
const MEAN_RATE: f32 = 0.3;
/// One for each shape of black's, and of white's.
const SHAPE_TERMS: usize = 2 * Shape::ALL.len();

/// What a line pattern shares with others.
struct Factors {
    swapped: usize,
    /// `None` if it has no stone. Such a pattern may not raise a channel, so that the cells far
    /// from all stones count for nothing, however large the board.
    shapes: Option<[usize; 2]>,
}

impl Factors {
    fn of(pattern: LinePattern) -> Self {
        let term = |color| 2 * pattern.shape(color) as usize + color as usize;
        Self {
            swapped: pattern.swapped().index(),
            shapes: pattern.has_stones().then(|| Color::BOTH.map(term)),
        }
    }
}

pub struct Optimiser {
    factors: Vec<Factors>,
    own_embeddings: AdamW,
    shared_embeddings: AdamW,
    own_heads: AdamW,
    shared_head: AdamW,
    /// The hidden layer is trained on its inputs less this mean. They are all positive, so without
    /// centring each step would swing the hidden units far, and many ReLUs would die.
    input_means: Vec<f32>,
    /// The sums of the terms.
    weights: Tensors,
}

impl Optimiser {
    pub fn new(start: &Parameters) -> Self {
        let shape = start.shape;
        let (embeddings, heads) = start.numbers.split_at(shape.embeddings_len());
        let dequantised = |numbers: &[i16], one: i32| -> Vec<f32> {
            numbers.iter().map(|&number| f32::from(number) / one as f32).collect()
        };
        let mut optimiser = Self {
            factors: LinePattern::all().map(Factors::of).collect(),
            own_embeddings: AdamW::new(dequantised(embeddings, scale::CHANNEL), OWN_EMBEDDING),
            shared_embeddings: AdamW::new(
                vec![0.0; SHAPE_TERMS * shape.channels],
                SHARED_EMBEDDING,
            ),
            own_heads: AdamW::new(dequantised(heads, scale::WEIGHT), OWN_HEAD),
            shared_head: AdamW::new(vec![0.0; shape.head_len()], SHARED_HEAD),
            input_means: vec![0.0; shape.inputs()],
            weights: Tensors::zeros(shape),
        };
        optimiser.coalesce();
        optimiser
    }

    /// A network that adds next to nothing to the pattern tables, but whose channels and units all differ.
    pub fn random(shape: NetworkShape) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut randomise =
            |terms: &mut [f32], max: f32| terms.fill_with(|| rng.random_range(-max..max));
        let mut optimiser =
            Self::new(&Parameters { shape, numbers: vec![0; shape.parameter_count()] });
        for (terms, shape) in
            optimiser.shared_embeddings.values.chunks_mut(shape.width()).zip(Shape::ALL)
        {
            randomise(terms, if shape >= Shape::Two { 0.15 } else { 0.03 });
        }
        let head = shape.head_mut(&mut optimiser.shared_head.values, 0);
        randomise(head.hidden_weights, 1.2 / (shape.width() as f32).sqrt());
        randomise(head.value, 0.05);
        optimiser.coalesce();
        optimiser
    }

    pub fn weights(&self) -> &Tensors {
        &self.weights
    }

    /// Adds `gradient` to that of the next step, and zeroes it.
    pub fn accumulate(&mut self, gradient: &mut Tensors) {
        let channels = gradient.shape.channels;
        let rows = gradient.embeddings.chunks_exact_mut(2 * channels);
        for (pattern, (factors, row)) in self.factors.iter().zip(rows).enumerate() {
            add(&mut self.own_embeddings.gradients[pattern * channels..], &row[..channels], 1.0);
            add(
                &mut self.own_embeddings.gradients[factors.swapped * channels..],
                &row[channels..],
                1.0,
            );
            row.fill(0.0);
        }
        add(&mut self.own_heads.gradients, &gradient.heads, 1.0);
        gradient.heads.fill(0.0);
    }

    /// Takes a step for a batch whose heads' inputs had these means. `lr_scale` multiplies each
    /// group's peak learning rate.
    pub fn step(&mut self, input_means: &[f32], lr_scale: f32) {
        // A change of the mean shifts the biases, so it anneals with the learning rate. Otherwise the
        // noise of the last few batches would stay in the network.
        self.centre(input_means, MEAN_RATE * lr_scale.min(1.0));
        let shape = self.weights.shape;
        for (factors, gradients) in
            self.factors.iter().zip(self.own_embeddings.gradients.chunks(shape.channels))
        {
            for term in factors.shapes.iter().flatten() {
                add(&mut self.shared_embeddings.gradients[term * shape.channels..], gradients, 1.0);
            }
        }
        for gradients in self.own_heads.gradients.chunks(shape.head_len()) {
            add(&mut self.shared_head.gradients, gradients, 1.0);
        }
        let lr_scale = lr_scale * ((self.own_heads.steps() + 1) as f32 / WARM_UP_STEPS).min(1.0);
        self.groups().into_iter().for_each(|group| group.step(lr_scale));
        self.coalesce();
    }

    pub fn quantised(&self) -> Parameters {
        let shape = self.weights.shape;
        let embeddings =
            self.weights.embeddings.chunks(shape.width()).flat_map(|row| &row[..shape.channels]);
        let embeddings = embeddings.map(|real| real * scale::CHANNEL as f32);
        let scaled =
            embeddings.chain(self.weights.heads.iter().map(|real| real * scale::WEIGHT as f32));
        let numbers =
            scaled.map(|scaled| (scaled.round() as i16).clamp(-scale::LIMIT, scale::LIMIT));
        Parameters { shape, numbers: numbers.collect() }
    }

    /// The whole state: each group's steps, values and moments, and then the inputs' means.
    pub fn save(&mut self) -> Vec<u8> {
        let mut words = Vec::new();
        for (steps, tensors) in self.groups().map(AdamW::state) {
            words.push(steps.to_le_bytes());
            words.extend(tensors.into_iter().flatten().map(|real| real.to_le_bytes()));
        }
        words.extend(self.input_means.iter().map(|real| real.to_le_bytes()));
        words.into_flattened()
    }

    /// The optimiser that [`save`](Self::save) gave these bytes, if they are of the right length.
    pub fn restore(shape: NetworkShape, bytes: &[u8]) -> Option<Self> {
        let (mut optimiser, (words, [])) = (Self::random(shape), bytes.as_chunks::<4>()) else {
            return None;
        };
        let mut words = words.iter().copied();
        for (steps, tensors) in optimiser.groups().map(AdamW::state) {
            *steps = i32::from_le_bytes(words.next()?);
            for real in tensors.into_iter().flatten() {
                *real = f32::from_le_bytes(words.next()?);
            }
        }
        optimiser.input_means = words.map(f32::from_le_bytes).collect();
        optimiser.coalesce();
        (optimiser.input_means.len() == shape.inputs()).then_some(optimiser)
    }

    fn groups(&mut self) -> [&mut AdamW; 4] {
        [
            &mut self.own_embeddings,
            &mut self.shared_embeddings,
            &mut self.own_heads,
            &mut self.shared_head,
        ]
    }

    /// Moves the running mean towards the batch's at `rate`, and turns the hidden weights' gradients
    /// into those for centred inputs.
    fn centre(&mut self, batch_means: &[f32], rate: f32) {
        let shape = self.weights.shape;
        if self.own_heads.steps() == 0 {
            // The biases make up for the first mean, so that the heads compute what they did.
            self.input_means.copy_from_slice(batch_means);
            shift_biases(shape, &mut self.own_heads.values, batch_means, 1.0);
        }
        for (mean, batch) in self.input_means.iter_mut().zip(batch_means) {
            *mean += rate * (batch - *mean);
        }
        for head in 0..HEAD_COUNT {
            let head = shape.head_mut(&mut self.own_heads.gradients, head);
            for (row, mean) in head.hidden_weights.chunks_mut(shape.hidden).zip(&self.input_means) {
                add(row, head.hidden_biases, -mean);
            }
        }
    }

    /// Sums the terms into the weights.
    fn coalesce(&mut self) {
        let Tensors { shape, embeddings, heads } = &mut self.weights;
        let (channels, width) = (shape.channels, shape.width());
        let own_terms = self.own_embeddings.values.chunks_mut(channels);
        for (pattern, (factors, own)) in self.factors.iter().zip(own_terms).enumerate() {
            if factors.shapes.is_none() {
                own.iter_mut().for_each(|term| *term = term.min(0.0));
            }
            let sum = &mut embeddings[pattern * width..][..channels];
            sum.copy_from_slice(own);
            for term in factors.shapes.iter().flatten() {
                add(sum, &self.shared_embeddings.values[term * channels..], 1.0);
            }
            embeddings.copy_within(
                pattern * width..pattern * width + channels,
                factors.swapped * width + channels,
            );
        }
        heads.copy_from_slice(&self.own_heads.values);
        heads
            .chunks_mut(shape.head_len())
            .for_each(|head| add(head, &self.shared_head.values, 1.0));
        shift_biases(*shape, heads, &self.input_means, -1.0);
    }
}

/// Adds `sign` times each hidden layer's product with `inputs` to its biases.
fn shift_biases(shape: NetworkShape, heads: &mut [f32], inputs: &[f32], sign: f32) {
    for head in 0..HEAD_COUNT {
        let head = shape.head_mut(heads, head);
        for (row, input) in head.hidden_weights.chunks(shape.hidden).zip(inputs) {
            add(head.hidden_biases, row, sign * input);
        }
    }
}

fn add(total: &mut [f32], other: &[f32], factor: f32) {
    total.iter_mut().zip(other).for_each(|(total, other)| *total += factor * other);
}
