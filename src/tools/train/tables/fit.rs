//! Gradient descent (Adam) on the terms that the weights are made of.

use super::terms::Terms;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;

pub trait Sample {
    /// The first step's size, in logits.
    const RATE: f32;
    /// How firmly each term is held to 0: the inverse of the variance expected of it.
    const PRIOR: f32;

    /// Adds the slope of this sample's loss to `gradient`, and returns the loss.
    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32;
}

#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f32,
    square: f32,
}

pub struct Fit<'a> {
    terms: &'a Terms,
    values: Vec<f32>,
    moments: Vec<Moments>,
    steps: i32,
    sample_count: usize,
}

impl<'a> Fit<'a> {
    pub fn new(terms: &'a Terms, sample_count: usize) -> Self {
        let (values, moments) = (vec![0.0; terms.count()], vec![Moments::default(); terms.count()]);
        Self { terms, values, moments, steps: 0, sample_count }
    }

    pub fn weights(&self) -> Vec<f32> {
        self.terms.add_up(&self.values)
    }

    /// The sum of the samples' losses.
    pub fn loss<S: Sample>(&self, samples: &[S]) -> f64 {
        self.loss_and_gradient(samples).0
    }

    /// Learns from `batch`, at `pace` times the first step's size, and returns the sum of its losses.
    pub fn step<S: Sample>(&mut self, batch: &[S], pace: f32) -> f64 {
        let (loss, gradient) = self.loss_and_gradient(batch);
        let prior = S::PRIOR * batch.len() as f32 / self.sample_count as f32;
        self.steps += 1;
        let rate = S::RATE * pace * (1.0 - MEMORY.powi(self.steps)).sqrt()
            / (1.0 - MOMENTUM.powi(self.steps));
        for ((value, moments), slope) in
            self.values.iter_mut().zip(&mut self.moments).zip(self.terms.share_out(&gradient))
        {
            let slope = slope + prior * *value;
            moments.mean += (1.0 - MOMENTUM) * (slope - moments.mean);
            moments.square += (1.0 - MEMORY) * (slope * slope - moments.square);
            *value -= rate * moments.mean / (moments.square.sqrt() + 1e-3);
        }
        loss
    }

    fn loss_and_gradient<S: Sample>(&self, samples: &[S]) -> (f64, Vec<f32>) {
        let weights = self.weights();
        let mut gradient = vec![0.0; weights.len()];
        let loss =
            samples.iter().map(|sample| f64::from(sample.learn(&weights, &mut gradient))).sum();
        (loss, gradient)
    }
}
