//! Mean cross-entropies over many samples.

use std::fmt;
use std::ops::AddAssign;

#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub sum: f64,
    count: u64,
}

impl Mean {
    pub fn add(&mut self, loss: f32) {
        self.sum += f64::from(loss);
        self.count += 1;
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub positions: u64,
    pub value: Mean,
    pub policy: Mean,
    pub draw: Mean,
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        self.positions += other.positions;
        let means = [&mut self.value, &mut self.policy, &mut self.draw];
        for (mean, other) in means.into_iter().zip([other.value, other.policy, other.draw]) {
            *mean = Mean { sum: mean.sum + other.sum, count: mean.count + other.count };
        }
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.draw.get().iter().try_for_each(|draw| write!(f, "draw {draw:.5} "))?;
        let [value, policy] = [self.value, self.policy].map(|mean| mean.get().unwrap_or(f64::NAN));
        write!(f, "value {value:.5} policy {policy:.5}")
    }
}
