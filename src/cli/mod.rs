//! The command line. Each subcommand is a struct of flags with a `run` method, and a variant of
//! `Tool`. Larger subcommands keep their logic in `tools`.

mod book;
mod check;
mod convert;
mod export;
mod flags;
mod gui;
mod matches;
mod memory;
mod play;
mod review;
mod serve;
mod solve;
mod training;
mod verify;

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
        weights: flags::WeightsFlag,
    },
    /// Print samples for tests/benchmarks/proof_size.py
    #[cfg(feature = "tune")]
    ProofSizes {
        rules: crate::game::Rules,
        #[arg(long)]
        positions: u64,
    },
    /// Play two engines against each other, and measure which is stronger
    Match(Box<matches::Matches>),
    /// Print balanced random openings, one move string a line
    Openings(training::Openings),
    /// Play seeded self-play games for training
    Selfplay(training::Selfplay),
    /// Write self-play games as a NumPy array or as JSON lines
    Export(export::Export),
    /// Fit the pattern tables to self-play games
    Train(training::Train),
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
    let Some(tool) = cli.tool else {
        return match Editor::open() {
            Some(editor) => serve::run_in_terminal(editor, launch.program?, &launch.arguments[1..]),
            None => cli.serve.run(),
        };
    };
    match tool {
        Tool::Play(tool) => tool.run()?,
        Tool::Gui(tool) => tool.run()?,
        Tool::Book(tool) => tool.run()?,
        Tool::Match(tool) => tool.run()?,
        Tool::Openings(tool) => tool.run()?,
        Tool::Selfplay(tool) => tool.run()?,
        Tool::Export(tool) => tool.run()?,
        Tool::Train(tool) => tool.run()?,
        Tool::Bench { kernels: true, weights } => kernels::run(&weights.load()?, &mut stdout())?,
        Tool::Bench { kernels: false, weights } => bench::run(&weights.load()?, &mut stdout())?,
        #[cfg(feature = "tune")]
        Tool::ProofSizes { rules, positions } => {
            crate::solve::sample_proof_sizes(rules, positions, &mut stdout())?
        }
        // These can have a negative result, and so choose their own exit status.
        Tool::Review(tool) => return tool.run(),
        Tool::Convert(tool) => return tool.run(),
        Tool::Solve(tool) => return tool.run(),
        Tool::Verify(tool) => return tool.run(),
        Tool::Check(tool) => return tool.run(launch.program),
    }
    Ok(ExitCode::SUCCESS)
}
