//! Depth-first proof-number search (df-pn), on the real board and so exact under every rule.

mod guided;
mod proof;
mod proof_numbers;
mod search;
mod state;

pub use self::state::{Context, Keys, Objective, Search};
