//! How a transcript differs from what the engine said: shown as a diff, or written into the file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::choices::Choice;
use super::command::Command;
use super::conversation::Reply;
use super::pattern::{self, ANY_LINES, Edit};
use super::transcript::Step;
use super::{additions, masks};
use crate::text::escaped;

/// The lines of context on each side of a difference.
const CONTEXT: usize = 3;

/// A command whose reply is not the one expected.
pub struct Change<'a> {
    step: &'a Step,
    actual: Vec<String>,
    /// What blessing writes for each actual line.
    patterns: Vec<Vec<String>>,
    edits: Vec<Edit>,
}

/// A command with its expected and actual reply.
struct Exchange<'a, 'b> {
    step: &'a Step,
    command: &'b Command,
    choice: Choice,
    reply: Reply,
}

/// The replies that differ from the transcript. Unless `is_exact`, additions by later releases are
/// ignored.
pub fn find<'a>(
    steps: &'a [Step],
    commands: &[Command],
    choices: &[Choice],
    replies: Vec<Reply>,
    is_exact: bool,
) -> Vec<Change<'a>> {
    let exchange = |(at, reply): (usize, Reply)| Exchange {
        step: &steps[at],
        command: &commands[at],
        choice: choices[at],
        reply,
    };
    let exchanges = Vec::from_iter(replies.into_iter().enumerate().map(exchange));
    // The output of an interrupted search may appear under any command that it overlaps.
    let groups = exchanges.chunk_by(|earlier, _| earlier.reply.runs_on);
    let differing = groups.filter(|group| !holds(group, is_exact));
    let changes =
        differing.flatten().map(|exchange @ Exchange { step, command, choice, reply }| {
            let (expected, actual) = sides(std::slice::from_ref(exchange));
            Change {
                step,
                actual: reply.lines.clone(),
                patterns: masks::patterns(&reply.lines, command, *choice, is_exact),
                edits: pattern::align(&expected, &actual),
            }
        });
    changes.filter(|change| change.edits.iter().any(differs)).collect()
}

fn holds(group: &[Exchange], is_exact: bool) -> bool {
    let (expected, actual) = sides(group);
    let holds_but_for_additions = || {
        let commands = Vec::from_iter(group.iter().map(|it| it.command));
        let known = additions::removed(&actual, &commands, &expected);
        pattern::lines_match(&expected, &Vec::from_iter(known.iter().map(String::as_str)))
    };
    pattern::lines_match(&expected, &actual) || !is_exact && holds_but_for_additions()
}

/// The expected lines and the actual ones.
fn sides<'a>(group: &'a [Exchange]) -> (Vec<&'a str>, Vec<&'a str>) {
    let expected = group.iter().flat_map(|it| &it.step.expected).map(|line| &*line.text);
    let actual = group.iter().flat_map(|it| &it.reply.lines).map(String::as_str);
    (expected.collect(), actual.collect())
}

fn differs(edit: &Edit) -> bool {
    !matches!(edit, Edit::Keep(_))
}

impl Change<'_> {
    /// Each edit with its line number in the file. An added line gets the number of the line before
    /// it.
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

/// Applies `changes` to the file's `lines`. All other lines are kept, with their line endings.
pub fn apply(lines: &[&[u8]], changes: &[Change]) -> Vec<u8> {
    let mut removed = BTreeSet::new();
    let mut added: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for change in changes {
        for (number, edit) in change.placed() {
            match edit {
                Edit::Keep(_) => {}
                Edit::Remove(_) => drop(removed.insert(number)),
                Edit::Add(index) => {
                    added.entry(number).or_default().extend_from_slice(&change.patterns[index]);
                }
            }
        }
    }
    let endings = [&b"\r\n"[..], b"\r"];
    let is_used = |ending: &&[u8]| lines.first().is_some_and(|line| line.ends_with(ending));
    let ending = endings.into_iter().find(is_used).unwrap_or(b"\n");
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
