//! The solver's public types: the task, the solution and the errors.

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
    /// Only moves that threaten a VCF: a VCT (victory by continuous threats).
    Threats,
    /// Any move, so that losses and draws are proven too.
    #[default]
    All,
}

/// What to solve, and where to write the certificate and the checkpoint. The default asks only for
/// the value.
#[derive(Default)]
#[non_exhaustive]
pub struct SolveTask<'a> {
    /// The moves that a win may use.
    pub scope: SolveScope,
    /// Whether to solve each legal move too.
    pub every_move: bool,
    /// Whether the principal variation of a VCF or a VCT must be as short as possible.
    pub shortest: bool,
    /// Receives the certificate. It is complete only if the [`Solution`] has a value and its
    /// `unwritten` is `None`.
    pub certificate: Option<&'a mut (dyn Write + Send)>,
    /// Where to save progress. If it holds an earlier run, the solver resumes from that.
    pub checkpoint: Option<&'a mut dyn CheckpointStore>,
    /// Solves only this share of the position's subproblems, and saves the results to `checkpoint`.
    /// The value stays unknown, and the scope and the other outputs are ignored.
    pub shard: Option<Shard>,
    /// More checkpoints to start from, such as those of the shards. They are not modified.
    pub merge: Vec<&'a mut dyn CheckpointStore>,
    /// Called with the node count many times a second. Return `false` to stop the solver.
    pub progress: Option<&'a mut (dyn FnMut(u64) -> bool + Send)>,
}

/// Builder methods: each sets the field of the same name.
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

    /// Adds one checkpoint to `merge`.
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
    /// The [shard](crate::SolveTask::shard) is finished, and its checkpoint is ready to merge.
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
    /// A move that achieves the value. `None` if the value is a loss or unknown, or if black must
    /// pass.
    pub best: Option<Cell>,
    /// For a VCF or a VCT, the moves up to the winning one; empty if a limit was reached first.
    /// Passes are omitted, and [`Position::with_passes`](crate::Position::with_passes) restores
    /// them.
    pub pv: Vec<Cell>,
    /// The value after each legal move, if the task asked for `every_move`.
    pub moves: Vec<(Cell, GameValue)>,
    /// Set if the value is known but the certificate is incomplete, and says why.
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
    /// A move that achieves the goal of the side to move, if that side succeeds.
    pub best: Option<Cell>,
}

/// Why [`Engine::solve`](crate::Engine::solve) failed. An unknown value is not an error: see
/// [`Unsolved`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// No game has been started.
    #[error("no game has been started")]
    NoGame,
    /// The game has ended.
    #[error("the game is over ({0})")]
    GameOver(Outcome),
    /// The transposition table could not be allocated.
    #[error("cannot allocate the solver's table; use a smaller hash")]
    OutOfMemory,
    /// The solver's thread, which needs a large stack, could not be started.
    #[error(transparent)]
    Thread(io::Error),
    /// The value was proven, but writing the certificate failed.
    #[error("{cause}; the value is {value}, but no certificate was written")]
    Certificate {
        /// The proven value.
        value: Outcome,
        /// The writer's error.
        cause: io::Error,
    },
    /// The result could not be stored in the engine's book.
    #[error("{cause}{}", value.map(|value| format!("; the value is {value}")).unwrap_or_default())]
    Book {
        /// The proven value, if any.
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
        /// Its index in [`SolveTask::merge`].
        index: usize,
        /// What is wrong with it.
        cause: CheckpointError,
    },
}
