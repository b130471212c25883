//! Output, a whole line at a time.

use std::fmt::Display;
use std::io::Write;

use super::Log;

/// Sends each line in one write, at once, and notices when nobody reads any more.
pub struct Outbox {
    sink: Box<dyn Write + Send>,
    log: Log,
    closed: bool,
    has_refused: bool,
}

impl Outbox {
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        Self { sink: Box::new(sink), log: Log::default(), closed: false, has_refused: false }
    }

    pub fn logged(self, log: Log) -> Self {
        Self { log, ..self }
    }

    pub fn send(&mut self, line: impl Display) {
        if !self.closed {
            let text = format!("{line}\n");
            // Logged first, so that the log cannot show an answer to the line before the line.
            self.log.output(&text);
            let sent = self.sink.write_all(text.as_bytes());
            self.closed = sent.and_then(|()| self.sink.flush()).is_err();
        }
    }

    /// Sends a reply that reports an error.
    pub fn refuse(&mut self, line: impl Display) {
        self.send(line);
        self.has_refused = true;
    }

    pub fn has_refused(&self) -> bool {
        self.has_refused
    }

    /// Sends nothing more.
    pub fn close(&mut self) {
        self.closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }
}
