//! The subcommands.

pub mod bench;
pub mod check;
pub mod jobs;
mod journal;
pub mod openings;
pub mod selfplay;
