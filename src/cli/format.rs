//! The flag `--format`.

use anyhow::{Context, Result};
use clap::Args;

use crate::engine::Engine;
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
        let mut style = Style::default();
        if let Some(name) = &self.format {
            Setting::parse("format", name)
                .context("--format")?
                .apply(&mut Engine::new(), &mut style)?;
        }
        Ok(style)
    }
}
