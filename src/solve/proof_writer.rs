//! Writes the steps of a proof. A position that recurs is proven only once, and large subproofs go
//! into separate *parts*, which threads can write and check in parallel.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::relevance::RelevanceZone;
use super::transposition::{Entry, Key};
use super::worker::Interrupted;
use crate::certificate::{Goal, MAX_PARTS, MAX_ZONES, PartWriter, Step};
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
    /// `None` in a dry run.
    output: Option<(&'a mut PartWriter<'f>, &'a Parts)>,
    pub goal: Goal,
    written: HashSet<Key>,
    zones: HashMap<Key, RelevanceZone>,
    /// Whether the proof has branched on the opponent's replies yet. Before that, a new part would
    /// hold the whole remaining proof and gain nothing.
    has_branched: bool,
    /// The refutation of a pass is never split, because a part has no relevance zone.
    is_after_pass: bool,
}

impl<'a, 'f> ProofWriter<'a, 'f> {
    pub fn new(part: &'a mut PartWriter<'f>, parts: &'a Parts, goal: Goal) -> Self {
        Self { output: Some((part, parts)), ..Self::dry_run(goal) }
    }

    /// A writer that discards its steps, for a walk that only derives a relevance zone.
    pub fn dry_run(goal: Goal) -> Self {
        let (written, zones) = Default::default();
        Self { output: None, goal, written, zones, has_branched: false, is_after_pass: false }
    }

    pub fn is_dry_run(&self) -> bool {
        self.output.is_none()
    }

    pub fn step(&mut self, step: Step) -> Result<(), WriteError> {
        self.has_branched |= matches!(step, Step::Replies(_) | Step::Reply(_) | Step::Next);
        self.output.iter_mut().try_for_each(|(part, _)| part.step(&step)).map_err(WriteError::Io)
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
        if self.output.as_ref().is_some_and(|(_, parts)| self.written.len() >= parts.max_remembered)
        {
            self.written.clear();
            self.step(Step::Forget)?;
        }
        self.step(Step::Remember)?;
        write(self)?;
        self.written.insert(key);
        Ok(())
    }

    /// Like [`once`](Self::once), for a proof with a relevance zone.
    pub fn once_with_zone(
        &mut self,
        key: Key,
        write: impl FnOnce(&mut Self) -> Result<RelevanceZone, WriteError>,
    ) -> Result<RelevanceZone, WriteError> {
        if let Some(&zone) = self.zones.get(&key) {
            return self.step(Step::Seen).map(|()| zone);
        }
        // Only half the checker's limit, because the unfinished proofs will add their zones too.
        if self.zones.len() >= MAX_ZONES / 2 {
            self.zones.clear();
            self.step(Step::Forget)?;
        }
        self.step(Step::Remember)?;
        let zone = write(self)?;
        self.zones.insert(key, zone);
        Ok(zone)
    }

    pub fn after_pass<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<T, WriteError>,
    ) -> Result<T, WriteError> {
        self.step(Step::Pass)?;
        let outer = std::mem::replace(&mut self.is_after_pass, true);
        write(self).inspect(|_| self.is_after_pass = outer)
    }

    /// If `entry` shows that the position's proof is large, queues it as a new part and returns
    /// `true`.
    pub fn defers(
        &mut self,
        entry: Option<Entry>,
        start: impl FnOnce() -> Start,
    ) -> Result<bool, WriteError> {
        let Some((_, parts)) = self.output else { return Ok(false) };
        let is_large = entry.is_some_and(|entry| entry.nodes() >= parts.min_nodes);
        if !is_large || !self.has_branched || self.is_after_pass {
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
