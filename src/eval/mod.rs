//! Judging positions and moves without a search, from the codes of the empty cells.

mod evaluator;
mod weights;

pub use evaluator::{Evaluator, POLICY_DOUBLING};
pub use weights::Weights;
