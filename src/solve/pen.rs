//! Writing a proof so that each position is proven once.

use std::io;

use super::key::{Key, Series};
use super::table::Entry;
use super::worker::{Paused, Worker};
use crate::certificate::{Goal, Step, Writer};

/// Why the writing of a proof ended early.
pub enum Unwritten {
    Paused,
    Io(io::Error),
}

impl From<Paused> for Unwritten {
    fn from(Paused: Paused) -> Self {
        Self::Paused
    }
}

/// The proof of one position, under way.
pub struct Paragraph {
    key: Key,
    started: u64,
}

/// Writes the proof of one goal. Which positions it has written is kept in the table, and so within
/// the memory allowed; one that is forgotten is merely written again.
pub struct Pen<'a, 'f> {
    writer: &'a mut Writer<'f>,
    pub goal: Goal,
    mark: Key,
}

impl<'a, 'f> Pen<'a, 'f> {
    pub fn new(writer: &'a mut Writer<'f>, goal: Goal) -> Self {
        Self { writer, goal, mark: Series::Written.key(goal.attacker as usize) }
    }

    pub fn step(&mut self, step: Step) -> Result<(), Unwritten> {
        self.writer.step(&step).map_err(Unwritten::Io)
    }

    /// Begins the proof of a position, or refers to the one already written and returns `None`.
    pub fn begin(&mut self, key: Key, worker: &Worker) -> Result<Option<Paragraph>, Unwritten> {
        let key = key ^ self.mark;
        let is_new = worker.get(key).is_none();
        self.step(if is_new { Step::Remember } else { Step::Seen })?;
        Ok(is_new.then(|| Paragraph { key, started: worker.nodes() }))
    }

    pub fn end(&mut self, Paragraph { key, started }: Paragraph, worker: &mut Worker) {
        worker.put(key, Entry::WRITTEN, worker.nodes() - started);
    }
}
