//! The program that a [`Conversation`](crate::Conversation) runs in.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::inbox::Source;
use crate::text::lines::{self, Line};

/// A host cannot block for ever, since it may have a stop to signal.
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

/// Takes a conversation's output, and may pass it input in mid-search.
pub trait Host: Send + Sync {
    /// Takes one or more lines, each with its ending.
    fn write(&self, text: &str);

    /// Is asked many times a second while a search runs, and may wait up to `timeout`.
    fn receive(&self, _timeout: Duration) -> Input {
        Input::Nothing
    }

    /// Whether to stop the search, for a host that cannot pass on the `stop` command itself in time.
    fn is_stopped(&self) -> bool {
        false
    }

    /// The file that `load` names, under [`Storage::Host`].
    fn read_file(&self, _name: &str) -> Option<Vec<u8>> {
        None
    }

    /// Takes the file that `save` makes, under [`Storage::Host`].
    fn write_file(&self, _name: &str, _bytes: Vec<u8>) {}
}

/// Where a conversation's files are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// At their paths.
    Disk,
    /// With the [`Host`]. No command reads or writes a path, so there are no certificates or checkpoints.
    Host,
}

/// A host as a source of lines and as a writer.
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
