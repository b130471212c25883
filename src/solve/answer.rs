//! What the solver is asked, and what it answers.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::Scope;
use crate::game::{Cell, Outcome};

/// What to find out about a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Task {
    pub scope: Scope,
    /// Whether the value of each legal move is wanted too.
    pub every_move: bool,
    /// Where to write the certificate.
    pub proof: Option<PathBuf>,
    /// Where to keep the work done, and to take it up from.
    pub checkpoint: Option<PathBuf>,
}

/// Why a value is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// There is no win by fours, or by threats.
    Exhausted,
    Limit,
    /// The table is far too small for the position.
    Memory,
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exhausted => "exhausted",
            Self::Limit => "limit",
            Self::Memory => "memory",
        })
    }
}

/// How the game ends if both sides play perfectly.
pub type Value = Result<Outcome, Unknown>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub value: Value,
    /// A move that keeps the value, unless that is a loss or unknown.
    pub best: Option<Cell>,
    /// For a win by fours, the moves up to the winning stone.
    pub line: Vec<Cell>,
    /// The value after each legal move, if that was asked for.
    pub moves: Vec<(Cell, Value)>,
}

/// The answer to "does this side win?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub wins: bool,
    /// If the side to move reaches its goal, a move by which it does.
    pub best: Option<Cell>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the memory for the solver's table cannot be had; ask for a smaller hash")]
    OutOfMemory,
}

impl Error {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::File { path: path.to_owned(), cause }
    }
}
