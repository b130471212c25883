//! `inarow openings`, `selfplay` and `train`, which make training data and fit the pattern tables.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::flags::{Parallelism, WeightsFlag};
use crate::game::Rules;
use crate::platform::AtomicFile;
use crate::storage::{FileKind, check_outputs};
use crate::tools::openings::{self, Balance};
use crate::tools::output::stdout;
use crate::tools::selfplay::{Run, Totals};
use crate::tools::train;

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

#[derive(Args)]
pub struct Train {
    /// Files from `selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The number of passes over the games
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let Self { games, out, epochs } = self;
        let inputs = Vec::from_iter(games.iter().map(PathBuf::as_path));
        check_outputs(&inputs, &[(&out, FileKind::Tables)])?;
        let weights = train::run(&games, epochs.into(), &mut stdout())?;
        AtomicFile::replace(&out, &weights).with_context(|| out.display().to_string())
    }
}
