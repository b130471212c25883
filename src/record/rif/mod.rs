//! RenjuNet's `.rif`: XML tables of rules, players, tournaments and games. Row 1 is at the bottom.

mod read;
mod write;

pub use self::read::{games, is_rif};
pub use self::write::{Database, HELD};
