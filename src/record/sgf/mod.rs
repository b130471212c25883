//! The Smart Game Format. `docs/records.md` lists our own properties, whose names start with `K`.

mod read;
mod split;
mod syntax;
mod values;
mod write;

pub use self::read::{MAX_NODES, read};
pub use self::split::{for_detector, is_sgf, split};
pub use self::syntax::{escaped, labels, properties, unescaped, values_of};
pub use self::values::{cell_value, cells};
pub use self::write::{extra_values, write};
