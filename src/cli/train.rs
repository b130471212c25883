//! The flags of `train`.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use crate::tools::train;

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
}

impl Train {
    pub fn run(self) -> Result<()> {
        let weights = train::run(&self.games, self.epochs.into(), &mut io::stdout())?;
        fs::write(&self.out, weights).with_context(|| self.out.display().to_string())
    }
}
