//! Depth-first proof-number search (df-pn), and a search guided by the oracle that shares its state
//! and its table entries. Both run on the real board, and so are exact under every rule.

mod guided;
mod proof;
mod proof_numbers;
mod search;
mod state;

pub use self::state::{Context, Keys, Objective, Search};
