//! Input waiting its turn.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use super::lines::{self, Line};

/// About how many bytes of lines are read ahead. Beyond that the sender waits.
const CAPACITY: usize = 2 << 20;

/// The lines that have arrived and not yet been taken. A thread reads them, so that a search can
/// look ahead for a stop without blocking.
pub struct Inbox {
    arrivals: Receiver<Vec<Line>>,
    waiting: VecDeque<Line>,
    held_bytes: usize,
    closed: bool,
    is_stop: fn(&str) -> bool,
    stops_waiting: usize,
}

impl Inbox {
    pub fn new(source: impl Read + Send + 'static) -> Self {
        let (sender, arrivals) = mpsc::sync_channel(2);
        // Input that can no longer be read has ended, so the error needs no other handling.
        thread::spawn(move || lines::read(source, |batch| sender.send(batch).is_ok()));
        Self {
            arrivals,
            waiting: VecDeque::new(),
            held_bytes: 0,
            closed: false,
            is_stop: |_| false,
            stops_waiting: 0,
        }
    }

    /// Says which lines [`holds_stop`](Self::holds_stop) looks for.
    pub fn watch_for(&mut self, is_stop: fn(&str) -> bool) {
        self.is_stop = is_stop;
        self.stops_waiting = self.waiting.iter().filter(|line| self.is_stop(line)).count();
    }

    /// Takes the next line, waiting for it; `None` at the end of input.
    pub fn take(&mut self) -> Option<Line> {
        self.wait();
        let line = self.waiting.pop_front()?;
        self.held_bytes -= size_of_line(&line);
        self.stops_waiting -= usize::from(self.stops_waiting > 0 && self.is_stop(&line));
        Some(line)
    }

    /// Waits until there is a line or the input has ended.
    pub fn wait(&mut self) {
        if self.waiting.is_empty() {
            match self.arrivals.recv() {
                Ok(batch) => self.admit(batch),
                Err(_) => self.closed = true,
            }
        }
    }

    /// The next line, if it has arrived.
    pub fn peek(&mut self) -> Option<&Line> {
        self.catch_up();
        self.waiting.front()
    }

    /// Whether a stop is among the lines that have arrived.
    pub fn holds_stop(&mut self) -> bool {
        self.catch_up();
        self.stops_waiting > 0
    }

    /// Whether the input has ended and every line has been taken.
    pub fn is_exhausted(&mut self) -> bool {
        self.peek().is_none() && self.closed
    }

    fn catch_up(&mut self) {
        while self.held_bytes < CAPACITY && !self.closed {
            match self.arrivals.try_recv() {
                Ok(batch) => self.admit(batch),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.closed = true,
            }
        }
    }

    fn admit(&mut self, batch: Vec<Line>) {
        for line in batch {
            self.held_bytes += size_of_line(&line);
            self.stops_waiting += usize::from(self.is_stop(&line));
            self.waiting.push_back(line);
        }
    }

    fn is_stop(&self, line: &Line) -> bool {
        line.text.as_deref().is_ok_and(self.is_stop)
    }
}

/// Its place in the queue, its text, and as much again as the first for the allocator's overhead.
fn size_of_line(line: &Line) -> usize {
    2 * size_of::<Line>() + line.text.as_ref().map_or(0, String::len)
}
