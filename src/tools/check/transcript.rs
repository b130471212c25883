//! The transcript format: `> ` lines are input, `#` lines comments, and the rest expected output.

use anyhow::{Result, bail, ensure};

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
