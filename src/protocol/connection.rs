//! What all dialects have in common.

use super::inbox::Inbox;
use super::outbox::Outbox;
use crate::text::lines::Line;

/// Both directions of a conversation, which ends when the outbox is closed.
pub struct Connection<'w> {
    pub inbox: Inbox,
    pub outbox: Outbox<'w>,
}

/// One conversation in some dialect.
pub trait Session {
    /// Carries out the command that starts on `line`.
    fn respond(&mut self, line: &Line, connection: &mut Connection);

    /// May use the time until the next line.
    fn idle(&mut self, _connection: &mut Connection) {}
}
