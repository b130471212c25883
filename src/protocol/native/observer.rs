//! The conversation while a search runs.

use super::command::Command;
use super::{parser, replies};
use crate::game::notation::coords::Coords;
use crate::protocol::connection::Connection;
use crate::review::{MoveReview, ReviewObserver};
use crate::search::{Info, Limits, Observer};

/// Prints a search's progress, and looks ahead in the input for what ends it.
pub struct SearchObserver<'a, 'w> {
    pub connection: &'a mut Connection<'w>,
    pub limits: &'a Limits,
    /// How to write cells in `info` lines, if those are wanted.
    pub info: Option<Coords>,
    /// Counts the `isready` commands answered early, whose `ok` is still owed.
    pub early_replies: &'a mut u64,
}

impl SearchObserver<'_, '_> {
    /// Waits for the next command after an infinite search has ended by itself.
    pub fn await_end(&mut self) {
        let Limits { infinite, nodes, depth, movetime, clock, .. } = *self.limits;
        let has_other_limit =
            nodes.is_some() || depth.is_some() || movetime.is_some() || clock.is_some();
        while infinite && !has_other_limit && !self.should_stop() {
            self.connection.inbox.wait();
        }
    }

    /// Whether a command other than `isready` has arrived, or the end of input.
    fn is_interrupted(&mut self) -> bool {
        while let Some(line) = self.connection.inbox.peek() {
            match parser::parse(line) {
                None => {}
                Some(Ok(Command::IsReady)) => {
                    self.connection.outbox.send("readyok");
                    *self.early_replies += 1;
                }
                Some(_) => return true,
            }
            self.connection.inbox.take();
            if self.connection.outbox.is_closed() {
                return true;
            }
        }
        self.connection.inbox.is_exhausted()
    }
}

impl Observer for SearchObserver<'_, '_> {
    fn report(&mut self, info: &Info) {
        if let Some(coords) = self.info {
            self.connection.outbox.send(replies::info(info, self.limits, coords));
        }
    }

    fn should_stop(&mut self) -> bool {
        self.connection.outbox.is_closed()
            || if self.limits.infinite {
                self.is_interrupted()
            } else {
                self.connection.inbox.holds_stop()
            }
    }
}

/// Prints each move of a review as soon as it has been judged.
pub struct ReviewPrinter<'a, 'w> {
    pub observer: SearchObserver<'a, 'w>,
    pub coords: Coords,
}

impl ReviewObserver for ReviewPrinter<'_, '_> {
    fn reviewed(&mut self, review: &MoveReview) {
        self.observer.connection.outbox.send(replies::move_review(review, self.coords));
    }

    fn should_stop(&mut self) -> bool {
        self.observer.should_stop()
    }
}
