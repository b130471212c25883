//! Fits the terms that the weights are made of to samples.

use std::marker::PhantomData;

use super::terms::Terms;
use crate::tools::train::descent::{Descent, Gait};

pub trait Sample {
    /// The first step's size, in logits.
    const RATE: f32;
    /// How firmly each term is held to 0: the inverse of the variance expected of it.
    const PRIOR: f32;

    /// Adds the slope of this sample's loss to `gradient`, and returns the loss.
    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32;
}

pub struct Fit<'a, S> {
    terms: &'a Terms,
    descent: Descent,
    sample_count: usize,
    samples: PhantomData<S>,
}

impl<'a, S: Sample> Fit<'a, S> {
    pub fn new(terms: &'a Terms, sample_count: usize) -> Self {
        let gait = Gait { rate: S::RATE, evidence: 0.001, memory: 0.999, decay: 0.0 };
        let descent = Descent::new(vec![0.0; terms.count()], gait);
        Self { terms, descent, sample_count, samples: PhantomData }
    }

    pub fn weights(&self) -> Vec<f32> {
        self.terms.add_up(&self.descent.values)
    }

    /// The sum of the samples' losses.
    pub fn loss(&self, samples: &[S]) -> f64 {
        self.loss_and_gradient(samples).0
    }

    /// Learns from `batch`, at `pace` times the first step's size, and returns the sum of its losses.
    pub fn step(&mut self, batch: &[S], pace: f32) -> f64 {
        let (loss, gradient) = self.loss_and_gradient(batch);
        let prior = S::PRIOR * batch.len() as f32 / self.sample_count as f32;
        let slopes = self.terms.share_out(&gradient).into_iter().zip(&self.descent.values);
        self.descent.slopes = slopes.map(|(slope, value)| slope + prior * value).collect();
        self.descent.step(pace);
        loss
    }

    fn loss_and_gradient(&self, samples: &[S]) -> (f64, Vec<f32>) {
        let weights = self.weights();
        let mut gradient = vec![0.0; weights.len()];
        let loss =
            samples.iter().map(|sample| f64::from(sample.learn(&weights, &mut gradient))).sum();
        (loss, gradient)
    }
}
