//! The AdamW optimiser.

const BETA1: f32 = 0.9;
/// Keeps the moments of unused parameters from decaying into slow denormal numbers.
const TINY: f32 = 1e-12;

#[derive(Clone, Copy)]
pub struct Hyperparameters {
    /// The peak learning rate.
    pub learning_rate: f32,
    /// Parameters whose gradients are usually below this take smaller steps, and so do not fit the
    /// noise in a few samples.
    pub epsilon: f32,
    /// The decay of the second moment.
    pub beta2: f32,
    /// Decoupled weight decay, relative to the learning rate.
    pub weight_decay: f32,
}

/// AdamW state for one group of parameters.
pub struct AdamW {
    pub values: Vec<f32>,
    pub gradients: Vec<f32>,
    first_moments: Vec<f32>,
    second_moments: Vec<f32>,
    hyperparameters: Hyperparameters,
    steps: i32,
}

impl AdamW {
    pub fn new(values: Vec<f32>, hyperparameters: Hyperparameters) -> Self {
        let zeros = || vec![0.0; values.len()];
        Self {
            gradients: zeros(),
            first_moments: zeros(),
            second_moments: zeros(),
            values,
            hyperparameters,
            steps: 0,
        }
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> i32 {
        self.steps
    }

    /// The numbers that change from step to step, for saving and restoring.
    pub fn state(&mut self) -> (&mut i32, [&mut [f32]; 3]) {
        (&mut self.steps, [&mut self.values, &mut self.first_moments, &mut self.second_moments])
    }

    /// Takes a step at `lr_scale` times the peak learning rate, and zeroes the gradients.
    pub fn step(&mut self, lr_scale: f32) {
        self.steps += 1;
        let Hyperparameters { learning_rate, epsilon, beta2, weight_decay } = self.hyperparameters;
        let learning_rate = learning_rate * lr_scale;
        let step_size =
            learning_rate * (1.0 - beta2.powi(self.steps)).sqrt() / (1.0 - BETA1.powi(self.steps));
        let moments = self.first_moments.iter_mut().zip(&mut self.second_moments);
        for ((value, derivative), (first, second)) in
            self.values.iter_mut().zip(&mut self.gradients).zip(moments)
        {
            let derivative = std::mem::take(derivative) + TINY;
            *first += (1.0 - BETA1) * (derivative - *first);
            *second += (1.0 - beta2) * (derivative * derivative - *second);
            *value -= step_size * *first / (second.sqrt() + epsilon)
                + learning_rate * weight_decay * *value;
        }
    }
}
