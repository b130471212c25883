//! The terms that the network's weights are sums of. A view shares terms with all that have the
//! same shapes, and a head with all others, so that rare views and rules learn from common ones.

use bytemuck::{cast_slice, cast_slice_mut};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::model::Model;
use crate::eval::network::{CHANNELS, Head, INPUTS, Parameters, WIDTH, scale};
use crate::game::Color;
use crate::threat::{LinePattern, Shape};
use crate::tools::train::adamw::{AdamW, Hyperparameters};

/// The steps that it takes to get up to speed, while the moments settle.
const WARM_UP: f32 = 20.0;
const SHAPE: Hyperparameters =
    Hyperparameters { learning_rate: 0.02, epsilon: 0.01, beta2: 0.995, weight_decay: 0.03 };
const OWN_PATTERN: Hyperparameters = Hyperparameters { epsilon: 1.0, ..SHAPE };
const OWN_HEAD: Hyperparameters = Hyperparameters { learning_rate: 0.003, ..SHAPE };
const COMMON_HEAD: Hyperparameters = Hyperparameters { learning_rate: 0.01, ..SHAPE };
/// How far the centre moves towards each batch's mean.
const CENTRE_RATE: f32 = 0.3;

const HEAD_LEN: usize = size_of::<Head<f32>>() / size_of::<f32>();
/// One for each shape of black's, and of white's.
const SHAPE_TERMS: usize = 2 * Shape::ALL.len();

type Channels = [f32; CHANNELS];

/// What a view has in common with others.
struct Factors {
    swapped: usize,
    /// None if it has no stone. Such a view is kept from adding to a channel, so that the cells
    /// far from all stones count for nothing, however large the board.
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

pub struct Fit {
    pattern_factors: Vec<Factors>,
    patterns: AdamW,
    shapes: AdamW,
    heads: AdamW,
    common_head: AdamW,
    /// The usual inputs of a head, which its terms take as their zero. The sums of the channels are
    /// all positive, so without this each step would swing the hidden units far, and many would die.
    centre: [f32; INPUTS],
    model: Model,
}

impl Fit {
    pub fn new(start: &Parameters<i16>) -> Self {
        let (patterns, heads) = start.numbers().split_at(LinePattern::COUNT * CHANNELS);
        let real = |numbers: &[i16], one: i32| -> Vec<f32> {
            numbers.iter().map(|&number| f32::from(number) / one as f32).collect()
        };
        let mut fit = Self {
            pattern_factors: LinePattern::all().map(Factors::of).collect(),
            patterns: AdamW::new(real(patterns, scale::CHANNEL), OWN_PATTERN),
            shapes: AdamW::new(vec![0.0; SHAPE_TERMS * CHANNELS], SHAPE),
            heads: AdamW::new(real(heads, scale::WEIGHT), OWN_HEAD),
            common_head: AdamW::new(vec![0.0; HEAD_LEN], COMMON_HEAD),
            centre: [0.0; INPUTS],
            model: Model::zero(),
        };
        fit.coalesce();
        fit
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Learns from the sum of `gradients`, which are left at zero. `lr_scale` is at most 1.
    pub fn step<'a>(&mut self, gradients: impl Iterator<Item = &'a mut Model>, lr_scale: f32) {
        let (mut inputs, mut samples) = ([0.0; INPUTS], 0);
        for gradient in gradients {
            self.take(gradient);
            let (sums, count) = std::mem::replace(&mut gradient.inputs, ([0.0; INPUTS], 0));
            add(&mut inputs, &sums);
            samples += count;
        }
        self.recentre(inputs.map(|sum| sum / samples.max(1) as f32));
        let shapes: &mut [Channels] = cast_slice_mut(&mut self.shapes.gradients);
        for (factors, gradients) in
            self.pattern_factors.iter().zip(self.patterns.gradients.as_chunks::<CHANNELS>().0)
        {
            factors.shapes.iter().flatten().for_each(|&term| add(&mut shapes[term], gradients));
        }
        self.heads
            .gradients
            .chunks(HEAD_LEN)
            .for_each(|gradients| add(&mut self.common_head.gradients, gradients));

        let lr_scale = lr_scale * ((self.patterns.steps() + 1) as f32 / WARM_UP).min(1.0);
        for terms in [&mut self.patterns, &mut self.shapes, &mut self.heads, &mut self.common_head]
        {
            terms.step(lr_scale);
        }
        self.coalesce();
    }

