//! Depth-first proof-number search (df-pn). It runs on the real board, and so is exact under every
//! rule.

mod proof;
mod proof_numbers;
mod search;
mod state;

pub use self::search::Reason;
pub use self::state::{Context, Expansion, Keys, Objective, Search};
