//! Output, a whole line at a time.

use std::fmt::Display;
use std::io::Write;

/// Sends each line in one write, at once, and notices when nobody reads any more.
pub struct Outbox {
    sink: Box<dyn Write>,
    closed: bool,
}

impl Outbox {
    pub fn new(sink: impl Write + 'static) -> Self {
        Self { sink: Box::new(sink), closed: false }
    }

    pub fn send(&mut self, line: impl Display) {
        let sent = self.sink.write_all(format!("{line}\n").as_bytes());
        self.closed |= sent.and_then(|()| self.sink.flush()).is_err();
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }
}
