//! `inarow check`: compares an engine's replies with golden transcripts, and shows or blesses the
//! differences.

mod additions;
mod changes;
mod choices;
mod command;
mod conversation;
mod framing;
mod masks;
mod pattern;
mod process;
mod transcript;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use walkdir::WalkDir;

use self::choices::Choice;
use self::process::Process;
use crate::platform::{AtomicFile, files};
use crate::text::{self, escaped};

const ADVICE: &str = "A stronger release may change such a move, and all that follows from it. \
    Unless it is the only right one,\nwrite [..] in its place, name it with `go only CELL`, \
    or set the level random or neighbour.";

pub struct Checker {
    /// Started afresh for each transcript.
    pub engine: Command,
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
            let commands = command::of_each(steps)?;
            let choices = choices::of_each(&commands, &self.flags());
            let find = |replies| changes::find(steps, &commands, &choices, replies, self.exact);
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
        let text = changes::apply(&lines, &to_bless);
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
            let choices = choices::of_each(&command::of_each(&steps)?, &self.flags());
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
