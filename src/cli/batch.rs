//! Flags that the subcommands which play many games share.

use clap::{Args, value_parser};

use crate::platform::Shard;

/// How a batch of games is spread over threads and machines.
#[derive(Args)]
pub struct Parallelism {
    /// How many games are played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub concurrency: u16,
    /// Play only part I of N, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
}
