//! `inarow check`.

use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;

use super::flags;
use crate::tools::check::Checker;
use crate::tools::child::split_command;
use crate::tools::output::styled_stdout;

#[derive(Args)]
pub struct Check {
    /// Transcripts, folders of .transcript files, or Markdown files with `transcript` blocks
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the actual output into the files
    #[arg(long)]
    bless: bool,
    /// Record and compare everything, even output that a later release may change or add
    #[arg(long)]
    exact: bool,
    /// Check this program, with any arguments, in place of inarow
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// How long one command may take, such as 2min; a bare number is seconds
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = timeout)]
    timeout: Duration,
}

impl Check {
    pub fn run(self, own_program: io::Result<PathBuf>) -> Result<ExitCode> {
        let engine = match &self.engine {
            Some(line) => command(line)?,
            None => Command::new(own_program?),
        };
        let checker =
            Checker { engine, timeout: self.timeout, bless: self.bless, exact: self.exact };
        let is_well = checker.run(&self.paths, &mut styled_stdout())?;
        Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn command(line: &str) -> Result<Command> {
    let words = split_command(line).context("--engine")?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    Ok(command)
}

fn timeout(text: &str) -> Result<Duration, String> {
    Some(flags::seconds(text)?)
        .filter(|time| !time.is_zero())
        .ok_or("expected at least 1ms".to_owned())
}
