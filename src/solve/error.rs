//! Why the solver fails. A value that stays unknown is no failure.

use std::io;

use super::checkpoint::CheckpointError;
use crate::game::Outcome;

/// Why [`Engine::solve`](crate::Engine::solve) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// No game has been started.
    #[error("no game has been started")]
    NoGame,
    /// The game has ended.
    #[error("the game is over ({0})")]
    GameOver(Outcome),
    /// The system refused the memory for the transposition table.
    #[error("the memory for the solver's table cannot be had; ask for a smaller hash")]
    OutOfMemory,
    /// The system refused the solver's thread, which needs a deep stack.
    #[error(transparent)]
    Thread(io::Error),
    /// The value was found, but the certificate's writer failed.
    #[error("{cause}; the value is {value}, but no certificate was written")]
    Certificate {
        /// What was proven.
        value: Outcome,
        /// The writer's error.
        cause: io::Error,
    },
    /// What was found could not be stored in the engine's book.
    #[error("{cause}{}", value.map(|value| format!("; the value is {value}")).unwrap_or_default())]
    Book {
        /// What was proven.
        value: Option<Outcome>,
        /// The book's error.
        cause: String,
    },
    /// The checkpoint cannot be read or written.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// One of the checkpoints to merge cannot be read.
    #[error("{cause}")]
    Merge {
        /// Its place among them, from 0.
        index: usize,
        /// What is wrong with it.
        cause: CheckpointError,
    },
}
