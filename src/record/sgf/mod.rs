//! The Smart Game Format, with three properties of our own: `KR`, the k in a row that wins; `KV`,
//! the rule where `RU` names none that we know; and `KC`, which marks the current position.

mod read;
mod syntax;
mod values;
mod write;

pub use self::read::{is_sgf, read};
pub use self::write::{has_tags, write};
