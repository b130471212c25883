//! A record of both directions of a conversation.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process;
use std::sync::Arc;
use std::time::SystemTime;

use super::Line;

/// Writes lines of `TIME PROCESS<tab>TEXT`, in which the texts make up a transcript. The default
/// writes nothing.
#[derive(Clone, Default)]
pub struct Log(Option<Arc<File>>);

impl Log {
    /// Adds to the file, because front ends restart an engine, or run several at once.
    pub fn open(path: &Path) -> io::Result<Self> {
        let log = Self(Some(Arc::new(File::options().create(true).append(true).open(path)?)));
        log.record("# ", concat!("inarow log 1, version ", env!("CARGO_PKG_VERSION")));
        Ok(log)
    }

    pub(super) fn input(&self, line: &Line) {
        match &line.text {
            Ok(text) => self.record("> ", text),
            Err(_) => self.record("# ", "a line that was too long"),
        }
    }

    pub(super) fn output(&self, lines: &str) {
        lines.lines().for_each(|line| self.record("", line));
    }

    fn record(&self, mark: &str, text: &str) {
        if let Some(mut file) = self.0.as_deref() {
            let entry = format!("{} {}\t{mark}{text}\n", time_of_day(), process::id());
            // A full disk must not cost the game.
            let _ = file.write_all(entry.as_bytes());
        }
    }
}

/// In UTC, to the millisecond.
fn time_of_day() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let [hours, minutes, seconds] =
        [now.as_secs() / 3600 % 24, now.as_secs() / 60 % 60, now.as_secs() % 60];
    format!("{hours:02}:{minutes:02}:{seconds:02}.{:03}", now.subsec_millis())
}
