//! The program without a subcommand: an engine on stdin and stdout.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::complain;
use super::options::Options;
use crate::protocol::native::Session;
use crate::protocol::{Inbox, Outbox};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    options: Options,
    /// End with status 1 at the first error, and name its line on stderr
    #[arg(long)]
    strict: bool,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let (engine, style) = self.options.engine()?;
        let session =
            Session::new(engine, style, Inbox::new(io::stdin()), Outbox::new(io::stdout()));
        if let Err(failure) = session.run(self.strict) {
            complain(failure);
            return Ok(ExitCode::FAILURE);
        }
        Ok(ExitCode::SUCCESS)
    }
}