    pub fn rounded(&self) -> Box<Parameters<i16>> {
        let patterns = self.model.rows.iter().flat_map(|row| &row.0[..CHANNELS]);
        let heads = cast_slice::<_, f32>(&self.model.heads).iter();
        let scaled = patterns
            .map(|real| real * scale::CHANNEL as f32)
            .chain(heads.map(|real| real * scale::WEIGHT as f32));
        let mut parameters = Parameters::zero();
        for (number, scaled) in parameters.numbers_mut().iter_mut().zip(scaled) {
            *number = (scaled.round() as i16).clamp(-scale::LIMIT, scale::LIMIT);
        }
        parameters
    }

    fn take(&mut self, gradient: &mut Model) {
        let patterns: &mut [Channels] = cast_slice_mut(&mut self.patterns.gradients);
        for (pattern, (factors, row)) in
            self.pattern_factors.iter().zip(&mut gradient.rows).enumerate()
        {
            add(&mut patterns[pattern], &row.0[..CHANNELS]);
            add(&mut patterns[factors.swapped], &row.0[CHANNELS..]);
            row.0 = [0.0; WIDTH];
        }
        let heads = cast_slice_mut(&mut gradient.heads);
        add(&mut self.heads.gradients, heads);
        heads.fill(0.0);
    }

    /// Follows a batch whose inputs had these `means`, and turns its slopes into the terms'.
    fn recentre(&mut self, means: [f32; INPUTS]) {
        if self.patterns.steps() == 0 {
            // The heads must go on meaning the same.
            self.centre = means;
            shift_biases(&mut self.heads.values, &means, 1.0);
        }
        for (centre, mean) in self.centre.iter_mut().zip(means) {
            *centre += CENTRE_RATE * (mean - *centre);
        }
        for Head { hidden, .. } in cast_slice_mut::<_, Head<f32>>(&mut self.heads.gradients) {
            for (gradients, centre) in hidden.weights.iter_mut().zip(self.centre) {
                add(gradients, &hidden.biases.map(|derivative| -centre * derivative));
            }
        }
    }

    /// Makes the model the sum of the terms.
    fn coalesce(&mut self) {
        let shapes: &[Channels] = cast_slice(&self.shapes.values);
        let patterns: &mut [Channels] = cast_slice_mut(&mut self.patterns.values);
        for (pattern, (factors, own)) in self.pattern_factors.iter().zip(patterns).enumerate() {
            if factors.shapes.is_none() {
                *own = own.map(|term| term.min(0.0));
            }
            let mut sum = *own;
            factors.shapes.iter().flatten().for_each(|&term| add(&mut sum, &shapes[term]));
            self.model.rows[pattern].0[..CHANNELS].copy_from_slice(&sum);
            self.model.rows[factors.swapped].0[CHANNELS..].copy_from_slice(&sum);
        }
        let heads = cast_slice_mut(&mut self.model.heads);
        heads.copy_from_slice(&self.heads.values);
        heads.chunks_mut(HEAD_LEN).for_each(|head| add(head, &self.common_head.values));
        shift_biases(heads, &self.centre, -1.0);
    }
}

/// A network that adds next to nothing to the tables, but whose channels and units all differ.
pub fn random_start() -> Box<Parameters<i16>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut scatter = |terms: &mut [f32], most: f32| {
        terms.iter_mut().for_each(|term| *term = random.random_range(-most..most));
    };
    let mut fit = Fit::new(&Parameters::zero());
    for (terms, shape) in fit.shapes.values.chunks_mut(2 * CHANNELS).zip(Shape::ALL) {
        scatter(terms, if shape >= Shape::Two { 0.15 } else { 0.03 });
    }
    let head: &mut Head<f32> = &mut cast_slice_mut(&mut fit.common_head.values)[0];
    scatter(head.hidden.weights.as_flattened_mut(), 0.15);
    scatter(&mut head.value, 0.05);
    fit.coalesce();
    fit.rounded()
}

/// Adds what the hidden layers of `heads` make of `inputs`, times `sign`, to their biases.
fn shift_biases(heads: &mut [f32], inputs: &[f32; INPUTS], sign: f32) {
    for Head { hidden, .. } in cast_slice_mut::<_, Head<f32>>(heads) {
        for (weights, input) in hidden.weights.iter().zip(inputs) {
            add(&mut hidden.biases, &weights.map(|weight| sign * input * weight));
        }
    }
}

fn add(total: &mut [f32], other: &[f32]) {
    total.iter_mut().zip(other).for_each(|(total, other)| *total += other);
}
