//! A transcript's commands as the engine takes them: each with its dialect and its words.

use std::io::{self, Cursor};

use nom::Parser;
use nom::multi::many0;

use super::transcript::Step;
use crate::protocol::{self, Dialect, Log};
use crate::text::words;

/// A command as the engine sees it.
pub struct Command {
    pub dialect: Dialect,
    /// In lower case, and without the comment.
    pub words: Vec<String>,
    pub is_stop: bool,
}

/// Parses the command of each step, detecting the dialect as the engine would.
pub fn of_each(steps: &[Step]) -> io::Result<Vec<Command>> {
    let script: Vec<u8> = steps.iter().flat_map(|step| [&step.bytes[..], b"\n"].concat()).collect();
    let (mut native, switched) = protocol::listen(Cursor::new(script), None, Log::default())?;
    let native_count = std::iter::from_fn(|| native.take()).count();
    let picked = switched.try_recv().map_or(Dialect::Native, |(dialect, _)| dialect);
    let command = |(index, step): (usize, &Step)| {
        let dialect = if index < native_count { Dialect::Native } else { picked };
        Command::new(dialect, &step.command.text)
    };
    Ok(steps.iter().enumerate().map(command).collect())
}

impl Command {
    pub fn new(dialect: Dialect, line: &str) -> Self {
        let text = words::without_comment(line);
        let (rest, mut list) = many0(words::word).parse(text).unwrap_or_default();
        list.extend((!words::is_blank(rest)).then(|| rest.to_owned()));
        let is_stop = list.first().is_some_and(|name| name == "stop" || name == "yxstop")
            || dialect == Dialect::Gtp && line == "# interrupt";
        Self { dialect, words: list, is_stop }
    }

    pub fn has(&self, wanted: &str) -> bool {
        self.words.iter().any(|word| word == wanted)
    }

    /// Whether the command is one of the space-separated `names`. A trailing `*` matches any
    /// suffix.
    pub fn is_one_of(&self, names: &str) -> bool {
        let is_id = |word: &&String| self.dialect == Dialect::Gtp && word.parse::<u64>().is_ok();
        let Some(first) = self.words.iter().find(|word| !is_id(word)) else { return false };
        let fits = |name: &str| name.strip_suffix('*').is_some_and(|it| first.starts_with(it));
        names.split(' ').any(|name| name == first || fits(name))
    }
}
