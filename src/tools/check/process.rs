//! The engine under test, within the time and the output that it is allowed.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use crate::tools::child::{Child, ReadError};

const MAX_OUTPUT_MEGABYTES: usize = 16;

/// The engine under test, with limits on its time and output.
pub struct Process {
    child: Child,
    bytes_received: usize,
    timeout: Duration,
    last_sent: Instant,
}

impl Process {
    /// `timeout` applies to each command.
    pub fn start(command: &mut Command, timeout: Duration) -> Result<Self> {
        let child = Child::start(command)?;
        Ok(Self { child, bytes_received: 0, timeout, last_sent: Instant::now() })
    }

    pub fn send(&mut self, line: &[u8]) {
        self.last_sent = Instant::now();
        self.child.send(line);
    }

    /// The next line that is not blank, or `None` once the output has ended.
    pub fn line(&mut self) -> Result<Option<String>> {
        loop {
            let line = match self.child.line(self.last_sent + self.timeout) {
                Ok(line) => line.text.context("the engine's reply cannot be read")?,
                Err(ReadError::TimedOut) => return Err(self.timed_out()),
                Err(ReadError::Ended) => return Ok(None),
            };
            self.bytes_received += line.len() + 1;
            ensure!(
                self.bytes_received <= MAX_OUTPUT_MEGABYTES << 20,
                "the engine printed more than {MAX_OUTPUT_MEGABYTES} MB"
            );
            if !line.trim_end().is_empty() {
                return Ok(Some(line.trim_end().to_owned()));
            }
        }
    }

    /// Closes the input, and returns the remaining output. The engine must then exit successfully.
    pub fn finish(&mut self) -> Result<Vec<String>> {
        self.child.close_input();
        self.last_sent = Instant::now();
        let rest = std::iter::from_fn(|| self.line().transpose()).collect::<Result<_>>()?;
        let status =
            self.child.wait(self.last_sent + self.timeout).ok_or_else(|| self.timed_out())?;
        ensure!(status.success(), "the engine ended with {status}");
        Ok(rest)
    }

    fn timed_out(&self) -> anyhow::Error {
        anyhow!("timed out after {:?}; see --timeout", self.timeout)
    }
}
