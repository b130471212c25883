//! The program that a [`Conversation`](crate::Conversation) runs in.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::connection::Source;
use crate::text::lines::{self, Line};

/// Limits each wait, so that [`Host::is_stopped`] is polled regularly.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// What a [`Host`] has received while a command was running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Whole lines.
    Lines(String),
    /// Nothing yet.
    Nothing,
    /// The input has ended.
    End,
}

/// Receives a conversation's output, and may deliver input during a search.
pub trait Host: Send + Sync {
    /// Receives one or more lines, each with its line ending.
    fn write(&self, text: &str);

    /// Polls for input. It is called many times a second during a search, and may wait up to
    /// `timeout`.
    fn receive(&self, _timeout: Duration) -> Input {
        Input::Nothing
    }

    /// Whether to stop the search. This is for hosts that cannot deliver a `stop` command in time.
    fn is_stopped(&self) -> bool {
        false
    }

    /// The contents of the file that `load` asks for, under [`Storage::Host`].
    fn read_file(&self, _name: &str) -> Option<Vec<u8>> {
        None
    }

    /// Receives the file that `save` writes, under [`Storage::Host`].
    fn write_file(&self, _name: &str, _bytes: Vec<u8>) {}
}

/// Where a conversation's files are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In the file system.
    Disk,
    /// With the [`Host`]. No command touches the file system, so books, certificates and
    /// checkpoints are unavailable.
    Host,
}

/// Adapts a host to [`Source`] and [`Write`].
pub struct Hosted(pub Arc<dyn Host>);

impl Source for Hosted {
    fn receive(&mut self, timeout: Option<Duration>) -> Result<Vec<Line>, RecvTimeoutError> {
        match self.0.receive(timeout.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT)) {
            Input::Lines(text) => Ok(lines::split_text(&text)),
            Input::Nothing => Err(RecvTimeoutError::Timeout),
            Input::End => Err(RecvTimeoutError::Disconnected),
        }
    }

    fn is_stopped(&self) -> bool {
        self.0.is_stopped()
    }
}

impl Write for Hosted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
