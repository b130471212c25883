//! The program without a subcommand: an engine on stdin and stdout.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use same_file::Handle;

use super::flags::Options;
use crate::protocol::{self, Dialect, Log, ServeError, SessionOptions};
use crate::storage::{FileKind, check_outputs};
use crate::text::words::{keyword, whole, without_comment};
use crate::tools::editor::{Editor, Typed};
use crate::tools::output::{stdout, warn};

const DIALECTS: [(&str, Dialect); 5] = [
    ("native", Dialect::Native),
    ("gomocup", Dialect::Gomocup),
    ("yixin", Dialect::Yixin),
    ("ugi", Dialect::Ugi),
    ("gtp", Dialect::Gtp),
];

/// Replaces `--log` for front ends that cannot pass flags.
const LOG_VARIABLE: &str = "INAROW_LOG";

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    options: Options,
    /// Exit with status 1 at the first error; the native protocol also reports its line on stderr
    #[arg(long)]
    strict: bool,
    /// The dialect to speak [default: detected from the first command]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = dialect())]
    protocol: Option<Dialect>,
    /// Append all input and output to this file, with timestamps [default: $INAROW_LOG]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Pad a rectangular board to a square, since GoGui can draw only squares
    #[arg(long)]
    gogui_square: bool,
    /// Ignored. Yixin-Board passes it on Windows, and the engine always uses UTF-8.
    #[arg(long, hide = true)]
    force_utf8: bool,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode> {
        let (mut engine, style) = self.options.engine()?;
        let variable = || env::var_os(LOG_VARIABLE).filter(|path| !path.is_empty());
        let log_path = self.log.clone().or_else(|| variable().map(PathBuf::from));
        let log =
            log_path.as_deref().map(|path| self.open_log(path)).transpose()?.unwrap_or_default();
        let Self { protocol: dialect, strict, gogui_square, .. } = self;
        let options = SessionOptions { dialect, strict, gogui_square, style, log };
        let status = match protocol::serve(&mut engine, &options, io::stdin(), stdout()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(ServeError::Io(error)) => return Err(error.into()),
            Err(refusal @ ServeError::Refused { dialect, .. }) => {
                // Front ends may read stderr as replies.
                if dialect == Dialect::Native {
                    warn(refusal);
                }
                ExitCode::FAILURE
            }
        };
        if let Some((path, failure)) = log_path.zip(options.log.failure()) {
            bail!("cannot write the log {}: {failure}", path.display());
        }
        Ok(status)
    }

    fn open_log(&self, path: &Path) -> Result<Log> {
        check_outputs(&self.options.inputs(), &[(path, FileKind::Log)])?;
        let is_stdin = || io::Result::Ok(Handle::from_path(path)? == Handle::stdin()?);
        ensure!(
            !(path.is_file() && is_stdin().unwrap_or(false)),
            "{}: this is the input, so it cannot be the log; name another file",
            path.display()
        );
        Log::open(path).with_context(|| format!("cannot write the log {}", path.display()))
    }
}

fn dialect() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(DIALECTS.map(|(name, _)| name)).try_map(|given| {
        let named = DIALECTS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        named.map(|(_, dialect)| dialect).ok_or("there is no such dialect")
    })
}

const HINT: &str = "Type help to list the commands, or quit. For a game, run: inarow play";
/// Long enough for the engine to exit after a bad flag or line. A later exit is noticed at the next
/// Enter.
const GRACE: Duration = Duration::from_millis(30);

/// Runs the engine for a person at a terminal. The line editor holds the terminal in raw mode, and
/// the engine may exit at any time, so the engine runs in a child process and this one restores the
/// terminal.
pub fn run_in_terminal(
    mut editor: Editor,
    program: PathBuf,
    arguments: &[OsString],
) -> Result<ExitCode> {
    writeln!(io::stderr(), "{HINT}")?;
    let mut command = Command::new(program);
    let mut engine = command.args(arguments).stdin(Stdio::piped()).spawn()?;
    let mut input = engine.stdin.take().expect("it is piped");
    loop {
        thread::sleep(GRACE);
        if engine.try_wait()?.is_some() {
            break;
        }
        let line = match editor.read("") {
            Typed::Line(line) => line,
            Typed::End => break,
            Typed::Interrupt => {
                engine.kill()?;
                engine.wait()?;
                return Ok(ExitCode::SUCCESS);
            }
        };
        let quits = whole(keyword("quit"), without_comment(&line)).is_some();
        if writeln!(input, "{line}").is_err() || quits {
            break;
        }
    }
    drop(input);
    let code = engine.wait()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
