//! Randomness from the system, for whatever must not repeat.

use rand::Rng;

pub fn rng() -> impl Rng {
    rand::rng()
}
