//! PlayOK's games: PGN tags, and then tokens that alternate between the two seats. Row 1 is at the
//! bottom, and exactly five wins.

mod link;
mod read;
mod tags;
mod write;

pub use self::link::Link;
pub use self::read::{games, has_parentheses_only_in_tags, is_playok, read_link};
pub use self::tags::HELD;
pub use self::write::write;
