//! The conversation while a search runs.

use std::time::{Duration, Instant};

use crate::protocol::Inbox;
use crate::protocol::link::Link;
use crate::protocol::timing::MOVES_A_GAME;
use crate::protocol::yixin::Commentary;
use crate::search::{Info, Limits, Observer};

/// A search that may take longer than this is meant to be stopped by hand.
const OPEN_ENDED: Duration = Duration::from_secs(60);
/// About as long, in nodes.
const OPEN_ENDED_NODES: u64 = 100_000_000;
/// What such a search gets when the input has ended, and nobody can stop it any more.
const LAST_THOUGHT: Duration = Duration::from_millis(300);

/// Prints a search's progress, and looks ahead in the input for what ends it.
pub struct Watcher<'a> {
    link: &'a mut Link,
    commentary: Commentary,
    /// From when on the end of input ends the search, if it does.
    abandoned_at: Option<Instant>,
}

impl<'a> Watcher<'a> {
    pub fn new(link: &'a mut Link, commentary: Commentary, limits: &Limits) -> Self {
        let abandoned_at = is_open_ended(limits).then(|| Instant::now() + LAST_THOUGHT);
        Self { link, commentary, abandoned_at }
    }
}

impl Observer for Watcher<'_> {
    fn report(&mut self, info: &Info) {
        self.commentary.lines(info).iter().for_each(|line| self.link.outbox.send(line));
    }

    fn should_stop(&mut self) -> bool {
        heed_end(self.link);
        let Link { inbox, outbox } = self.link;
        outbox.is_closed()
            || inbox.holds_stop()
            || inbox.has_ended() && self.abandoned_at.is_some_and(|time| time <= Instant::now())
    }
}

/// Falls silent if a manager has sent `END` and is about to kill the process.
pub fn heed_end(link: &mut Link) {
    if link.inbox.take_overdue().is_some() {
        link.outbox.close();
    }
}

/// Ends pondering at the next line, or at the end of input.
pub struct UntilInput<'a>(pub &'a mut Inbox);

impl Observer for UntilInput<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.peek().is_some() || self.0.has_ended()
    }
}

fn is_open_ended(limits: &Limits) -> bool {
    let times = [limits.movetime, limits.clock.map(|clock| clock.remaining / MOVES_A_GAME)];
    !limits.is_unset()
        && limits.nodes.is_none_or(|nodes| nodes > OPEN_ENDED_NODES)
        && limits.depth.is_none_or(|depth| depth >= Limits::MAX_DEPTH / 2)
        && times.into_iter().flatten().all(|time| time > OPEN_ENDED)
}
