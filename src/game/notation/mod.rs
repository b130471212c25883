//! Cells, actions, rules and positions as text.

mod action;
pub mod coords;
mod diagram;
mod names;
mod rules;
#[cfg(feature = "serde")]
mod serde;
#[cfg(test)]
mod tests;

pub use action::parse_decision;
pub use diagram::{Diagram, parse_cute_chess_fen, parse_diagram, parse_fen_color, parse_fen_rows};
pub use names::{
    Point, move_string, move_string_with_passes, name_from_bottom, parse_game, parse_name,
};
pub use rules::parse_new_game;
#[cfg(feature = "cli")]
pub use {
    action::WrittenAction,
    names::{MoveStringError, parse_game_with, parse_move_string},
};

use super::RulesError;

/// Why text cannot be parsed as a cell, a colour, an action or a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The text is not a cell name.
    #[error("a cell is a name from a1 to af32, such as h8")]
    Cell,
    /// The text is not a colour.
    #[error("a colour is black or white")]
    Color,
    /// The text is not an action.
    #[error("an action is move, choose, declare, offer or select, with its arguments")]
    Action,
    /// The text is not a position.
    #[error(
        "a position is a game, a diagram and the turn, such as 3 3 3 freestyle x../.../... white"
    )]
    Position,
    /// The text is not a diagram.
    #[error("a diagram is rows of x, o and ., joined by /")]
    Symbols,
    /// The position's board size, k or rule is invalid.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// The position's diagram does not fit its board.
    #[error(transparent)]
    Diagram(#[from] DiagramError),
}

/// How a diagram fails to fit its board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiagramError {
    /// The diagram has the wrong number of rows.
    #[error("the diagram has {found} rows; this game needs {expected}, joined by /")]
    Rows {
        /// The number of rows in the diagram.
        found: usize,
        /// The number of rows on the board.
        expected: usize,
    },
    /// A row is too long, or too short.
    #[error("row {number} from the top has {found} cells; this game needs {expected}")]
    Cols {
        /// The row, from 1 at the top.
        number: usize,
        /// The number of cells in the row.
        found: usize,
        /// The number of columns on the board.
        expected: usize,
    },
}
