//! An engine in a process of its own, which may hang, flood or die.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

const MAX_OUTPUT_MEGABYTES: usize = 16;
const MAX_OUTPUT: usize = MAX_OUTPUT_MEGABYTES << 20;

pub struct Process {
    child: Child,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    bytes_received: usize,
    timeout: Duration,
    last_sent: Instant,
}

impl Process {
    /// `timeout` is how long it may take over each command.
    pub fn start(command: &mut Command, timeout: Duration) -> Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            spawned.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped").take(MAX_OUTPUT as u64);

        // Either pipe may block for ever, so each has a thread.
        let (input, commands) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || commands.iter().try_for_each(|line| stdin.write_all(&line)));
        let (replies, output) = mpsc::sync_channel(1024);
        let mut lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
        thread::spawn(move || lines.try_for_each(|line| replies.send(line)));
        let last_sent = Instant::now();
        Ok(Self { child, input: Some(input), output, bytes_received: 0, timeout, last_sent })
    }

    pub fn send(&mut self, line: &[u8]) {
        self.last_sent = Instant::now();
        // An engine that has ended shows that by its silence.
        let _ = self.input.as_ref().map(|input| input.send([line, b"\n"].concat()));
    }

    /// The next line that is not blank, or `None` once the output has ended.
    pub fn line(&mut self) -> Result<Option<String>> {
        loop {
            let bytes = match self.output.recv_timeout(self.time_left()?) {
                Ok(bytes) => bytes,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            };
            self.bytes_received += bytes.len() + 1;
            ensure!(
                self.bytes_received < MAX_OUTPUT,
                "the engine printed more than {MAX_OUTPUT_MEGABYTES} MB"
            );
            match String::from_utf8_lossy(&bytes).trim_end() {
                "" => {}
                line => return Ok(Some(line.to_owned())),
            }
        }
    }

    /// Ends the input, and returns the rest of the output of an engine that must then end well.
    pub fn finish(&mut self) -> Result<Vec<String>> {
        (self.input, self.last_sent) = (None, Instant::now());
        let rest = std::iter::from_fn(|| self.line().transpose()).collect::<Result<_>>()?;
        loop {
            match self.child.try_wait()? {
                Some(status) if status.success() => return Ok(rest),
                Some(status) => bail!("the engine ended with {status}"),
                None => thread::sleep(self.time_left()?.min(Duration::from_millis(1))),
            }
        }
    }

    fn time_left(&self) -> Result<Duration> {
        self.timeout.checked_sub(self.last_sent.elapsed()).with_context(|| {
            let awaited = if self.input.is_some() { "a reply" } else { "the engine to end" };
            format!("timed out after {:?} waiting for {awaited}; see --timeout", self.timeout)
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
