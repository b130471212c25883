//! Runs the engine and sends it a transcript's commands one at a time, detecting in each dialect
//! where a reply ends.

use std::process;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::transcript::{Command, Step};
use crate::protocol::{Dialect, Framing};
use crate::tools::child::{Child, ReadError};

/// The engine's reply to one command.
pub struct Reply {
    pub lines: Vec<String>,
    /// A search was still running when the next command was sent, so its output belongs to a later
    /// reply.
    pub runs_on: bool,
}

/// Sends the commands one at a time, and returns the reply to each.
pub fn run(engine: Process, steps: &[Step], commands: &[Command]) -> Result<Vec<Reply>> {
    let frames = frames(steps, commands);
    let place = |step: &Step| format!("line {}: > {}", step.command.number, step.command.text);
    let is_aside = |it: &Frame| it.is_ready_check || matches!(it.end, End::Now);
    let mut talk = Conversation { engine, unanswered: 0, buffered: Vec::new(), may_end: false };
    let mut replies = Vec::new();
    for (index, (step, frame)) in steps.iter().zip(&frames).enumerate() {
        let awaits_stop = frame.is_search
            && step.expected.is_empty()
            && frames[index + 1..].iter().find(|it| !is_aside(it)).is_some_and(|it| it.is_stop);
        talk.engine.send(&step.bytes);
        let reply = talk.reply(frame, frame.is_infinite || awaits_stop);
        replies.push(reply.with_context(|| place(step))?);
    }
    if let Some((step, reply)) = steps.last().zip(replies.last_mut()) {
        let rest = talk.engine.finish().context("after the end of input");
        reply.lines.extend(talk.buffered);
        reply.lines.extend(rest.with_context(|| place(step))?);
    }
    Ok(replies)
}

struct Conversation {
    engine: Process,
    /// The number of commands sent but not yet answered.
    unanswered: usize,
    /// Lines read but not yet assigned to a command.
    buffered: Vec<String>,
    /// Whether the engine has been told to quit.
    may_end: bool,
}

impl Conversation {
    fn reply(&mut self, frame: &Frame, runs_on: bool) -> Result<Reply> {
        let is_closing = |line: &str| {
            line == "ok" || line.starts_with("error ") || line.starts_with(r#"{"ok":"#)
        };
        self.may_end |= frame.is_quit;
        let is_searching = self.unanswered > 0;
        self.unanswered += usize::from(!matches!(frame.end, End::Now));
        match frame.end {
            _ if runs_on => return Ok(Reply { lines: Vec::new(), runs_on }),
            End::Now => return Ok(Reply { lines: Vec::new(), runs_on: is_searching }),
            _ if is_searching && frame.is_ready_check => {
                // The search's progress depends on timing, so its lines are held back until it
                // ends.
                let ready =
                    self.buffer_until(|line| ["readyok", r#"{"readyok":true}"#].contains(&line))?;
                return Ok(Reply { lines: Vec::from_iter(ready), runs_on: true });
            }
            End::Closing => {
                let closed = self.buffered.iter().filter(|line| is_closing(line)).count();
                (closed..self.unanswered).try_for_each(|_| self.buffer_through(is_closing))?;
            }
            End::At(is_last) => self.buffer_through(is_last)?,
            End::Probe(question, is_answer) => {
                self.engine.send(question.as_bytes());
                self.buffer_until(is_answer)?;
            }
        }
        self.unanswered = 0;
        Ok(Reply { lines: std::mem::take(&mut self.buffered), runs_on: false })
    }

    /// Buffers lines until one satisfies `is_last`, and returns that line. `None` if the output
    /// ends first.
    fn buffer_until(&mut self, is_last: fn(&str) -> bool) -> Result<Option<String>> {
        loop {
            match self.engine.line()? {
                Some(line) if !is_last(&line) => self.buffered.push(line),
                None if !self.may_end => bail!("the engine exited before finishing its reply"),
                last => return Ok(last),
            }
        }
    }

    fn buffer_through(&mut self, is_last: fn(&str) -> bool) -> Result<()> {
        self.buffer_until(is_last).map(|last| self.buffered.extend(last))
    }
}

/// The commands that can be stopped.
pub const SEARCHES: &str = "go analyze perft review solve genmove reg_genmove begin turn done yxnbest \
    yxbalance* yxsearchdefend yxswap2step* yxsoosorvstep1";

/// A command, and how its reply ends.
struct Frame {
    end: End,
    is_search: bool,
    is_infinite: bool,
    is_stop: bool,
    is_ready_check: bool,
    is_quit: bool,
}

/// How to detect the end of a reply.
#[derive(Clone, Copy)]
enum End {
    /// There is no reply.
    Now,
    /// The reply ends with the native protocol's `ok` or `error` line.
    Closing,
    /// The reply ends with a recognisable line.
    At(fn(&str) -> bool),
    /// This harmless command is sent afterwards, and its answer marks the end.
    Probe(&'static str, fn(&str) -> bool),
}

/// The frame of each step.
fn frames(steps: &[Step], commands: &[Command]) -> Vec<Frame> {
    let mut framing = Framing::default();
    let frame = |(step, command): (&Step, &Command)| {
        let end = match command.dialect {
            Dialect::Native if command.words.is_empty() => End::Now,
            Dialect::Native => End::Closing,
            Dialect::Gomocup | Dialect::Yixin => {
                gomocup_end(&mut framing, &step.command.text, command)
            }
            _ if command.words.is_empty() && !command.is_stop => End::Now,
            Dialect::Ugi => ugi_end(command),
            Dialect::Gtp => End::Probe("271828 name", |line| line.starts_with("=271828 ")),
        };
        Frame {
            end,
            is_search: command.is_one_of(SEARCHES),
            is_infinite: command.is_one_of("go analyze review") && command.has("infinite"),
            is_stop: command.is_stop,
            is_ready_check: command.words == ["isready"],
            is_quit: command.has("quit") || command.has("end"),
        }
    };
    steps.iter().zip(commands).map(frame).collect()
}

fn ugi_end(command: &Command) -> End {
    let is_ready = |line: &str| line == "readyok";
    if command.words == ["isready"] {
        End::At(is_ready)
    } else if command.is_one_of("query") {
        End::Probe("isready", is_ready)
    } else {
        // Unlike `isready`, a query waits for a search to end.
        End::Probe("query gameover", |line| line.starts_with("response "))
    }
}

fn gomocup_end(framing: &mut Framing, line: &str, command: &Command) -> End {
    let is_about = |line: &str| line.starts_with("name=");
    let is_command = *framing != Framing::Path;
    match framing.advance(line) {
        false => End::Now,
        true if is_command && command.words.is_empty() => End::Now,
        true if is_command && command.words == ["about"] => End::At(is_about),
        true => End::Probe("ABOUT", is_about),
    }
}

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
    pub fn start(command: &mut process::Command, timeout: Duration) -> Result<Self> {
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
