//! The engine's errors.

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
        /// Its index among the moves given.
        index: usize,
        /// What is wrong with it.
        cause: MoveError,
    },
    /// An undo asked for more moves than were played.
    #[error("there are only {played} moves to take back")]
    NothingToUndo {
        /// The number of moves played.
        played: usize,
    },
    /// [`FirstMoves`](crate::FirstMoves) leaves no legal move.
    #[error("no legal move is left to choose from")]
    NoMoveAllowed,
    /// A move was requested, but every empty cell is forbidden to black.
    /// [`decide`](super::Engine::decide) returns the pass instead.
    #[error("black has only forbidden moves left, and must pass")]
    MustPass,
    /// An option's value is outside its range.
    #[error("{option} must be {} to {}", range.start(), range.end())]
    OutOfRange {
        /// The option's name.
        option: &'static str,
        /// The valid values.
        range: RangeInclusive<usize>,
    },
    /// The system refused the memory for the hash table.
    #[error("cannot allocate {megabytes} MB")]
    OutOfMemory {
        /// The size requested.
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
