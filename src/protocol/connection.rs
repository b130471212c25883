//! What all dialects share: the [`Session`] trait, and the queues of input and output lines.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TryRecvError};
use std::time::Duration;

use super::log::Log;
use crate::engine::Engine;
use crate::platform::Instant;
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

    /// Executes the command that starts on `line`.
    fn respond(&mut self, line: &Line, connection: &mut Connection);

    /// Called between commands; may work until the next line arrives.
    fn idle(&mut self, _connection: &mut Connection) {}
}

impl Connection<'_> {
    /// Lets `engine` ponder until the next line arrives. Does nothing if one is already waiting.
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

/// The approximate number of bytes to read ahead. Beyond that, the reading thread blocks.
const CAPACITY: usize = 2 << 20;
/// If the input is still open this long after a line, it comes from a live client rather than a
/// script.
const LIVE_CLIENT_DELAY: Duration = Duration::from_millis(100);

/// Where lines come from.
pub trait Source: Send {
    /// The next batch of lines. Without a `timeout`, it waits as long as it can.
    fn receive(&mut self, timeout: Option<Duration>) -> Result<Vec<Line>, RecvTimeoutError>;

    /// Whether a stop has been signalled by other means than a line.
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

/// The lines that have arrived but not yet been taken. A search can look ahead for a stop among
/// them without blocking.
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
    /// A sender of non-empty batches, and the inbox that receives them. The inbox logs each line
    /// when it is taken.
    pub(super) fn channel(log: Log) -> (SyncSender<Vec<Line>>, Self) {
        let (sender, arrivals) = mpsc::sync_channel(2);
        (sender, Self::new(arrivals, log))
    }

    pub(super) fn new(source: impl Source + 'static, log: Log) -> Self {
        let waiting = VecDeque::new();
        let [stops, urgent] = [(); 2].map(|()| Watch::new(|_| false, &waiting));
        Self { source: Box::new(source), waiting, held_bytes: 0, closed: false, stops, urgent, log }
    }

    /// Sets which lines [`holds_stop`](Self::holds_stop) looks for.
    pub fn watch_for(&mut self, is_stop: fn(&str) -> bool) {
        self.stops = Watch::new(is_stop, &self.waiting);
    }

    /// Sets which lines [`take_overdue`](Self::take_overdue) looks for.
    pub fn watch_for_urgent(&mut self, is_urgent: fn(&str) -> bool) {
        self.urgent = Watch::new(is_urgent, &self.waiting);
    }

    /// Takes the next line, waiting for it; `None` at the end of input.
    pub fn take(&mut self) -> Option<Line> {
        self.wait();
        self.remove(0)
    }

    /// Takes an urgent line out of order, if a live client is waiting for its reply.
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

    /// Like [`wait`](Self::wait), but for at most `time`.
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

    /// Whether no more lines can arrive, because the input has ended or the inbox is full.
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

/// Writes and flushes each line whole. It closes when a write fails.
pub struct Outbox<'w> {
    sink: Box<dyn Write + Send + 'w>,
    log: Log,
    closed: bool,
    failure: Option<io::Error>,
    last_refusal: Option<String>,
}

impl<'w> Outbox<'w> {
    pub fn new(sink: impl Write + Send + 'w, log: Log) -> Self {
        Self { sink: Box::new(sink), log, closed: false, failure: None, last_refusal: None }
    }

    pub fn send(&mut self, line: impl Display) {
        if !self.closed {
            let text = format!("{line}\n");
            // Log before writing, so that the client's response cannot be logged ahead of this
            // line.
            self.log.output(&text);
            let sent = self.sink.write_all(text.as_bytes()).and_then(|()| self.sink.flush());
            self.closed = sent.is_err();
            // A closed pipe only means that the client has gone.
            self.failure = sent.err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
        }
    }

    /// Sends a reply that reports an error.
    pub fn refuse(&mut self, line: impl Display) {
        self.send(&line);
        self.last_refusal = Some(line.to_string());
    }

    pub fn take_refusal(&mut self) -> Option<String> {
        self.last_refusal.take()
    }

    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    /// Sends nothing more.
    pub fn close(&mut self) {
        self.closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }
}
