//! Where the reply to a command ends, in each dialect.

use super::command::Command;
use super::transcript::Step;
use crate::protocol::{Dialect, Framing};

/// The commands that can be stopped.
pub const SEARCHES: &str = "go analyze perft review solve genmove reg_genmove begin turn done yxnbest \
    yxbalance* yxsearchdefend yxswap2step* yxsoosorvstep1";

/// A command, and how its reply ends.
pub struct Frame {
    pub end: End,
    pub is_search: bool,
    pub is_infinite: bool,
    pub is_stop: bool,
    pub is_ready_check: bool,
    pub is_quit: bool,
}

/// How to detect the end of a reply.
#[derive(Clone, Copy)]
pub enum End {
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
pub fn frames(steps: &[Step], commands: &[Command]) -> Vec<Frame> {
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
