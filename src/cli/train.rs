//! The flags of `train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use crate::platform::AtomicFile;
use crate::storage::{FileKind, check_outputs};
use crate::tools::output::stdout;
use crate::tools::train::{network, tables};

#[derive(Args)]
pub struct Train {
    /// Files from `selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How often to go through the games
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Train a network for k = 5, not tables; the same command goes on with a run that was killed
    #[arg(long)]
    network: bool,
    /// Start from this network, not from random weights
    #[arg(long, value_name = "FILE", requires = "network")]
    from: Option<PathBuf>,
    /// How many threads train the network
    #[arg(long, value_name = "N", default_value_t = 1, requires = "network", value_parser = value_parser!(u16).range(1..=64))]
    concurrency: u16,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let Self { games, out, epochs, from, .. } = self;
        let inputs: Vec<_> = games.iter().chain(&from).map(PathBuf::as_path).collect();
        let kind = if self.network { FileKind::Network } else { FileKind::Tables };
        check_outputs(&inputs, &[(&out, kind)])?;
        if self.network {
            let threads = self.concurrency.into();
            return network::Run { games, out, from, epochs: epochs.into(), threads }
                .train(&mut stdout());
        }
        let weights = tables::run(&games, epochs.into(), &mut stdout())?;
        AtomicFile::replace(&out, &weights).with_context(|| out.display().to_string())
    }
}
