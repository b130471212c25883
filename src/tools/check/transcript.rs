//! The transcript format: `> ` lines are input, `#` lines comments, and the rest expected output.

use std::io::{self, Cursor};

use anyhow::{Result, bail, ensure};
use nom::Parser;
use nom::multi::many0;

use crate::protocol::{self, Dialect, Log};
use crate::text::words;

/// A line of a file.
#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
}

/// A command and the lines expected under it.
#[derive(Clone, Debug)]
pub struct Step {
    pub command: Line,
    /// The command's raw bytes, which need not be UTF-8.
    pub bytes: Vec<u8>,
    pub expected: Vec<Line>,
}

/// The transcripts in a file: the whole file, or in Markdown each `transcript` code block.
pub fn parse(lines: &[&[u8]], is_markdown: bool) -> Result<Vec<Vec<Step>>> {
    let numbered: Vec<(&[u8], usize)> = lines.iter().copied().zip(1..).collect();
    if !is_markdown {
        return Ok(vec![steps(&numbered)?]);
    }
    let is_fence = |(line, _): &&(&[u8], usize)| line.starts_with(b"```");
    let fences: Vec<_> = numbered.iter().filter(is_fence).collect();
    let examples = fences.chunks(2).filter(|pair| pair[0].0.trim_ascii_end() == b"```transcript");
    let end = |pair: &[&(&[u8], usize)]| pair.get(1).map_or(lines.len(), |fence| fence.1 - 1);
    examples.map(|pair| steps(&numbered[pair[0].1..end(pair)])).collect()
}

fn steps(lines: &[(&[u8], usize)]) -> Result<Vec<Step>> {
    let mut steps: Vec<Step> = Vec::new();
    for &(bytes, number) in lines {
        let line = |bytes| Line { number, text: String::from_utf8_lossy(bytes).trim_end().into() };
        if let Some(command) = bytes.strip_prefix(b">") {
            let command = command.strip_prefix(b" ").unwrap_or(command);
            let bytes = command.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect();
            steps.push(Step { command: line(command), bytes, expected: Vec::new() });
        } else if !bytes.starts_with(b"#") && !line(bytes).text.is_empty() {
            let Some(step) = steps.last_mut() else {
                bail!("line {number} expects output before any command; commands start with '> '")
            };
            step.expected.push(line(bytes));
        }
    }
    ensure!(!steps.is_empty(), "there is no command; commands start with '> '");
    Ok(steps)
}

/// A command as the engine sees it.
pub struct Command {
    pub dialect: Dialect,
    /// In lower case, and without the comment.
    pub words: Vec<String>,
    pub is_stop: bool,
}

/// Parses the command of each step, detecting the dialect as the engine would.
pub fn commands(steps: &[Step]) -> io::Result<Vec<Command>> {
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
