//! Depth-first proof-number search (df-pn), on the real board and so exact under every rule.

mod guided;
mod hints;
mod keys;
mod moves;
mod proof;
mod proof_numbers;
mod recall;
mod search;
mod state;
mod zone_proof;

pub use self::keys::Keys;
pub use self::moves::SolveScope;
pub use self::state::{Context, Objective, Search};
