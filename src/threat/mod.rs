//! Incremental threat detection: what a stone on each empty cell would make.
//!
//! - A [`Shape`] classifies one line through the cell, such as an open three.
//! - A [`ShapeCode`] combines the cell's four shapes, and includes their [`ThreatLevel`], such as a
//!   four-three.
//! - A [`LinePattern`] is the exact arrangement of the nearby cells on one line. It is the
//!   network's input feature.
//!
//! Shapes are derived from the rule's test for a win, so the layers above work for any k and rule.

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
pub use shape::{Shape, ShapeCode, ThreatLevel, all_shape_sets};
pub use shape_tables::ShapeTables;
