//! What all dialects have in common.

use super::inbox::Inbox;
use super::outbox::Outbox;
use crate::engine::Engine;
use crate::search::Observer;
use crate::text::lines::Line;

/// Both directions of a conversation, which ends when the outbox is closed.
pub struct Connection<'w> {
    pub inbox: Inbox,
    pub outbox: Outbox<'w>,
}

/// One conversation in some dialect.
pub trait Session: Send {
    fn engine(&mut self) -> &mut Engine;

    /// Carries out the command that starts on `line`.
    fn respond(&mut self, line: &Line, connection: &mut Connection);

    /// May use the time until the next line.
    fn idle(&mut self, _connection: &mut Connection) {}
}

impl Connection<'_> {
    /// Lets `engine` think until the next line arrives, unless it already has.
    pub fn ponder(&mut self, engine: &mut Engine) {
        if !self.outbox.is_closed() && self.inbox.peek().is_none() {
            engine.ponder(&mut UntilInput(&mut self.inbox));
        }
    }
}

struct UntilInput<'a>(&'a mut Inbox);

impl Observer for UntilInput<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.peek().is_some() || self.0.has_ended()
    }
}
