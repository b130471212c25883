//! Static evaluation and move policy: linear pattern tables over the shape codes of the empty cells
//! and, for k = 5, an efficiently updatable neural network (NNUE) that corrects them.

pub mod container;
mod evaluator;
mod fouls;
mod model;
pub mod network;
mod scale;
pub mod tables;

pub use evaluator::Evaluator;
pub use model::{Model, ModelCache, NETWORK_K, WeightSource, Weights};
pub use scale::{POLICY_DOUBLING, VALUE_SCALE};
