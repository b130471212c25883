//! The flags of `train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use crate::platform::AtomicFile;
use crate::storage::{FileKind, check_outputs};
use crate::tools::output::stdout;
use crate::tools::train;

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
