//! Random choices that are the same on every machine and in every release.

use std::fmt;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Where random choices start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// This number, so that the choices repeat. The default is 0.
    Fixed(u64),
    /// A new number from the system each time.
    Random,
}

impl Default for Seed {
    fn default() -> Self {
        Self::Fixed(0)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(number) => number.fmt(f),
            Self::Random => f.write_str("random"),
        }
    }
}

/// xoshiro256++, seeded through SplitMix64.
#[derive(Clone)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: Seed) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(match seed {
            Seed::Fixed(number) => number,
            Seed::Random => rand::random(),
        }))
    }

    /// The dice of one numbered job of a seeded run, unrelated to those of other jobs and runs.
    pub fn for_job(seed: u64, job: u64) -> Self {
        Self::new(Seed::Fixed(Self::new(Seed::Fixed(seed)).0.next_u64() ^ job))
    }

    /// A seed for other dice.
    pub fn seed(&mut self) -> Seed {
        Seed::Fixed(self.0.next_u64())
    }

    /// A number below `bound`, each as likely as the others. `rand` has this too, but does not
    /// promise to draw the same numbers in its next version.
    pub fn below(&mut self, bound: u64) -> u64 {
        let fair_draws = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.0.next_u64();
            if draw < fair_draws {
                return draw % bound;
            }
        }
    }

    /// A place in `odds`, drawn in proportion to the number there. They may not all be 0.
    pub fn weighted(&mut self, odds: &[u64]) -> usize {
        let draw = self.below(odds.iter().sum());
        let totals = odds.iter().scan(0, |total, odds| {
            *total += odds;
            Some(*total)
        });
        totals.take_while(|&total| total <= draw).count()
    }

    /// One of `items`, which is not empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }
}
