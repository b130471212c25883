//! The solver's Zobrist keys. Checkpoints hold them, so a change to how any key is made needs a new
//! version of that format.

use std::iter;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Wide enough that two positions of one proof will not share it.
pub type Key = u128;

/// The independent streams of random numbers that keys are made from.
#[derive(Clone, Copy)]
pub enum KeyStream {
    Stones,
    Questions,
    Edges,
    NullMove,
    Hints,
}

impl KeyStream {
    pub fn key(self, index: usize) -> Key {
        self.keys().nth(index).expect("the series has no end")
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self as u64);
        iter::repeat_with(move || Key::from(random.next_u64()) << 64 | Key::from(random.next_u64()))
    }
}

/// Folds a key to 64 bits, which are uniform even if it is the minimum of several keys.
pub fn fold(key: Key) -> u64 {
    (key >> 64) as u64 ^ key as u64
}
