//! Fits the factorised weights of the pattern tables.

use std::marker::PhantomData;

use super::terms::Terms;
use crate::tools::train::adamw::{AdamW, Hyperparameters};

pub trait Sample {
    /// The initial learning rate, in logits.
    const LEARNING_RATE: f32;
    /// The strength of L2 regularisation: the precision of a Gaussian prior on each term.
    const L2: f32;

    /// Adds the gradient of this sample's loss to `gradient`, and returns the loss.
    fn learn(&self, weights: &[f32], gradient: &mut [f32]) -> f32;
}

pub struct Fit<'a, S> {
    terms: &'a Terms,
    adamw: AdamW,
    sample_count: usize,
    samples: PhantomData<S>,
}

impl<'a, S: Sample> Fit<'a, S> {
    pub fn new(terms: &'a Terms, sample_count: usize) -> Self {
        let hyperparameters = Hyperparameters {
            learning_rate: S::LEARNING_RATE,
            epsilon: 0.001,
            beta2: 0.999,
            weight_decay: 0.0,
        };
        let adamw = AdamW::new(vec![0.0; terms.count()], hyperparameters);
        Self { terms, adamw, sample_count, samples: PhantomData }
    }

    pub fn weights(&self) -> Vec<f32> {
        self.terms.coalesce(&self.adamw.values)
    }

    /// The sum of the samples' losses.
    pub fn loss(&self, samples: &[S]) -> f64 {
        self.loss_and_gradient(samples).0
    }

    /// Takes one step on `batch`, at `lr_scale` times the initial learning rate, and returns the
    /// sum of its losses.
    pub fn step(&mut self, batch: &[S], lr_scale: f32) -> f64 {
        let (loss, gradient) = self.loss_and_gradient(batch);
        let l2 = S::L2 * batch.len() as f32 / self.sample_count as f32;
        let gradients = self.terms.distribute(&gradient).into_iter().zip(&self.adamw.values);
        self.adamw.gradients =
            gradients.map(|(derivative, value)| derivative + l2 * value).collect();
        self.adamw.step(lr_scale);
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
