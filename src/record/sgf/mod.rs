//! The Smart Game Format, with properties of our own: `KR`, the k in a row that wins; `KV`, the rule
//! where `RU` names none that we know; `KO`, the opening rule; `KD`, a decision under it; and `KC`,
//! which marks the current position.

mod read;
mod syntax;
mod values;
mod write;

pub use self::read::{MAX_NODES, games, is_sgf};
pub use self::syntax::{escaped, labels, unescaped, values_of};
pub use self::values::{cell_value, cells, result};
pub use self::write::{has_tags, write};
