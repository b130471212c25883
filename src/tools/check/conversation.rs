//! Sending a transcript's commands one by one, so that each reply is known by its command.

use anyhow::{Context, Result, bail};

use super::command::Command;
use super::framing::{self, End, Frame};
use super::process::Process;
use super::transcript::Step;

/// The engine's reply to one command.
pub struct Reply {
    pub lines: Vec<String>,
    /// A search was still running when the next command was sent, so its output belongs to a later
    /// reply.
    pub runs_on: bool,
}

/// Sends the commands one at a time, and returns the reply to each.
pub fn run(engine: Process, steps: &[Step], commands: &[Command]) -> Result<Vec<Reply>> {
    let frames = framing::frames(steps, commands);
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
