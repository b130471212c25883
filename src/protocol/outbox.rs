//! Output, a whole line at a time.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use super::log::Log;

/// Sends each line in one write, at once, and closes itself when a write fails.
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
            // Logged first, so that the log cannot show an answer to the line before the line.
            self.log.output(&text);
            let sent = self.sink.write_all(text.as_bytes()).and_then(|()| self.sink.flush());
            self.closed = sent.is_err();
            // A reader that has left wants no more, which is no failure.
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
