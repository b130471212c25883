//! Writing a proof as a DAG, so that each position is proven once.

use std::io;

use super::key::{Key, KeyStream};
use super::transposition::Entry;
use super::worker::{Interrupted, Worker};
use crate::certificate::{Goal, Step, Writer};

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

/// The unfinished proof of one position.
pub struct Subproof {
    key: Key,
    started: u64,
}

/// Writes the proof of one goal. The transposition table marks the positions already written, which
/// bounds the memory; an evicted one is merely written again.
pub struct ProofWriter<'a, 'f> {
    writer: &'a mut Writer<'f>,
    pub goal: Goal,
    mark: Key,
}

impl<'a, 'f> ProofWriter<'a, 'f> {
    pub fn new(writer: &'a mut Writer<'f>, goal: Goal) -> Self {
        Self { writer, goal, mark: KeyStream::Written.key(goal.attacker as usize) }
    }

    pub fn step(&mut self, step: Step) -> Result<(), WriteError> {
        self.writer.step(&step).map_err(WriteError::Io)
    }

    /// Begins the proof of a position, or refers to the one already written and returns `None`.
    pub fn begin(&mut self, key: Key, worker: &Worker) -> Result<Option<Subproof>, WriteError> {
        let key = key ^ self.mark;
        let is_new = worker.get(key).is_none();
        self.step(if is_new { Step::Remember } else { Step::Seen })?;
        Ok(is_new.then(|| Subproof { key, started: worker.nodes() }))
    }

    pub fn end(&mut self, Subproof { key, started }: Subproof, worker: &mut Worker) {
        worker.put(key, Entry::WRITTEN, worker.nodes() - started);
    }
}
