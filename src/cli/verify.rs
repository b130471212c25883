//! The arguments of `inarow verify`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::certificate::Claim;
use crate::game::notation;
use crate::platform::files;
use crate::tools::output::{stdout, warn};
use crate::verify::verify;

#[derive(Args)]
pub struct Verify {
    /// A certificate written by `solve`
    file: PathBuf,
}

impl Verify {
    /// Fails unless the file proves its claim.
    pub fn run(self) -> Result<ExitCode> {
        let Claim { position, value } = match self.check() {
            Ok(claim) => claim,
            Err(cause) => {
                warn(format_args!("{}: {cause}", self.file.display()));
                return Ok(ExitCode::FAILURE);
            }
        };
        let (game, board) = (position.rules().arguments(), notation::diagram(&position));
        let turn = position.turn();
        writeln!(stdout(), "game {game}\nboard {board}\nturn {turn}\nvalue {value}")?;
        Ok(ExitCode::SUCCESS)
    }

    fn check(&self) -> Result<Claim> {
        Ok(verify(files::open(&self.file)?)?)
    }
}
