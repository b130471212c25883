//! The names that positions go by in the table. Checkpoints hold them, so a change to how any key
//! is made needs a new version of that format.

use std::iter;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Wide enough that two positions of one proof will not share it.
pub type Key = u128;

/// The independent series of numbers that keys are made from.
#[derive(Clone, Copy)]
pub enum Series {
    Stones,
    Questions,
    Lines,
    Written,
    Notes,
}

impl Series {
    pub fn key(self, index: usize) -> Key {
        self.keys().nth(index).expect("the series has no end")
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self as u64);
        iter::repeat_with(move || Key::from(random.next_u64()) << 64 | Key::from(random.next_u64()))
    }
}

/// Evenly spread, even for the least of several keys.
pub fn fold(key: Key) -> u64 {
    (key >> 64) as u64 ^ key as u64
}
