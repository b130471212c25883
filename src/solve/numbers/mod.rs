//! Depth-first proof-number search, on the real board and so exact under every rule.

mod effort;
mod guided;
mod keys;
mod moves;
mod notes;
mod proof;
mod search;
mod state;

pub use self::keys::Keys;
pub use self::moves::Scope;
pub use self::state::{Quest, Search, Tools};
