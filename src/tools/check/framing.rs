//! Where the reply to a command ends, in each dialect.

use std::io::{self, Cursor};

use nom::Parser;
use nom::multi::many0;

use super::transcript::Step;
use crate::protocol::{self, Dialect, Framing, Log};
use crate::text::words;

/// The commands that a stop can overtake. A final `*` stands for any letters.
const SEARCHES: &str = "go analyze perft review solve genmove reg_genmove begin turn done yxnbest \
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

/// How to tell that the engine has said all that it has to say to a command.
#[derive(Clone, Copy)]
pub enum End {
    /// It has nothing to say.
    Now,
    /// The native closing line, of which every command gets one.
    Closing,
    /// The command's own last line is known.
    At(fn(&str) -> bool),
    /// The reply ends at the answer to this harmless command, which is sent after it.
    Probe(&'static str, fn(&str) -> bool),
}

/// One for each of `steps`.
pub fn frames(steps: &[Step]) -> io::Result<Vec<Frame>> {
    let (native_count, dialect) = switch(steps)?;
    let mut framing = Framing::default();
    let frame = |(index, step): (usize, &Step)| {
        let command = Words::of(&step.command.text);
        let is_interrupt = dialect == Dialect::Gtp && step.command.text == "# interrupt";
        let end = match if index < native_count { Dialect::Native } else { dialect } {
            Dialect::Native if command.0.is_empty() => End::Now,
            Dialect::Native => End::Closing,
            Dialect::Gomocup | Dialect::Yixin => {
                gomocup_end(&mut framing, &step.command.text, &command)
            }
            _ if command.0.is_empty() && !is_interrupt => End::Now,
            Dialect::Ugi => ugi_end(&command),
            Dialect::Gtp => End::Probe("271828 name", |line| line.starts_with("=271828 ")),
        };
        Frame {
            end,
            is_search: command.is_one_of(SEARCHES),
            is_infinite: command.is_one_of("go analyze review") && command.has("infinite"),
            is_stop: command.is_one_of("stop yxstop") || is_interrupt,
            is_ready_check: command.0 == ["isready"],
            is_quit: command.has("quit") || command.has("end"),
        }
    };
    Ok(steps.iter().enumerate().map(frame).collect())
}

/// How many commands the engine takes as native ones, and the dialect of the rest.
fn switch(steps: &[Step]) -> io::Result<(usize, Dialect)> {
    let script: Vec<u8> = steps.iter().flat_map(|step| [&step.bytes[..], b"\n"].concat()).collect();
    let (mut native, switched) = protocol::listen(Cursor::new(script), None, Log::default())?;
    let native_count = std::iter::from_fn(|| native.take()).count();
    Ok((native_count, switched.try_recv().map_or(Dialect::Native, |(dialect, _)| dialect)))
}

fn ugi_end(command: &Words) -> End {
    let is_ready = |line: &str| line == "readyok";
    if command.0 == ["isready"] {
        End::At(is_ready)
    } else if command.is_one_of("query") {
        End::Probe("isready", is_ready)
    } else {
        // Unlike `isready`, a query waits for a search to end.
        End::Probe("query gameover", |line| line.starts_with("response "))
    }
}

fn gomocup_end(framing: &mut Framing, line: &str, words: &Words) -> End {
    let is_about = |line: &str| line.starts_with("name=");
    let is_command = *framing != Framing::Path;
    match framing.advance(line) {
        false => End::Now,
        true if is_command && words.0.is_empty() => End::Now,
        true if is_command && words.0 == ["about"] => End::At(is_about),
        true => End::Probe("ABOUT", is_about),
    }
}

/// The words of a command, in lower case and without its comment.
struct Words(Vec<String>);

impl Words {
    fn of(command: &str) -> Self {
        let text = words::without_comment(command);
        let (rest, mut list) = many0(words::word).parse(text).unwrap_or_default();
        list.extend((!words::is_blank(rest)).then(|| rest.to_owned()));
        Self(list)
    }

    fn has(&self, wanted: &str) -> bool {
        self.0.iter().any(|word| word == wanted)
    }

    fn is_one_of(&self, names: &str) -> bool {
        let Some(first) = self.0.first() else { return false };
        let fits = |name: &str| name.strip_suffix('*').is_some_and(|it| first.starts_with(it));
        names.split(' ').any(|name| name == first || fits(name))
    }
}
