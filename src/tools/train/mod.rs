//! `inarow train`: fits the evaluation to self-play games.

mod adamw;
mod games;
pub mod network;
pub mod tables;
mod targets;
