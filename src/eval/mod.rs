//! Judging positions and moves without a search: by tables over the codes of the empty cells and,
//! for k = 5, by a network that corrects them.

mod envelope;
mod evaluator;
pub mod network;
pub mod tables;
mod weights;

pub use evaluator::Evaluator;
pub use weights::{NETWORK_K, WeightSource, Weights};

/// A value of this much multiplies the odds of winning by e.
pub const VALUE_SCALE: i32 = 200;
/// A move whose policy is higher by this much is twice as likely to be the best.
pub const POLICY_DOUBLING: i32 = 32;
