//! `inarow verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, value_parser};

use super::flags::FormatFlag;
use crate::certificate::Claim;
use crate::platform::files;
use crate::protocol::native::replies;
use crate::tools::jobs::progress_bar;
use crate::tools::output::{report_bad_file, stdout, write_reply};
use crate::verify::verify_with;

#[derive(Args)]
pub struct Verify {
    /// A certificate written by `solve`
    file: PathBuf,
    /// How many parts are checked in parallel [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    format: FormatFlag,
}

impl Verify {
    /// Fails unless the file proves its claim.
    pub fn run(self) -> Result<ExitCode> {
        let style = self.format.style()?;
        let claim = match self.check() {
            Ok(claim) => claim,
            Err(cause) => {
                report_bad_file(format_args!("{}: {cause}", self.file.display()), style)?;
                return Ok(ExitCode::FAILURE);
            }
        };
        write_reply(replies::proven(&claim), style, &mut stdout())?;
        Ok(ExitCode::SUCCESS)
    }

    fn check(&self) -> Result<Claim> {
        let file = files::open(&self.file)?;
        let bar = progress_bar(file.metadata()?.len() as usize).with_message("bytes");
        let verdict = verify_with(file, self.threads.map(usize::from), &|bytes| {
            bar.inc(bytes);
            true
        });
        bar.finish_and_clear();
        Ok(verdict?)
    }
}
