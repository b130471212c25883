//! How a transcript differs from what the engine said: shown as a diff, or written into the file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::conversation::Reply;
use super::pattern::{self, ANY_LINES, ANY_TEXT, Edit};
use super::transcript::Step;
use crate::text::escaped;

/// The lines shown on each side of one that differs.
const CONTEXT: usize = 3;

/// A command whose reply is not the one expected.
pub struct Change<'a> {
    step: &'a Step,
    actual: Vec<String>,
    edits: Vec<Edit>,
}

pub fn find(steps: &[Step], replies: Vec<Reply>) -> Vec<Change<'_>> {
    let pairs: Vec<(&Step, Reply)> = steps.iter().zip(replies).collect();
    // The lines of an interrupted search may stand under any of the commands that it overlaps.
    let groups = pairs.chunk_by(|(_, reply), _| reply.runs_on);
    let differing = groups.filter(|group| {
        let (expected, actual) = sides(group);
        !pattern::lines_match(&expected, &actual)
    });
    let changes = differing.flatten().map(|pair| {
        let (expected, actual) = sides(std::slice::from_ref(pair));
        let edits = pattern::align(&expected, &actual);
        Change { step: pair.0, actual: pair.1.lines.clone(), edits }
    });
    changes.filter(|change| change.edits.iter().any(differs)).collect()
}

/// The expected lines and the actual ones.
fn sides<'a>(pairs: &'a [(&Step, Reply)]) -> (Vec<&'a str>, Vec<&'a str>) {
    let expected = pairs.iter().flat_map(|(step, _)| &step.expected).map(|line| &*line.text);
    let actual = pairs.iter().flat_map(|(_, reply)| &reply.lines).map(String::as_str);
    (expected.collect(), actual.collect())
}

fn differs(edit: &Edit) -> bool {
    !matches!(edit, Edit::Keep(_))
}

impl Change<'_> {
    /// Each edit with its line in the file; for an added line, that of the line before it.
    fn placed(&self) -> impl Iterator<Item = (usize, Edit)> {
        self.edits.iter().scan(self.step.command.number, |number, &edit| {
            if let Edit::Keep(index) | Edit::Remove(index) = edit {
                *number = self.step.expected[index].number;
            }
            Some((*number, edit))
        })
    }

    pub fn show(&self, path: &Path, out: &mut impl Write) -> io::Result<()> {
        let Step { command, expected, .. } = self.step;
        let first = self.placed().find(|(_, edit)| differs(edit)).map_or(0, |(number, _)| number);
        let bold = Style::new().bold();
        writeln!(
            out,
            "{bold}{}:{first}: the reply differs{bold:#}",
            escaped(&path.to_string_lossy())
        )?;
        writeln!(out, "{:>5}   > {}", command.number, escaped(&command.text))?;
        for (at, (number, edit)) in self.placed().enumerate() {
            let mut nearby = self.edits[at.saturating_sub(CONTEXT)..].iter().take(2 * CONTEXT + 1);
            let (number, sign, color, text) = match edit {
                _ if !nearby.any(differs) => continue,
                Edit::Keep(index) => (number.to_string(), ' ', None, &expected[index].text),
                Edit::Remove(index) => {
                    (number.to_string(), '-', Some(AnsiColor::Red), &expected[index].text)
                }
                Edit::Add(index) => {
                    (String::new(), '+', Some(AnsiColor::Green), &self.actual[index])
                }
            };
            let style = Style::new().fg_color(color.map(Into::into));
            writeln!(out, "{number:>5} {style}{sign} {}{style:#}", escaped(text))?;
        }
        writeln!(out)
    }
}

/// The file of `lines` with `changes` made. Every other line stays as it is, ending and all.
pub fn apply(lines: &[&[u8]], changes: &[Change]) -> Vec<u8> {
    let mut removed = BTreeSet::new();
    let mut added: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for change in changes {
        for (number, edit) in change.placed() {
            match edit {
                Edit::Keep(_) => {}
                Edit::Remove(_) => drop(removed.insert(number)),
                Edit::Add(index) => {
                    added.entry(number).or_default().push(generalised(&change.actual[index]));
                }
            }
        }
    }
    let endings = [&b"\r\n"[..], b"\r"];
    let ending = endings.into_iter().find(|ending| lines[0].ends_with(ending)).unwrap_or(b"\n");
    let mut text = Vec::new();
    for (line, number) in lines.iter().zip(1..) {
        if !removed.contains(&number) {
            text.extend(*line);
            if !line.ends_with(b"\n") && !line.ends_with(b"\r") {
                text.extend(ending);
            }
        }
        let mut new_lines = added.remove(&number).unwrap_or_default();
        new_lines.dedup_by(|line, previous| line == ANY_LINES && previous == ANY_LINES);
        new_lines.iter().for_each(|line| text.extend([line.as_bytes(), ending].concat()));
    }
    text
}

/// The pattern to expect in place of `line`, which leaves open what may change from run to run or
/// from release to release.
fn generalised(line: &str) -> String {
    if let Some((start, _)) =
        line.split_once(r#","message":"#).filter(|_| line.starts_with(r#"{"ok":false"#))
    {
        return format!(r#"{start},"message":{ANY_TEXT}}}"#);
    }
    if line.starts_with(r#"{"info":"#) && line.contains(r#""nps":"#) {
        return ANY_LINES.to_owned();
    }
    let mut words: Vec<&str> = line.split(' ').collect();
    let masked_after = |count: usize| format!("{} {ANY_TEXT}", words[..count].join(" "));
    let is_speed = |pair: &[&str]| matches!(pair[0], "nps" | "n/ms") && pair != ["n/ms", "0"];
    match words[..] {
        ["error", _, _, ..] => return masked_after(2),
        ["ERROR" | "UNKNOWN", _, ..] => return masked_after(1),
        ["info", "string", "error:", ..] => return masked_after(3),
        [first, _, ..] if first.starts_with('?') => return masked_after(1),
        _ if words.windows(2).any(is_speed) => return ANY_LINES.to_owned(),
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
