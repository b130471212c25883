//! The flags of `selfplay`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use super::batch::Parallelism;
use super::weights::WeightsFlag;
use crate::game::Rules;
use crate::tools::output::stdout;
use crate::tools::selfplay::{Run, Totals};

#[derive(Args)]
pub struct Selfplay {
    /// The file to append the games to; games already in it are not played again
    #[arg(required_unless_present = "totals")]
    file: Option<PathBuf>,
    /// The game, as after `newgame`; give several to play them in rotation
    #[arg(long, default_value = "gomoku")]
    game: Vec<Rules>,
    /// The total number of games in the run
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// The nodes for each move
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
    /// The random seed; runs with different seeds play different games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    parallelism: Parallelism,
    #[command(flatten)]
    weights: WeightsFlag,
    /// Count the distinct games in these files, without playing
    #[arg(long, num_args = 1.., value_name = "FILE", exclusive = true)]
    totals: Vec<PathBuf>,
}

impl Selfplay {
    pub fn run(mut self) -> Result<()> {
        if let Some(file) = self.file {
            let run = Run {
                rules: self.game,
                games: self.games,
                nodes: self.nodes,
                seed: self.seed,
                weights: self.weights.load()?,
            };
            run.extend(&file, self.parallelism.shard, self.parallelism.concurrency.into())?;
            self.totals.push(file);
        }
        Ok(writeln!(stdout(), "{}", Totals::of(&self.totals)?)?)
    }
}
