//! The subcommands.

pub mod bench;
pub mod check;
pub mod child;
pub mod jobs;
mod journal;
pub mod matches;
pub mod openings;
pub mod selfplay;
pub mod train;
