//! A log of a conversation's input and output.

use std::fs::File;
use std::io::{self, Write};
use std::process;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use crate::text::lines::Line;

/// Writes lines of the form `TIME PROCESS<tab>TEXT`, whose texts form a transcript. The default
/// writes nothing.
#[derive(Clone, Debug, Default)]
pub struct Log(Option<Arc<LogFile>>);

#[derive(Debug)]
struct LogFile {
    file: File,
    first_failure: OnceLock<io::Error>,
}

impl Log {
    /// Appends to the file, because front ends restart an engine, or run several at once.
    #[cfg(feature = "cli")]
    pub fn open(path: &std::path::Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let log = Self(Some(Arc::new(LogFile { file, first_failure: OnceLock::new() })));
        log.record("# ", concat!("inarow log 1, version ", env!("CARGO_PKG_VERSION")));
        Ok(log)
    }

    /// The first write error, if any.
    #[cfg(feature = "cli")]
    pub fn failure(&self) -> Option<&io::Error> {
        self.0.as_ref()?.first_failure.get()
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
        if let Some(LogFile { file, first_failure }) = self.0.as_deref() {
            let entry = format!("{} {}\t{mark}{text}\n", time_of_day(), process::id());
            // A full disk must not interrupt the game, so the error is reported at the end.
            if let Err(error) = { file }.write_all(entry.as_bytes()) {
                first_failure.get_or_init(|| error);
            }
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
