//! The flag `--format`.

use anyhow::{Context, Result};
use clap::Args;

use crate::protocol::{Setting, Style};

#[derive(Args)]
pub struct FormatFlag {
    /// How replies are written: text or json [default: text]
    #[arg(long)]
    format: Option<String>,
}

impl FormatFlag {
    /// The default style, in this format.
    pub fn style(&self) -> Result<Style> {
        match self
            .format
            .as_deref()
            .map(|name| Setting::parse("format", name))
            .transpose()
            .context("--format")?
        {
            Some(Setting::Format(format)) => Ok(Style { format, ..Style::default() }),
            _ => Ok(Style::default()),
        }
    }
}
