//! The logic of the larger subcommands, and helpers that they share. Their flags are in `cli`.

pub mod check;
pub mod child;
pub mod editor;
pub mod grow;
pub mod gui;
pub mod jobs;
mod journal;
pub mod kernels;
pub mod matches;
pub mod openings;
pub mod output;
pub mod play;
pub mod review;
pub mod selfplay;
pub mod statistics;
pub mod train;
