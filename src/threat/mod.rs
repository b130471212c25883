//! Incremental threat detection: what a stone on each empty cell would make. A [`Shape`] classifies
//! one line through a cell; a cell's four shapes combine into a [`ShapeCode`], which carries its
//! [`Threat`]. All are derived from the rule's test of a win, so the layers above never mention k
//! or the rule. A [`LinePattern`] is the line itself, and is the network's input feature.

mod board;
mod candidates;
mod cell_state;
mod forcing;
mod half_line;
mod line;
mod line_neighbours;
mod line_pattern;
mod pattern_board;
mod shape;
mod shape_code;
mod shape_tables;
#[cfg(test)]
mod tests;
mod threats;
mod update;
mod zobrist;

pub use board::Board;

pub use line_pattern::LinePattern;
pub use pattern_board::{PatternBoard, PatternChange};
pub use shape::Shape;
pub use shape_code::{ShapeCode, Threat, all_shape_sets};
pub use shape_tables::ShapeTables;
pub use threats::Threats;
