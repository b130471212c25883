//! The command line. Each subcommand is a struct of flags with a `run` method, and a variant of
//! `Tool`. Larger subcommands keep their logic in `tools`.

mod batch;
mod book;
mod check;
mod convert;
mod export;
mod format;
mod gui;
mod matches;
mod memory;
mod openings;
mod options;
mod play;
mod review;
mod selection;
mod selfplay;
mod serve;
mod solve;
mod terminal;
mod time;
mod train;
mod verify;
mod weights;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

pub use self::memory::Allocator;
use self::serve::Serve;
use crate::bench;
use crate::text::escaped;
use crate::tools::editor::Editor;
use crate::tools::kernels;
use crate::tools::output::{stdout, styled_stdout, warn};

/// An engine for k-in-a-row games. With no subcommand it reads commands on stdin and replies on
/// stdout; send `help` for a list.
#[derive(Parser)]
#[command(name = "inarow", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    tool: Option<Tool>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Tool {
    /// Play in the console, against the computer or a friend
    Play(play::Play),
    /// Play, analyse, solve and review on a board in the browser
    Gui(gui::Gui),
    /// Score each move of recorded games, and grade the mistakes
    Review(review::Review),
    /// Write the games of a record in another format
    Convert(convert::Convert),
    /// Keep analysis, games and comments by position
    #[command(subcommand)]
    Book(Box<book::BookTool>),
    /// Prove who wins a game with perfect play
    Solve(solve::Solve),
    /// Check a proof certificate, independently of the solver
    Verify(verify::Verify),
    /// Run golden transcripts, and show where the replies differ
    Check(check::Check),
    /// Search fixed positions to a fixed depth, and report the speed
    Bench {
        /// Time the network's kernels on each instruction set instead
        #[arg(long)]
        kernels: bool,
        #[command(flatten)]
        weights: weights::WeightsFlag,
    },
    /// Play two engines against each other, and measure which is stronger
    Match(Box<matches::Matches>),
    /// Print balanced random openings, one move string a line
    Openings(openings::Openings),
    /// Play seeded self-play games for training
    Selfplay(selfplay::Selfplay),
    /// Write self-play games as a NumPy array or as JSON lines
    Export(export::Export),
    /// Fit the pattern tables to self-play games
    Train(train::Train),
}

/// How the program was started, so that it can start copies of itself.
#[derive(Debug)]
pub struct Launch {
    /// The executable, if it can be found.
    pub program: io::Result<PathBuf>,
    /// The arguments, starting with the program's name.
    pub arguments: Vec<OsString>,
}

impl Launch {
    /// The launch of the current process. The Python package builds its own, since its process is
    /// the interpreter.
    pub fn of_process() -> Self {
        Self { program: env::current_exe(), arguments: env::args_os().collect() }
    }
}

/// Runs the program. The exit status is 1 for a negative result, such as a failed check, and 2 for
/// an error that prevented the work.
pub fn main(launch: Launch) -> ExitCode {
    memory::fit_address_space_limit();
    Cli::try_parse_from(&launch.arguments)
        .map_or_else(|error| print_usage(&error), |cli| run(cli, launch))
        .unwrap_or_else(|error| {
            let reader_has_gone = error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
            if reader_has_gone {
                return ExitCode::SUCCESS;
            }
            warn(format_args!("{error:#}"));
            ExitCode::from(2)
        })
}

/// Prints the help, the version or what is wrong with the flags.
fn print_usage(error: &clap::Error) -> Result<ExitCode> {
    if !error.use_stderr() {
        write!(styled_stdout(), "{}", error.render().ansi())?;
        return Ok(ExitCode::SUCCESS);
    }
    // No colours here: they could not be told apart from escape sequences in the quoted arguments.
    let lines: Vec<String> = error.render().to_string().lines().map(escaped).collect();
    // There is nowhere to report a failure to write to stderr.
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
    Ok(ExitCode::from(2))
}

fn run(cli: Cli, launch: Launch) -> Result<ExitCode> {
    match cli.tool {
        None => Editor::open().map_or_else(
            || cli.serve.run(),
            |editor| terminal::run(editor, launch.program?, &launch.arguments[1..]),
        ),
        Some(Tool::Openings(openings)) => openings.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Selfplay(selfplay)) => selfplay.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Export(export)) => export.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Play(play)) => play.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Gui(gui)) => gui.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Review(review)) => review.run(),
        Some(Tool::Convert(convert)) => convert.run(),
        Some(Tool::Book(book)) => book.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Solve(solve)) => solve.run(),
        Some(Tool::Verify(verify)) => verify.run(),
        Some(Tool::Check(check)) => check.run(launch.program),
        Some(Tool::Train(train)) => train.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Match(matches)) => matches.run().map(|()| ExitCode::SUCCESS),
        Some(Tool::Bench { kernels: times_kernels, weights }) => {
            let run = if times_kernels { kernels::run } else { bench::run };
            run(&weights.load()?, &mut stdout()).map(|()| ExitCode::SUCCESS)
        }
    }
}
