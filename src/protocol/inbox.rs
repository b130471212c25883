//! The queue of input lines.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TryRecvError};
use std::time::Duration;

use super::log::Log;
use crate::platform::Instant;
use crate::text::lines::Line;

/// About how many bytes of lines are read ahead. Beyond that the reading thread blocks.
const CAPACITY: usize = 2 << 20;
/// Input that is still open this long after a line comes from a live client, and not from a script.
const LIVE_CLIENT_DELAY: Duration = Duration::from_millis(100);

/// Where lines come from.
pub trait Source: Send {
    /// The next batch. Without a `timeout` it waits as long as it can.
    fn receive(&mut self, timeout: Option<Duration>) -> Result<Vec<Line>, RecvTimeoutError>;

    /// Whether a stop is on its way, although it cannot be received yet.
    fn is_stopped(&self) -> bool {
        false
    }
}

impl Source for Receiver<Vec<Line>> {
    fn receive(&mut self, timeout: Option<Duration>) -> Result<Vec<Line>, RecvTimeoutError> {
        match timeout {
            None => Ok(self.recv()?),
            // Unlike `recv_timeout`, this does not read the clock.
            Some(Duration::ZERO) => self.try_recv().map_err(|error| match error {
                TryRecvError::Empty => RecvTimeoutError::Timeout,
                TryRecvError::Disconnected => RecvTimeoutError::Disconnected,
            }),
            Some(timeout) => self.recv_timeout(timeout),
        }
    }
}

/// The lines that have arrived and not yet been taken. A search can look ahead among them for a stop
/// without blocking.
pub struct Inbox {
    source: Box<dyn Source>,
    waiting: VecDeque<Line>,
    held_bytes: usize,
    closed: bool,
    stops: Watch,
    urgent: Watch,
    log: Log,
}

impl Inbox {
    /// An inbox that logs each line as it is taken, and its sender. No batch may be empty.
    pub(super) fn channel(log: Log) -> (SyncSender<Vec<Line>>, Self) {
        let (sender, arrivals) = mpsc::sync_channel(2);
        (sender, Self::new(arrivals, log))
    }

    pub(super) fn new(source: impl Source + 'static, log: Log) -> Self {
        let waiting = VecDeque::new();
        let [stops, urgent] = [(); 2].map(|()| Watch::new(|_| false, &waiting));
        Self { source: Box::new(source), waiting, held_bytes: 0, closed: false, stops, urgent, log }
    }

    /// Says which lines [`holds_stop`](Self::holds_stop) looks for.
    pub fn watch_for(&mut self, is_stop: fn(&str) -> bool) {
        self.stops = Watch::new(is_stop, &self.waiting);
    }

    /// Says which lines [`take_overdue`](Self::take_overdue) looks for.
    pub fn watch_for_urgent(&mut self, is_urgent: fn(&str) -> bool) {
        self.urgent = Watch::new(is_urgent, &self.waiting);
    }

    /// Takes the next line, waiting for it; `None` at the end of input.
    pub fn take(&mut self) -> Option<Line> {
        self.wait();
        self.remove(0)
    }

    /// Takes an urgent line ahead of its turn, if a live client is waiting on it.
    pub fn take_overdue(&mut self) -> Option<Line> {
        if self.has_ended()
            || self.urgent.count == 0
            || self.urgent.since.elapsed() < LIVE_CLIENT_DELAY
        {
            return None;
        }
        self.remove(self.waiting.iter().position(|line| self.urgent.matches(line))?)
    }

    /// Waits until there is a line or the input has ended.
    pub fn wait(&mut self) {
        if self.waiting.is_empty() {
            self.receive(None);
        }
    }

    /// As [`wait`](Self::wait), for at most `time`.
    pub fn wait_for(&mut self, time: Duration) {
        if self.waiting.is_empty() {
            self.receive(Some(time));
        }
    }

    /// The lines that have arrived, in order.
    pub fn arrived(&mut self) -> impl Iterator<Item = &Line> {
        self.catch_up();
        self.waiting.iter()
    }

    /// The next line, if it has arrived.
    pub fn peek(&mut self) -> Option<&Line> {
        self.catch_up();
        self.waiting.front()
    }

    /// Whether a stop is among the lines that have arrived.
    pub fn holds_stop(&mut self) -> bool {
        self.catch_up();
        self.stops.count > 0 || self.source.is_stopped()
    }

    /// Whether no more lines will arrive, or none before some are taken.
    pub fn has_ended(&mut self) -> bool {
        self.catch_up();
        self.closed || self.held_bytes >= CAPACITY
    }

    /// Whether the input has ended and every line has been taken.
    pub fn is_exhausted(&mut self) -> bool {
        self.peek().is_none() && self.closed
    }

    fn catch_up(&mut self) {
        while self.held_bytes < CAPACITY && !self.closed && self.receive(Some(Duration::ZERO)) {}
    }

    /// Returns whether any lines came.
    fn receive(&mut self, timeout: Option<Duration>) -> bool {
        let received = self.source.receive(timeout).map(|batch| self.admit(batch));
        self.closed = received == Err(RecvTimeoutError::Disconnected);
        received.is_ok()
    }

    pub(super) fn admit(&mut self, batch: Vec<Line>) {
        for line in batch {
            self.held_bytes += size_of_line(&line);
            self.stops.admit(&line);
            self.urgent.admit(&line);
            self.waiting.push_back(line);
        }
    }

    fn remove(&mut self, index: usize) -> Option<Line> {
        let line = self.waiting.remove(index)?;
        self.held_bytes -= size_of_line(&line);
        self.stops.release(&line);
        self.urgent.release(&line);
        self.log.input(&line);
        Some(line)
    }
}

/// Counts the waiting lines of one kind.
struct Watch {
    is_wanted: fn(&str) -> bool,
    count: usize,
    /// When the count last rose from 0.
    since: Instant,
}

impl Watch {
    fn new(is_wanted: fn(&str) -> bool, waiting: &VecDeque<Line>) -> Self {
        let mut watch = Self { is_wanted, count: 0, since: Instant::now() };
        waiting.iter().for_each(|line| watch.admit(line));
        watch
    }

    fn matches(&self, line: &Line) -> bool {
        line.text.as_deref().is_ok_and(self.is_wanted)
    }

    fn admit(&mut self, line: &Line) {
        if self.matches(line) {
            if self.count == 0 {
                self.since = Instant::now();
            }
            self.count += 1;
        }
    }

    fn release(&mut self, line: &Line) {
        self.count -= usize::from(self.count > 0 && self.matches(line));
    }
}

/// The memory that a line takes, with an estimate of the allocator's overhead.
fn size_of_line(line: &Line) -> usize {
    2 * size_of::<Line>() + line.text.as_ref().map_or(0, String::len)
}
