//! The flags of `train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use super::shape::ShapeFlags;
use crate::eval::network::NetworkFile;
use crate::platform::AtomicFile;
use crate::storage::{FileKind, check_outputs};
use crate::tools::output::stdout;
use crate::tools::train::network::{Schedule, Start};
use crate::tools::train::{network, tables};

#[derive(Args)]
#[command(mut_group("ShapeFlags", |group| group.requires("network")))]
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
    /// The network's peak learning rate, relative to the default
    #[arg(long, value_name = "X", default_value_t = 1.0, requires = "network")]
    learning_rate: f32,
    /// Train the network's policy on drawn games too
    #[arg(long, requires = "network")]
    with_draws: bool,
    #[command(flatten)]
    shape: ShapeFlags,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let Self { games, out, epochs, from, with_draws, .. } = self;
        let inputs: Vec<_> = games.iter().chain(&from).map(PathBuf::as_path).collect();
        if self.network {
            let state = network::Run::state_path(&out);
            check_outputs(
                &inputs,
                &[(&out, FileKind::Network), (&state, FileKind::TrainingState)],
            )?;
            ensure!(
                self.learning_rate > 0.0 && self.learning_rate <= 10.0,
                "--learning-rate must be above 0, and at most 10"
            );
            let schedule =
                Schedule { epochs: epochs.into(), peak_learning_rate: self.learning_rate };
            let (start, threads) = (start(from.as_deref(), &self.shape)?, self.concurrency.into());
            return network::Run { games, out, start, schedule, with_draws, threads }
                .train(&mut stdout());
        }
        check_outputs(&inputs, &[(&out, FileKind::Tables)])?;
        let weights = tables::run(&games, epochs.into(), &mut stdout())?;
        AtomicFile::replace(&out, &weights).with_context(|| out.display().to_string())
    }
}

fn start(from: Option<&Path>, flags: &ShapeFlags) -> Result<Start> {
    let Some(path) = from else {
        return Ok(Start::Random(flags.apply(NetworkFile::built_in().parameters.shape)?));
    };
    let parameters = network::read_network(path).context("--from")?.parameters;
    let shape = parameters.shape;
    parameters
        .extended_to(flags.apply(shape)?)
        .map(Start::From)
        .with_context(|| format!("--from: {} has {shape}, and keeps that shape", path.display()))
}
