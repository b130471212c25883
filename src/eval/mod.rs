//! Static evaluation and move policy: linear pattern tables over the shape codes of the empty cells
//! and, for k = 5, an efficiently updatable neural network (NNUE) that corrects them.

pub mod container;
mod evaluator;
mod model;
pub mod network;
pub mod tables;

pub use evaluator::Evaluator;
#[cfg(feature = "cli")]
pub use model::NETWORK_K;
pub use model::{Model, ModelCache, WeightSource, Weights};

/// Centipawns per logit: a value that is higher by this much multiplies the odds of winning by e.
pub const VALUE_SCALE: i32 = 200;
/// A move whose policy is higher by this much is twice as likely to be the best.
pub const POLICY_DOUBLING: i32 = 32;
