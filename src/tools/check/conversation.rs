//! Sending a transcript's commands one by one, so that each reply is known by its command.

use anyhow::{Context, Result};

use super::framing::{End, Framing, Words, is_closing};
use super::process::Process;
use super::transcript::Step;

/// What the engine said to one command.
#[derive(Default)]
pub struct Reply {
    pub lines: Vec<String>,
    /// A search was still running when the next command was sent, and its lines come under that.
    pub runs_on: bool,
}

/// One reply for each of `steps`.
pub fn hold(mut engine: Process, steps: &[Step]) -> Result<Vec<Reply>> {
    let commands: Vec<Words> = steps.iter().map(|step| Words::of(&step.command.text)).collect();
    let place = |step: &Step| format!("line {}: > {}", step.command.number, step.command.text);
    let mut talk = Conversation::default();
    let mut replies = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let command = &commands[index];
        let mut later = commands[index + 1..].iter();
        let awaits_stop = command.is_search()
            && step.expected.is_empty()
            && later.find(|next| !is_aside(next)).is_some_and(Words::is_stop);
        engine.send(&step.bytes);
        let reply = talk.reply(&mut engine, command, command.is_infinite() || awaits_stop);
        replies.push(reply.with_context(|| place(step))?);
    }
    if let Some((step, reply)) = steps.last().zip(replies.last_mut()) {
        reply.lines.extend(talk.held);
        reply.lines.extend(engine.finish().with_context(|| place(step))?);
    }
    Ok(replies)
}

/// Whether the command leaves a running search alone.
fn is_aside(command: &Words) -> bool {
    command.is_blank() || command.is_just("isready")
}

#[derive(Default)]
struct Conversation {
    framing: Framing,
    /// How many commands have been sent since all was last answered.
    unanswered: usize,
    /// The lines read and not yet put under a command.
    held: Vec<String>,
}

impl Conversation {
    fn reply(&mut self, engine: &mut Process, command: &Words, runs_on: bool) -> Result<Reply> {
        let end = self.framing.next(command);
        let is_searching = self.unanswered > 0;
        self.unanswered += usize::from(!matches!(end, End::Now));
        match end {
            _ if runs_on => return Ok(Reply { lines: vec![], runs_on }),
            End::Now => return Ok(Reply { lines: vec![], runs_on: is_searching }),
            _ if is_searching && command.is_just("isready") => {
                // How far the search has come by now is chance, so its lines wait for its end.
                let ready = self.read_up_to(engine, |line| line == "readyok")?;
                return Ok(Reply { lines: ready.into_iter().collect(), runs_on: true });
            }
            End::At(is_last) => {
                let closed = self.held.iter().filter(|line| is_closing(line)).count();
                let is_native = self.framing == Framing::Native;
                for _ in 0..if is_native { self.unanswered.saturating_sub(closed) } else { 1 } {
                    let last = self.read_up_to(engine, is_last)?;
                    self.held.extend(last);
                }
            }
            End::Probe(question, is_answer) => {
                engine.send(question.as_bytes());
                self.read_up_to(engine, is_answer)?;
            }
        }
        self.unanswered = 0;
        Ok(Reply { lines: std::mem::take(&mut self.held), runs_on: false })
    }

    /// Holds the lines before the first that `is_last`, and returns that unless the output ends.
    fn read_up_to(
        &mut self,
        engine: &mut Process,
        is_last: fn(&str) -> bool,
    ) -> Result<Option<String>> {
        loop {
            match engine.line()? {
                Some(line) if !is_last(&line) => self.held.push(line),
                last => return Ok(last),
            }
        }
    }
}
