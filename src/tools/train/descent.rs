//! Gradient descent by AdamW.

const MOMENTUM: f32 = 0.9;
/// Keeps the moments of unused terms from fading into the slow denormal numbers.
const TINY: f32 = 1e-12;

#[derive(Clone, Copy)]
pub struct Gait {
    /// The size of a step at full pace.
    pub rate: f32,
    /// A term whose slope is usually below this takes smaller steps, and so does not fit the noise
    /// in a few samples.
    pub evidence: f32,
    /// How much of the usual size of a term's slope is kept from step to step.
    pub memory: f32,
    /// How fast a term shrinks, in relation to the size of its steps.
    pub decay: f32,
}

/// Terms that learn alike, and the way that they have come.
pub struct Descent {
    pub values: Vec<f32>,
    pub slopes: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    gait: Gait,
    steps: i32,
}

impl Descent {
    pub fn new(values: Vec<f32>, gait: Gait) -> Self {
        let zeros = || vec![0.0; values.len()];
        Self { slopes: zeros(), means: zeros(), squares: zeros(), values, gait, steps: 0 }
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> i32 {
        self.steps
    }

    /// Takes a step, and leaves the slopes at zero.
    pub fn step(&mut self, pace: f32) {
        self.steps += 1;
        let Gait { rate, evidence, memory, decay } = self.gait;
        let rate = rate * pace;
        let stride =
            rate * (1.0 - memory.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((value, slope), (mean, square)) in
            self.values.iter_mut().zip(&mut self.slopes).zip(moments)
        {
            let slope = std::mem::take(slope) + TINY;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - memory) * (slope * slope - *square);
            *value -= stride * *mean / (square.sqrt() + evidence) + rate * decay * *value;
        }
    }
}
