//! What the dialects of front ends have in common.

use super::{Inbox, Line, Outbox};

/// Both directions of a conversation, which ends when the outbox is closed.
pub struct Link {
    pub inbox: Inbox,
    pub outbox: Outbox,
}

/// One conversation in some dialect.
pub trait Responder {
    /// Carries out the command that starts on `line`.
    fn respond(&mut self, line: &Line, link: &mut Link);

    /// May use the time until the next line.
    fn idle(&mut self, _link: &mut Link) {}
}
