//! The program without a subcommand: an engine on stdin and stdout.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, io};

use anyhow::{Context, Result};
use clap::Args;

use super::complain;
use super::options::Options;
use crate::protocol::native::Session;
use crate::protocol::{self, Dialect, Log, Manner, Outbox};

/// Stands in for `--log` under front ends that cannot pass flags.
const LOG_VARIABLE: &str = "INAROW_LOG";

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    options: Options,
    /// End with status 1 at the first error; in the native protocol, name its line on stderr
    #[arg(long)]
    strict: bool,
    /// The dialect to speak [default: the one that the first command belongs to]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    protocol: Option<Dialect>,
    /// Add all input and output to this file, with times [default: $INAROW_LOG]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Show GoGui a rectangular board as part of a square, which is all that it can draw
    #[arg(long)]
    gogui_square: bool,
    /// Yixin-Board passes this on Windows. The engine has no other way.
    #[arg(long, hide = true)]
    force_utf8: bool,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let (engine, style) = self.options.engine()?;
        let log = self.open_log()?;
        let outbox = || Outbox::new(io::stdout()).logged(log.clone());
        let (mut native, switched) = protocol::listen(io::stdin(), self.protocol, log.clone());

        let mut unused = Some(engine);
        native.wait();
        if let Some(engine) = unused.take_if(|_| !native.is_exhausted())
            && let Err(failure) = Session::new(engine, style, native, outbox()).run(self.strict)
        {
            complain(failure);
            return Ok(ExitCode::FAILURE);
        }
        let Ok((dialect, inbox)) = switched.try_recv() else { return Ok(ExitCode::SUCCESS) };
        let engine = match unused {
            Some(engine) => engine,
            None => self.options.engine()?.0,
        };
        let manner =
            Manner { info: style.info, strict: self.strict, gogui_square: self.gogui_square };
        let went_well = dialect.converse(engine, manner, inbox, outbox());
        Ok(if went_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn open_log(&self) -> Result<Log> {
        let variable = || env::var_os(LOG_VARIABLE).filter(|path| !path.is_empty());
        let Some(path) = self.log.clone().or_else(|| variable().map(PathBuf::from)) else {
            return Ok(Log::default());
        };
        Log::open(&path).with_context(|| format!("cannot write the log {}", path.display()))
    }
}
