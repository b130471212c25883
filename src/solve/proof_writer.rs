//! Writes the steps of a proof. A position that recurs is proven only once, and large subproofs go
//! into separate *parts*, which threads can write and check in parallel.

use std::any::Any;
use std::collections::HashSet;
use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::transposition::{Entry, Key};
use super::worker::Interrupted;
use crate::certificate::{Goal, MAX_PARTS, PartWriter, Step};
use crate::game::Move;
use crate::platform::WorkQueue;

/// Why the writing of a proof ended early.
pub enum WriteError {
    Interrupted,
    Io(io::Error),
}

impl From<Interrupted> for WriteError {
    fn from(Interrupted: Interrupted) -> Self {
        Self::Interrupted
    }
}

/// Where the proof in a part begins.
pub enum Start {
    /// After these moves from the root.
    Moves(Vec<Move>),
    /// At this hypergraph. Its type is erased because its bit-set width depends on the root.
    Hypergraph(Box<dyn Any + Send>),
}

pub enum Part {
    /// Part 0, which has a proof from the root for each goal.
    Claim,
    Later {
        number: usize,
        goal: Goal,
        start: Start,
    },
}

/// The queue of unwritten parts, and the limits on their size.
pub struct Parts {
    pub queue: WorkQueue<Part>,
    count: AtomicUsize,
    /// A position whose search took at least this many nodes gets a part of its own.
    min_nodes: u64,
    /// When this many positions are remembered, all are forgotten. That bounds the memory of both
    /// the writer and the checker.
    max_remembered: usize,
}

impl Parts {
    pub fn new(min_nodes: u64, max_remembered: usize) -> Self {
        Self { queue: WorkQueue::new(Part::Claim), count: 1.into(), min_nodes, max_remembered }
    }
}

/// Writes one proof in one part.
pub struct ProofWriter<'a, 'f> {
    part: &'a mut PartWriter<'f>,
    parts: &'a Parts,
    pub goal: Goal,
    written: HashSet<Key>,
    /// Whether the proof has branched on the opponent's replies yet. Before that, a new part would
    /// hold the whole remaining proof and gain nothing.
    has_branched: bool,
}

impl<'a, 'f> ProofWriter<'a, 'f> {
    pub fn new(part: &'a mut PartWriter<'f>, parts: &'a Parts, goal: Goal) -> Self {
        Self { part, parts, goal, written: HashSet::new(), has_branched: false }
    }

    pub fn step(&mut self, step: Step) -> Result<(), WriteError> {
        self.has_branched |= matches!(step, Step::Replies(_));
        self.part.step(&step).map_err(WriteError::Io)
    }

    /// Calls `write` the first time that `key` is seen, and refers back to that proof afterwards.
    pub fn once(
        &mut self,
        key: Key,
        write: impl FnOnce(&mut Self) -> Result<(), WriteError>,
    ) -> Result<(), WriteError> {
        if self.written.contains(&key) {
            return self.step(Step::Seen);
        }
        if self.written.len() >= self.parts.max_remembered {
            self.written.clear();
            self.step(Step::Forget)?;
        }
        self.step(Step::Remember)?;
        write(self)?;
        self.written.insert(key);
        Ok(())
    }

    /// If `entry` shows that the position's proof is large, queues it as a new part and returns
    /// `true`.
    pub fn defers(
        &mut self,
        entry: Option<Entry>,
        start: impl FnOnce() -> Start,
    ) -> Result<bool, WriteError> {
        let parts = self.parts;
        let is_large = entry.is_some_and(|entry| entry.nodes() >= parts.min_nodes);
        if !is_large || !self.has_branched {
            return Ok(false);
        }
        let number = parts.count.fetch_add(1, Relaxed);
        if number < MAX_PARTS {
            self.step(Step::Part(number))?;
            parts.queue.push(Part::Later { number, goal: self.goal, start: start() });
        }
        Ok(number < MAX_PARTS)
    }
}
