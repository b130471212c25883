//! Why the engine refuses a call.

use std::ops::RangeInclusive;

use crate::book::BookError;
use crate::game::{MoveError, Outcome};
use crate::platform::memory::OutOfMemory;

/// Why the [`Engine`](super::Engine) refused a call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No game has been started.
    #[error("no game has been started")]
    NoGame,
    /// A search was asked for in a game that has ended.
    #[error("the game is over ({0})")]
    GameOver(Outcome),
    /// A move cannot be played.
    #[error("{cause}")]
    Move {
        /// Its place among the moves given, from 0.
        index: usize,
        /// What is wrong with it.
        cause: MoveError,
    },
    /// More moves were to be taken back than were played.
    #[error("there are only {played} moves to take back")]
    NothingToUndo {
        /// How many were played.
        played: usize,
    },
    /// [`FirstMoves`](crate::FirstMoves) leaves no legal move.
    #[error("no legal move is left to choose from")]
    NoMoveAllowed,
    /// A stone was asked for, but black has only fouls left.
    /// [`decide`](super::Engine::decide) chooses the pass.
    #[error("black has only forbidden moves left, and must pass")]
    MustPass,
    /// An option's value is outside its range.
    #[error("{option} must be {} to {}", range.start(), range.end())]
    OutOfRange {
        /// The option's name.
        option: &'static str,
        /// The values that it takes.
        range: RangeInclusive<usize>,
    },
    /// The system refused the memory for the hash table.
    #[error("{megabytes} MB of memory cannot be had; ask for less")]
    OutOfMemory {
        /// How much was asked for.
        megabytes: usize,
    },
    /// The book cannot be read or written.
    #[error(transparent)]
    Book(#[from] BookError),
}

impl From<OutOfMemory> for Error {
    fn from(OutOfMemory { bytes }: OutOfMemory) -> Self {
        Self::OutOfMemory { megabytes: bytes.div_ceil(1 << 20) }
    }
}
