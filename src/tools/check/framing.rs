//! Where the reply to a command ends, in each dialect, and which of its words are not for ever.

use nom::Parser;
use nom::multi::many0;

use super::pattern::{ANY_LINES, ANY_TEXT};
use crate::protocol::words;

/// The commands that a stop can overtake.
const SEARCHES: &str = "go analyze perft review solve begin turn done yxnbest yxbalanceone \
    yxbalancetwo yxsearchdefend";
/// In Gomocup and Yixin, the starts of the commands that go on up to `done`.
const BLOCKS: &str = "board yxboard swap2board yxblock yxquerydatabase yxdeletedatabase yxedit \
    yxsetbestmovedatabase yxclearbestmovedatabase yxsoosorvstep";
/// In Yixin, the starts of the commands that take one more line.
const WITH_PATH: &str =
    "yxsetdatabase yxhashdump yxhashload yxdbto yxtxttodb yxlibtodb yxdbmerge yxdbsplit";

/// The words of a command, in lower case and without its comment.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(command: &str) -> Self {
        let text = words::without_comment(command);
        let parsed = many0(words::word).parse(text).map_or(vec![], |(_, words)| words);
        Self(if parsed.is_empty() && !words::is_blank(text) { vec![text.into()] } else { parsed })
    }

    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_just(&self, name: &str) -> bool {
        self.0 == [name]
    }

    pub fn is_stop(&self) -> bool {
        self.is_just("stop") || self.is_just("yxstop")
    }

    pub fn is_search(&self) -> bool {
        SEARCHES.split(' ').any(|name| name == self.name())
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self.name(), "go" | "analyze") && self.0.iter().any(|word| word == "infinite")
    }

    fn name(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    fn starts_as_one_of(&self, starts: &str) -> bool {
        starts.split(' ').any(|start| self.name().starts_with(start))
    }
}

/// How to tell that the engine has said all that it has to say to a command.
#[derive(Clone, Copy)]
pub enum End {
    /// It has nothing to say.
    Now,
    /// The command's own last line is known.
    At(fn(&str) -> bool),
    /// It has answered a harmless question, asked after the command.
    Probe(&'static str, fn(&str) -> bool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    /// No command has picked a dialect yet.
    #[default]
    Undecided,
    Native,
    Gomocup,
    /// Within a Gomocup command that goes on up to `done`.
    GomocupBlock,
    Ugi,
    Gtp,
}

impl Framing {
    /// Follows the conversation, and says how the reply to its next `command` ends.
    pub fn next(&mut self, command: &Words) -> End {
        if *self == Self::Undecided {
            *self = Self::picked_by(command);
        }
        let is_about = |line: &str| line.starts_with("name=");
        match self {
            _ if command.is_blank() => End::Now,
            Self::Undecided | Self::Native => End::At(is_closing),
            Self::Gtp => End::Probe("271828 name", |line| line.starts_with("=271828")),
            Self::Ugi if command.name() == "isready" => End::At(|line| line == "readyok"),
            // Unlike `isready`, a query waits for a search to end.
            Self::Ugi if command.name() != "query" => {
                End::Probe("query gameover", |line| line.starts_with("response "))
            }
            Self::Ugi => End::Probe("isready", |line| line == "readyok"),
            Self::GomocupBlock if command.name() != "done" => End::Now,
            Self::Gomocup if command.name() == "about" => End::At(is_about),
            Self::Gomocup if command.starts_as_one_of(WITH_PATH) => End::Now,
            Self::Gomocup
                if command.starts_as_one_of(BLOCKS) && !command.is_just("yxblockreset") =>
            {
                *self = Self::GomocupBlock;
                End::Now
            }
            Self::Gomocup | Self::GomocupBlock => {
                *self = Self::Gomocup;
                End::Probe("ABOUT", is_about)
            }
        }
    }

    fn picked_by(command: &Words) -> Self {
        match command.name() {
            "start" | "rectstart" | "about" | "info" | "yxshowinfo" => Self::Gomocup,
            "ugi" | "uci" => Self::Ugi,
            "name" | "protocol_version" | "list_commands" | "version" | "boardsize" => Self::Gtp,
            "" => Self::Undecided,
            _ => Self::Native,
        }
    }
}

pub fn is_closing(line: &str) -> bool {
    line == "ok" || line.starts_with("error ")
}

/// The pattern to expect in place of `line`, which leaves open what may change from run to run or
/// from release to release.
pub fn generalised(line: &str) -> String {
    let mut words: Vec<&str> = line.split(' ').collect();
    match words[..] {
        ["error", code, _, ..] => return format!("error {code} {ANY_TEXT}"),
        [kind, _, ..] if matches!(kind, "ERROR" | "UNKNOWN") || kind.starts_with('?') => {
            return format!("{kind} {ANY_TEXT}");
        }
        ["info", ..] if words.contains(&"nps") => return ANY_LINES.to_owned(),
        ["id", "name", .., "version", _, "protocol", _] => {
            let version = words.len() - 3;
            words[version] = ANY_TEXT;
        }
        _ => {}
    }
    let line = words.join(" ").replace(env!("CARGO_PKG_VERSION"), ANY_TEXT);
    let reads_as_syntax = line.starts_with(['>', '#']) || line == ANY_LINES;
    if reads_as_syntax { format!("{ANY_TEXT}{line}") } else { line }
}
