//! What a stone on each empty cell would make, kept up to date move by move.
//!
//! A [`Shape`] describes one line through a cell; the four shapes of a cell combine into a
//! [`Code`], which carries its [`Threat`]. All of it is derived from the rule's test of a win, so
//! the layers above never mention k or the rule. A [`View`] is the line itself, for the network.

mod board;
mod code;
mod forcing;
mod half;
mod line;
mod nearby;
mod patterns;
mod shape;
mod star;
#[cfg(test)]
mod tests;
mod threats;
mod trail;
mod update;
mod view;
mod views;
mod zobrist;

pub use board::Board;
pub use code::{Code, Threat, all_shape_sets};
pub use forcing::QuickWin;
pub use patterns::Patterns;
pub use shape::Shape;
pub use threats::Threats;
pub use view::View;
pub use views::{ViewChange, Views};
