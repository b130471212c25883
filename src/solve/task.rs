//! What the solver is asked.

use std::io::Write;
use std::{fmt, io};

use super::checkpoint::{CheckpointError, CheckpointStore};
use crate::game::{Cell, Outcome};
use crate::platform::Shard;

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum SolveScope {
    /// Only fours: a VCF (victory by continuous fours).
    Fours,
    /// Only moves after which the attacker, moving again, would have a VCF: a VCT (victory by
    /// continuous threats).
    Threats,
    /// Any move, so that losses and draws are proven too.
    #[default]
    All,
}

/// What to find out about a position, and where to put the by-products. The default asks for the
/// value alone.
#[derive(Default)]
#[non_exhaustive]
pub struct SolveTask<'a> {
    /// The moves that a win may use.
    pub scope: SolveScope,
    /// Whether the value of each legal move is wanted too.
    pub every_move: bool,
    /// Whether the principal variation of a VCF or a VCT must have the fewest moves.
    pub shortest: bool,
    /// Receives the certificate. It is whole only if the [`Solution`](crate::Solution) has a value
    /// and nothing `unwritten`.
    pub certificate: Option<&'a mut (dyn Write + Send)>,
    /// Keeps the work done, and supplies that of an earlier run.
    pub checkpoint: Option<&'a mut dyn CheckpointStore>,
    /// Solves only this shard of the position's subproblems, into the `checkpoint`. The value stays
    /// unknown, and the scope and the other outputs are not used.
    pub shard: Option<Shard>,
    /// Further checkpoints to start from, such as those of the shards. They are only read.
    pub merge: Vec<&'a mut dyn CheckpointStore>,
    /// Is told the node count many times a second, and returns whether to go on.
    pub progress: Option<&'a mut (dyn FnMut(u64) -> bool + Send)>,
}

/// Each sets the field that it names.
#[expect(missing_docs, reason = "the fields explain them")]
impl<'a> SolveTask<'a> {
    pub fn scope(self, scope: SolveScope) -> Self {
        Self { scope, ..self }
    }

    pub fn every_move(self) -> Self {
        Self { every_move: true, ..self }
    }

    pub fn shortest(self) -> Self {
        Self { shortest: true, ..self }
    }

    pub fn certificate(self, out: &'a mut (dyn Write + Send)) -> Self {
        Self { certificate: Some(out), ..self }
    }

    pub fn checkpoint(self, store: &'a mut dyn CheckpointStore) -> Self {
        Self { checkpoint: Some(store), ..self }
    }

    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Adds one more to those that are merged.
    pub fn merge(mut self, store: &'a mut dyn CheckpointStore) -> Self {
        self.merge.push(store);
        self
    }

    pub fn progress(self, progress: &'a mut (dyn FnMut(u64) -> bool + Send)) -> Self {
        Self { progress: Some(progress), ..self }
    }
}

impl fmt::Debug for SolveTask<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SolveTask")
            .field("scope", &self.scope)
            .field("every_move", &self.every_move)
            .field("shortest", &self.shortest)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}

/// Why a value is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Unsolved {
    /// There is no win within the [scope](crate::SolveScope) and the depth.
    Exhausted,
    /// A limit was reached, or the caller stopped the solver.
    Limit,
    /// The transposition table is far too small for the position.
    Memory,
    /// The [shard](crate::SolveTask::shard) is done, and its checkpoint ready to be merged.
    Shard,
}

impl fmt::Display for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exhausted => "exhausted",
            Self::Limit => "limit",
            Self::Memory => "memory",
            Self::Shard => "shard",
        })
    }
}

/// The game-theoretic value: how the game ends if both sides play perfectly.
pub type GameValue = Result<Outcome, Unsolved>;

/// What [`Engine::solve`](crate::Engine::solve) has proven.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Solution {
    /// The value of the position.
    pub value: GameValue,
    /// A move that keeps the value, unless that is a loss or unknown, or black must pass.
    pub best: Option<Cell>,
    /// For a VCF or a VCT, the stones up to the winning one, unless a limit came first.
    /// [`Position::with_passes`](crate::Position::with_passes) adds any pass.
    pub pv: Vec<Cell>,
    /// The value after each legal move, if that was asked for.
    pub moves: Vec<(Cell, GameValue)>,
    /// Why the certificate of a known value was left unfinished, if it was.
    pub unwritten: Option<Unsolved>,
}

impl Solution {
    pub(super) fn of(value: GameValue) -> Self {
        Self { value, best: None, pv: Vec::new(), moves: Vec::new(), unwritten: None }
    }
}

/// The answer to "does this side win?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub wins: bool,
    /// If the side to move reaches its goal, a move by which it does.
    pub best: Option<Cell>,
}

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
