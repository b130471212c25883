//! The engine's half of the Python package in `training/`: rules, features, labels and games. It
//! reaches Python through the binding, and is not part of the API.
//!
//! Functions with a `rotation` play its games in turn. Each game depends only on the seed and its number.

mod features;
mod gate;
mod gumbel;
mod labels;
mod pool;
mod sample;
mod tactics;

pub use self::features::{Batch, constants, evaluate, line_patterns, shape_counts};
pub use self::gate::{elo, gate};
pub use self::labels::{engine_games, stored_games, tree_positions};
pub use self::pool::{Opponent, Pool};
pub use self::sample::Sample;
pub use crate::eval::NETWORK_K;
pub use crate::eval::network::Parameters;
