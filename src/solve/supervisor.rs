//! Deciding when the solver must give up, and keeping its checkpoint fresh.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::worker::Shared;
use super::{Error, Unknown};

/// Once each slot of the table has been overwritten this often, the work is mostly repetition.
const MOST_TURNOVER: u64 = 256;

/// What the solver may use.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    pub table_bytes: usize,
    pub threads: usize,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// The most plies that a win may take.
    pub depth: Option<usize>,
    /// Whether the playing search may suggest moves.
    pub takes_advice: bool,
}

/// Hears the count of nodes many times a second, and says whether to go on.
pub type Watch<'a> = dyn FnMut(u64) -> bool + 'a;

/// Why the solver ends without its answer.
pub enum Halt {
    GivesUp(Unknown),
    Fails(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fails(error)
    }
}

pub struct Supervisor<'a> {
    pub most_nodes: u64,
    pub checkpoint: Option<Checkpoint>,
    deadline: Option<Instant>,
    watch: &'a mut Watch<'a>,
}

impl<'a> Supervisor<'a> {
    pub fn new(means: Means, watch: &'a mut Watch<'a>) -> Self {
        Self {
            most_nodes: means.nodes.unwrap_or(u64::MAX),
            checkpoint: None,
            deadline: means.time.and_then(|time| Instant::now().checked_add(time)),
            watch,
        }
    }

    pub fn check(&mut self, shared: &Shared) -> Result<(), Halt> {
        let nodes = shared.nodes.load(Relaxed);
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if !(self.watch)(nodes) || nodes >= self.most_nodes || is_late {
            return Err(Halt::GivesUp(Unknown::Limit));
        }
        if shared.evicted.load(Relaxed) / MOST_TURNOVER > shared.table.capacity() {
            return Err(Halt::GivesUp(Unknown::Memory));
        }
        match &mut self.checkpoint {
            Some(checkpoint) if checkpoint.is_due() => Ok(checkpoint.save(&shared.table)?),
            _ => Ok(()),
        }
    }
}
