//! The flags of `openings`.

use anyhow::Result;
use clap::{Args, value_parser};

use crate::game::Rules;
use crate::tools::openings::{self, Balance};
use crate::tools::output::stdout;

#[derive(Args)]
pub struct Openings {
    /// The game, as after `newgame`
    #[arg(long, default_value = "gomoku")]
    game: Rules,
    /// How many openings to print
    #[arg(long, default_value_t = 100)]
    count: usize,
    /// The nodes searched to judge each opening
    #[arg(long, default_value_t = Balance::FOR_MATCHES.nodes, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The largest absolute score that counts as balanced
    #[arg(long, value_name = "CP", default_value_t = Balance::FOR_MATCHES.margin)]
    margin: u32,
    /// The random seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Openings {
    pub fn run(self) -> Result<()> {
        let balance = Balance { nodes: self.nodes, margin: self.margin };
        openings::write(&mut stdout(), self.game, self.count, balance, self.seed)
    }
}
