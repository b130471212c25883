//! A random number generator whose output is the same on every machine and in every release.

use std::fmt;

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::game::{Color, Position};
use crate::platform::entropy;

/// The seed of the engine's random choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seed {
    /// A fixed number, which makes the choices repeatable. The default is 0.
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
pub struct Rng {
    /// The seed, from which [`for_position`](Self::for_position) derives other generators.
    origin: u64,
    state: Xoshiro256PlusPlus,
}

impl Rng {
    pub fn new(seed: Seed) -> Self {
        let origin = match seed {
            Seed::Fixed(number) => number,
            Seed::Random => entropy::rng().next_u64(),
        };
        Self { origin, state: Xoshiro256PlusPlus::seed_from_u64(origin) }
    }

    /// An independent generator for one numbered job of a seeded run.
    pub fn for_job(seed: u64, job: u64) -> Self {
        Self::new(Seed::Fixed(Self::new(Seed::Fixed(seed)).state.next_u64() ^ job))
    }

    /// A generator that depends only on the seed and `position`, not on the numbers drawn so far.
    pub fn for_position(&self, position: &Position) -> Self {
        let stones = Color::BOTH.into_iter().flat_map(|color| {
            position.stones(color).iter().map(move |cell| 2 * cell.index() as u64 + color as u64)
        });
        let start = Self::for_job(self.origin, position.turn() as u64);
        stones.fold(start, |rng, stone| Self::for_job(rng.origin, stone))
    }

    /// A seed for another generator.
    #[cfg(feature = "cli")]
    pub fn seed(&mut self) -> Seed {
        Seed::Fixed(self.state.next_u64())
    }

    /// A uniform number below `bound`. `rand` has this too, but does not promise the same numbers
    /// in its next version.
    pub fn below(&mut self, bound: u64) -> u64 {
        let fair_draws = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.state.next_u64();
            if draw < fair_draws {
                return draw % bound;
            }
        }
    }

    /// A random index into `odds`, with a probability proportional to its entry. At least one entry
    /// must be positive.
    pub fn weighted(&mut self, odds: &[u64]) -> usize {
        let draw = self.below(odds.iter().sum());
        let totals = odds.iter().scan(0, |total, odds| {
            *total += odds;
            Some(*total)
        });
        totals.take_while(|&total| total <= draw).count()
    }

    /// Up to `count` of `items`, drawn without replacement.
    pub fn sample<T>(&mut self, mut items: Vec<T>, count: usize) -> Vec<T> {
        (0..count.min(items.len()))
            .map(|_| items.swap_remove(self.below(items.len() as u64) as usize))
            .collect()
    }

    /// A random one of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }
}
