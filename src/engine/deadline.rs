//! One limit in time for many searches.

use std::time::Duration;

use crate::platform::Instant;
use crate::search::Observer;

/// Stops all searches once the whole time is spent, so that their small overruns do not add up.
pub struct Deadline<'a> {
    observer: &'a mut dyn Observer,
    started: Instant,
    time: Option<Duration>,
}

impl<'a> Deadline<'a> {
    pub fn new(time: Option<Duration>, observer: &'a mut dyn Observer) -> Self {
        Self { observer, started: Instant::now(), time }
    }
}

impl Observer for Deadline<'_> {
    fn should_stop(&mut self) -> bool {
        self.time.is_some_and(|time| self.started.elapsed() >= time) || self.observer.should_stop()
    }
}
