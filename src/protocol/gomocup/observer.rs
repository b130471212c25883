//! The conversation while a search runs.

use std::time::Duration;

use super::command;
use crate::platform::Instant;
use crate::protocol::connection::Connection;
use crate::protocol::yixin::InfoFormatter;
use crate::search::{Info, Limits, Observer};

/// How long an open-ended search runs if the input has ended, so that nobody can stop it.
const AFTER_END_OF_INPUT: Duration = Duration::from_millis(300);

/// Prints a search's progress, and looks ahead in the input for what ends it.
pub struct SearchObserver<'a, 'w> {
    connection: &'a mut Connection<'w>,
    formatter: InfoFormatter,
    /// The time after which the end of input stops the search, if it is open-ended.
    abandoned_at: Option<Instant>,
    /// Only then does "move now" count, so that a script's other searches stay repeatable.
    is_timed: bool,
}

impl<'a, 'w> SearchObserver<'a, 'w> {
    pub fn new(
        connection: &'a mut Connection<'w>,
        formatter: InfoFormatter,
        limits: &Limits,
    ) -> Self {
        let abandoned_at = limits.is_open_ended().then(|| Instant::now() + AFTER_END_OF_INPUT);
        Self { connection, formatter, abandoned_at, is_timed: limits.is_timed() }
    }
}

impl Observer for SearchObserver<'_, '_> {
    fn report(&mut self, info: &Info) {
        self.formatter.lines(info).iter().for_each(|line| self.connection.outbox.send(line));
    }

    fn should_stop(&mut self) -> bool {
        close_if_ended(self.connection);
        let Connection { inbox, outbox } = self.connection;
        outbox.is_closed()
            || inbox.holds_stop()
            || self.is_timed && command::starts_with_move_now(inbox.arrived())
            || inbox.has_ended() && self.abandoned_at.is_some_and(|time| time <= Instant::now())
    }
}

/// Closes the output if a manager has sent `END` and is about to kill the process.
pub fn close_if_ended(connection: &mut Connection) {
    if connection.inbox.take_overdue().is_some() {
        connection.outbox.close();
    }
}
