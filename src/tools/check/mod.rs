//! `inarow check`: compares an engine's replies with golden transcripts, and shows or blesses the
//! differences.

mod additions;
mod conversation;
mod masks;
mod pattern;
mod transcript;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use walkdir::WalkDir;

use self::conversation::{Process, Reply};
use self::masks::Choice;
use self::pattern::{ANY_LINES, Edit};
use self::transcript::{Command, Step};
use crate::platform::{AtomicFile, files};
use crate::text::{self, escaped};

const ADVICE: &str = "A stronger release may change such a move, and all that follows from it. \
    Unless it is the only right one,\nwrite [..] in its place, name it with `go only CELL`, \
    or set the level random or neighbour.";

pub struct Checker {
    /// Started afresh for each transcript.
    pub engine: process::Command,
    /// The time limit for each command.
    pub timeout: Duration,
    /// Whether to write the actual replies into the files.
    pub bless: bool,
    /// Whether to record and compare even output that a later release may change.
    pub exact: bool,
}

/// Counts of transcripts.
#[derive(Default)]
struct Counts {
    passed: usize,
    blessed: usize,
    failed: usize,
    /// Counts lines, not transcripts: those that pin a move that may change.
    fragile: usize,
}

impl Checker {
    /// Checks the files and folders, and returns whether all transcripts passed.
    pub fn run(mut self, paths: &[PathBuf], out: &mut impl Write) -> Result<bool> {
        let mut counts = Counts::default();
        for root in paths {
            let before = counts.total();
            for found in transcript_files(root) {
                let (path, checked) = match found {
                    Ok(path) => (path.clone(), self.check_file(&path, &mut counts, out)),
                    Err(error) => (root.clone(), Err(error)),
                };
                if let Err(error) = checked {
                    counts.fail(&path, &error, out)?;
                }
            }
            if counts.total() == before {
                counts.fail(root, &anyhow::anyhow!("no transcript found"), out)?;
            }
        }
        let Counts { passed, blessed, failed, fragile } = counts;
        if fragile > 0 {
            writeln!(out, "{ADVICE}")?;
        }
        let blessed = if self.bless { format!(", {blessed} blessed") } else { String::new() };
        writeln!(out, "{passed} passed{blessed}, {failed} failed")?;
        Ok(failed == 0)
    }

    fn check_file(&mut self, path: &Path, counts: &mut Counts, out: &mut impl Write) -> Result<()> {
        let bytes = files::read(path)?;
        let bytes = text::without_bom(&bytes);
        let lines: Vec<&[u8]> = text::split_lines(&bytes).collect();
        let transcripts = transcript::parse(&lines, has_extension(path, "md"))?;
        let (mut to_bless, mut blessed) = (Vec::new(), 0);
        for steps in &transcripts {
            let engine = Process::start(&mut self.engine, self.timeout)?;
            let commands = transcript::commands(steps)?;
            let choices = masks::choices(&commands, &self.flags());
            let find = |replies| find_changes(steps, &commands, &choices, replies, self.exact);
            match conversation::run(engine, steps, &commands).map(find) {
                Err(error) => counts.fail(path, &error, out)?,
                Ok(changes) if changes.is_empty() => counts.passed += 1,
                Ok(changes) if self.bless => {
                    to_bless.extend(changes);
                    blessed += 1;
                }
                Ok(changes) => {
                    changes.iter().try_for_each(|change| change.show(path, out))?;
                    counts.failed += 1;
                }
            }
        }
        if !self.bless {
            return Ok(());
        }
        let text = apply_changes(&lines, &to_bless);
        if blessed > 0 {
            AtomicFile::replace(path, &text)?;
            writeln!(out, "{}: blessed", escaped(&path.to_string_lossy()))?;
            counts.blessed += blessed;
        }
        if !self.exact {
            counts.fragile += self.name_choices(path, &text, out)?;
        }
        Ok(())
    }

    /// Reports the lines of `text` that pin a move that may change, and returns their number.
    fn name_choices(&self, path: &Path, text: &[u8], out: &mut impl Write) -> Result<usize> {
        let lines: Vec<&[u8]> = text::split_lines(text).collect();
        let mut count = 0;
        for steps in transcript::parse(&lines, has_extension(path, "md"))? {
            let choices = masks::choices(&transcript::commands(&steps)?, &self.flags());
            let chosen = steps.iter().zip(choices).filter(|(_, choice)| *choice != Choice::Fixed);
            let expected = chosen.flat_map(|(step, _)| &step.expected);
            for line in expected.filter(|line| masks::pins_move(&line.text)) {
                let place = format!("{}:{}", path.display(), line.number);
                writeln!(out, "{}: pins a chosen move: {}", escaped(&place), escaped(&line.text))?;
                count += 1;
            }
        }
        Ok(count)
    }

    fn flags(&self) -> Vec<String> {
        self.engine.get_args().map(|flag| flag.to_string_lossy().into()).collect()
    }
}

impl Counts {
    fn total(&self) -> usize {
        self.passed + self.blessed + self.failed
    }

    fn fail(&mut self, path: &Path, error: &anyhow::Error, out: &mut impl Write) -> Result<()> {
        self.failed += 1;
        Ok(writeln!(out, "{}", escaped(&format!("{}: {error:#}", path.display())))?)
    }
}

/// `root` itself unless it is a folder, else the `.transcript` files at any depth within it.
fn transcript_files(root: &Path) -> Vec<Result<PathBuf>> {
    if !root.is_dir() {
        return vec![Ok(root.to_owned())];
    }
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| Ok(entry?.into_path()));
    let is_transcript = |path: &PathBuf| has_extension(path, "transcript") && !path.is_dir();
    paths.filter(|path| path.as_ref().map_or(true, is_transcript)).collect()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The lines of context on each side of a difference.
const CONTEXT: usize = 3;

/// A command whose reply is not the one expected.
struct Change<'a> {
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
fn find_changes<'a>(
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

    fn show(&self, path: &Path, out: &mut impl Write) -> io::Result<()> {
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
fn apply_changes(lines: &[&[u8]], changes: &[Change]) -> Vec<u8> {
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
