//! The arguments of `inarow verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::format::FormatFlag;
use crate::certificate::Claim;
use crate::platform::files;
use crate::protocol::native::replies;
use crate::protocol::native::reply::Value;
use crate::tools::output::{report_bad_file, stdout, write_reply};
use crate::verify::verify;

#[derive(Args)]
pub struct Verify {
    /// A certificate written by `solve`
    file: PathBuf,
    #[command(flatten)]
    format: FormatFlag,
}

impl Verify {
    /// Fails unless the file proves its claim.
    pub fn run(self) -> Result<ExitCode> {
        let style = self.format.style()?;
        let Claim { position, value } = match self.check() {
            Ok(claim) => claim,
            Err(cause) => {
                report_bad_file(format_args!("{}: {cause}", self.file.display()), style)?;
                return Ok(ExitCode::FAILURE);
            }
        };
        let reply = replies::board(&position).with("turn", Value::text(position.turn()));
        write_reply(reply.with("value", Value::text(value)), style, &mut stdout())?;
        Ok(ExitCode::SUCCESS)
    }

    fn check(&self) -> Result<Claim> {
        Ok(verify(files::open(&self.file)?)?)
    }
}
