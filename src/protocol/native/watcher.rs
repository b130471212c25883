//! The conversation while a search runs.

use super::command::Command;
use super::{parser, replies};
use crate::protocol::coords::Coords;
use crate::protocol::{Inbox, Outbox};
use crate::search::{Info, Limits, Observer};

/// Prints a search's progress, and looks ahead in the input for what ends it.
pub struct Watcher<'a> {
    pub inbox: &'a mut Inbox,
    pub outbox: &'a mut Outbox,
    pub limits: &'a Limits,
    /// How to write cells in `info` lines, if those are wanted.
    pub info: Option<Coords>,
    /// Counts the `isready` commands answered early, whose `ok` is still owed.
    pub early_replies: &'a mut u64,
}

impl Watcher<'_> {
    /// Holds back the move of a search that is meant to go on until the next command, but has
    /// nothing left to find out.
    pub fn await_end(&mut self) {
        let Limits { infinite, nodes, depth, movetime, clock, .. } = *self.limits;
        let has_other_limit =
            nodes.is_some() || depth.is_some() || movetime.is_some() || clock.is_some();
        while infinite && !has_other_limit && !self.should_stop() {
            self.inbox.wait();
        }
    }

    /// Whether a command other than `isready` has arrived, or the end of input.
    fn is_interrupted(&mut self) -> bool {
        while let Some(line) = self.inbox.peek() {
            match parser::parse(line) {
                None => {}
                Some(Ok(Command::IsReady)) => {
                    self.outbox.send("readyok");
                    *self.early_replies += 1;
                }
                Some(_) => return true,
            }
            self.inbox.take();
            if self.outbox.is_closed() {
                return true;
            }
        }
        self.inbox.is_exhausted()
    }
}

impl Observer for Watcher<'_> {
    fn report(&mut self, info: &Info) {
        if let Some(coords) = self.info {
            self.outbox.send(replies::info(info, self.limits, coords));
        }
    }

    fn should_stop(&mut self) -> bool {
        self.outbox.is_closed()
            || if self.limits.infinite { self.is_interrupted() } else { self.inbox.holds_stop() }
    }
}
