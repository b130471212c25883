//! The flag `--weights`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use crate::eval::WeightSource;
use crate::platform::files;

#[derive(Args)]
pub struct WeightsFlag {
    /// A network from `inarow-training`, or tables from `inarow train`, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl WeightsFlag {
    pub fn path(&self) -> Option<&Path> {
        self.weights.as_deref()
    }

    pub fn load(&self) -> Result<WeightSource> {
        let Some(path) = &self.weights else { return Ok(WeightSource::BuiltIn) };
        let load = || anyhow::Ok(WeightSource::decode(&files::read(path)?)?);
        load().with_context(|| format!("--weights: {}", path.display()))
    }
}
