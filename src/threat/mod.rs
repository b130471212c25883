//! Incremental threat detection: what a stone on each empty cell would make. A [`Shape`] classifies
//! one line through a cell; a cell's four shapes combine into a [`ShapeCode`], which carries its
//! [`Threat`]. All are derived from the rule's test of a win, so the layers above never mention k
//! or the rule. A [`LinePattern`] is the line itself, and is the network's input feature.

mod board;
mod forcing;
mod line;
mod line_pattern;
mod shape;
mod shape_tables;
#[cfg(test)]
mod tests;
mod update;

pub use board::{Board, Threats};
pub use line_pattern::{LinePattern, PatternBoard, PatternChange};
pub use shape::{Shape, ShapeCode, Threat, all_shape_sets};
pub use shape_tables::ShapeTables;
