//! Judging positions and moves without a search, from the codes of the empty cells.

mod evaluator;
pub mod features;
mod weights;

pub use evaluator::{Evaluator, POLICY_DOUBLING, VALUE_SCALE};
pub use weights::{Table, VALUE_GRAIN, Weights};
