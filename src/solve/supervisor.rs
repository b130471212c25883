//! Deciding when the solver must give up, and keeping its checkpoint fresh.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::error::SolveError;
use super::solution::Unsolved;
use super::worker::Shared;
use crate::platform::Instant;

/// Once each slot of the transposition table has been overwritten this often, the search is
/// thrashing.
const MAX_TURNOVER: u64 = 256;

/// What the solver may use.
#[derive(Clone, Copy, Debug)]
pub struct SolverLimits {
    pub table_bytes: usize,
    pub threads: usize,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// The most plies that a win may take.
    pub depth: Option<usize>,
    /// Whether the playing search may suggest moves.
    pub uses_oracle: bool,
}

/// Is told the node count many times a second, and returns whether to go on.
pub type Progress<'a> = dyn FnMut(u64) -> bool + 'a;

/// Why the solver ends without its answer.
pub enum Abort {
    GivesUp(Unsolved),
    Fails(SolveError),
}

pub struct Supervisor<'a> {
    pub max_nodes: u64,
    pub checkpoint: Option<Checkpoint<'a>>,
    deadline: Option<Instant>,
    progress: &'a mut Progress<'a>,
}

impl<'a> Supervisor<'a> {
    pub fn new(limits: SolverLimits, progress: &'a mut Progress<'a>) -> Self {
        Self {
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            checkpoint: None,
            deadline: limits.time.and_then(|time| Instant::now().checked_add(time)),
            progress,
        }
    }

    pub fn check(&mut self, shared: &Shared) -> Result<(), Abort> {
        let nodes = shared.nodes.load(Relaxed);
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if !(self.progress)(nodes) || nodes >= self.max_nodes || is_late {
            return Err(Abort::GivesUp(Unsolved::Limit));
        }
        if shared.evicted.load(Relaxed) / MAX_TURNOVER > shared.tt.capacity() {
            return Err(Abort::GivesUp(Unsolved::Memory));
        }
        match &mut self.checkpoint {
            Some(checkpoint) if checkpoint.is_due() => {
                checkpoint.save(&shared.tt).map_err(|error| Abort::Fails(error.into()))
            }
            _ => Ok(()),
        }
    }
}
