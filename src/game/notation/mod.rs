//! Cells, rules and positions as text.

pub mod coords;
mod diagram;
mod error;
mod names;
mod rules;
#[cfg(feature = "serde")]
mod serde;

pub use diagram::{Diagram, diagram, parse_diagram};
pub use error::{DiagramError, NotationError};
pub use names::{MoveStringError, Point, column_name, move_string, name, parse_game, parse_name};
pub use rules::parse_rules;
