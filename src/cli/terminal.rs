//! The program without a subcommand, when a person types into it.
//!
//! A line editor holds the terminal in raw mode while it waits, and an engine may end at any time.
//! So the engine runs in a second process, and the editor stays to put the terminal back.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::text::words::{keyword, whole, without_comment};
use crate::tools::editor::{Editor, Typed};

const HINT: &str = "Type help to list the commands, or quit. For a game, run: inarow play";
/// Long enough for the engine to exit after a bad flag or line. A later exit is noticed at the next
/// Enter.
const GRACE: Duration = Duration::from_millis(30);

/// Runs the engine for a person at a terminal. The line editor holds the terminal in raw mode, and
/// the engine may exit at any time, so the engine runs in a child process and this one restores the
/// terminal.
pub fn run(mut editor: Editor, program: PathBuf, arguments: &[OsString]) -> Result<ExitCode> {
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
