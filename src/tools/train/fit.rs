//! Fits the factorised weights of the pattern tables, by Adam.

use std::marker::PhantomData;

use super::terms::Terms;

/// Adam's β1 and β2.
const DECAYS: [f32; 2] = [0.9, 0.999];
/// Terms whose gradients are usually below this take smaller steps, and so do not fit the noise in
/// a few samples.
const EPSILON: f32 = 0.001;
/// Keeps the moments of unused terms from decaying into slow denormal numbers.
const TINY: f32 = 1e-12;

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
    values: Vec<f32>,
    moments: Vec<[f32; 2]>,
    steps: i32,
    sample_count: usize,
    samples: PhantomData<S>,
}

impl<'a, S: Sample> Fit<'a, S> {
    pub fn new(terms: &'a Terms, sample_count: usize) -> Self {
        let (values, moments) = (vec![0.0; terms.count()], vec![[0.0; 2]; terms.count()]);
        Self { terms, values, moments, steps: 0, sample_count, samples: PhantomData }
    }

    pub fn weights(&self) -> Vec<f32> {
        self.terms.coalesce(&self.values)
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
        self.steps += 1;
        let warmed = DECAYS.map(|decay| 1.0 - decay.powi(self.steps));
        let step_size = S::LEARNING_RATE * lr_scale * warmed[1].sqrt() / warmed[0];
        let terms = self.values.iter_mut().zip(&mut self.moments);
        for ((value, [first, second]), derivative) in terms.zip(self.terms.distribute(&gradient)) {
            let derivative = derivative + l2 * *value + TINY;
            *first += (1.0 - DECAYS[0]) * (derivative - *first);
            *second += (1.0 - DECAYS[1]) * (derivative * derivative - *second);
            *value -= step_size * *first / (second.sqrt() + EPSILON);
        }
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
