//! The results file, as `docs/matches.md` describes it: JSON, one object a line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::game::{Action, Color, Outcome, Seat};
use crate::text;
use crate::tools::journal;
use crate::tools::output::warn;

const FORMAT: &str = "inarow-match";
const HEADER_START: &str = r#"{"format":"inarow-match""#;
/// Version 2 adds opening rules, and is written only for a match under one.
const VERSIONS: [u64; 2] = [1, 2];
const MAX_LINE: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    Black,
    White,
    #[serde(rename = "none")]
    Nobody,
}

impl Winner {
    pub fn of(color: Color) -> Self {
        [Self::Black, Self::White][color]
    }
}

impl From<Outcome> for Winner {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(color) => Self::of(color),
            Outcome::Draw => Self::Nobody,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    pub number: u64,
    pub opening: String,
    /// The actions played under an opening rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    /// Whether the second seat ended up with black.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped: bool,
    /// The moves after the opening.
    pub moves: String,
    pub winner: Winner,
    /// Why the loser forfeited, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
}

impl GameResult {
    /// The engine in the first seat of game `number`, and the engine in the second.
    pub fn seats(number: u64) -> [usize; 2] {
        if number.is_multiple_of(2) { [0, 1] } else { [1, 0] }
    }

    pub fn losing_seat(&self) -> Option<Seat> {
        let loser = Color::BOTH.into_iter().find(|&color| self.winner == Winner::of(!color))?;
        Some(if (loser == Color::Black) != self.swapped { Seat::First } else { Seat::Second })
    }

    /// Which of the two engines lost.
    pub fn loser(&self) -> Option<usize> {
        Some(Self::seats(self.number)[self.losing_seat()?])
    }

    pub fn describe_forfeit(&self, settings: &Settings) -> Option<String> {
        let (name, cause) = (&settings.engines[self.loser()?].name, self.forfeit.as_ref()?);
        Some(text::escaped(&format!("game {}: {name} forfeits: {cause}", self.number)))
    }
}

/// The games of one match, and the file that new ones are added to.
#[derive(Default)]
pub struct Results {
    games: BTreeMap<u64, GameResult>,
    file: Option<(File, PathBuf)>,
}

impl Results {
    /// Resumes the file at `path`, which must be new or belong to the same match.
    pub fn open(path: Option<&Path>, settings: &Settings) -> Result<Self> {
        let mut results = Self::default();
        let Some(path) = path else { return Ok(results) };
        let mut open = || -> Result<()> {
            let mut file =
                journal::open(path, |file| results.scan(file, path, &mut Some(settings.clone())))?;
            if file.metadata()?.len() == 0 {
                write_line(
                    &mut file,
                    &Header {
                        format: FORMAT.to_owned(),
                        version: VERSIONS[usize::from(settings.has_opening_rule())],
                        settings: settings.clone(),
                    },
                )?;
            }
            results.file = Some((file, path.to_owned()));
            Ok(())
        };
        open().with_context(|| path.display().to_string())?;
        Ok(results)
    }

    pub fn merge(paths: &[impl AsRef<Path>]) -> Result<(Settings, Self)> {
        let (mut results, mut settings) = (Self::default(), None);
        for path in paths {
            let scanned = File::open(path)
                .map_err(Into::into)
                .and_then(|file| results.scan(&file, path.as_ref(), &mut settings));
            scanned.with_context(|| path.as_ref().display().to_string())?;
        }
        Ok((settings.context("the files are empty")?, results))
    }

    pub fn games(&self) -> impl Iterator<Item = &GameResult> {
        self.games.values()
    }

    pub fn has(&self, number: u64) -> bool {
        self.games.contains_key(&number)
    }

    pub fn append(&mut self, game: &GameResult) -> Result<()> {
        let Some((file, path)) = &mut self.file else { return Ok(()) };
        write_line(file, game).with_context(|| path.display().to_string())
    }

    /// Reads all complete lines, and returns their total length in bytes.
    fn scan(&mut self, file: &File, path: &Path, settings: &mut Option<Settings>) -> Result<u64> {
        let mut source = BufReader::new(file);
        let (mut whole, mut has_header) = (0, false);
        for number in 1.. {
            let mut bytes = Vec::new();
            let length = source.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64;
            let text = String::from_utf8_lossy(&bytes);
            let mut text = text.trim_start_matches('\u{feff}').trim();
            // If `cat` appended another file to that of a killed run, a header follows the
            // unfinished line.
            if let Some(start @ 1..) =
                text.rfind(HEADER_START).filter(|&start| is_ours(&text[..start]))
            {
                let last;
                (last, text) = text.split_at(start);
                match serde_json::from_str(last) {
                    Ok(object) => self.read_object(object, settings, &mut has_header)?,
                    Err(_) => warn(format_args!(
                        "{}: line {number} was cut short, and is left out",
                        path.display()
                    )),
                }
            }
            let object = serde_json::from_str::<serde_json::Value>(text);

            if length == 0
                || !bytes.ends_with(b"\n")
                    && length < MAX_LINE
                    && is_ours(text)
                    && object.as_ref().is_err_and(serde_json::Error::is_eof)
            {
                break;
            }
            if !text.is_empty() {
                let read = object.context("this is not a results file, or it is damaged");
                read.and_then(|object| self.read_object(object, settings, &mut has_header))
                    .with_context(|| format!("line {number}"))?;
            }
            whole += length;
        }
        Ok(whole)
    }

    fn read_object(
        &mut self,
        object: serde_json::Value,
        settings: &mut Option<Settings>,
        has_header: &mut bool,
    ) -> Result<()> {
        if object["format"] != FORMAT {
            ensure!(*has_header, "this is not a results file");
            let game: GameResult = serde_json::from_value(object)?;
            self.games.entry(game.number).or_insert(game);
            return Ok(());
        }
        ensure!(
            VERSIONS.iter().any(|&version| object["version"] == version),
            "format version {} needs a newer inarow",
            object["version"]
        );
        let found = serde_json::from_value::<Header>(object)?.settings;
        let expected = settings.get_or_insert_with(|| found.clone());
        let differences = [
            (expected.engines != found.engines, "engines"),
            (expected.game != found.game, "game"),
            (expected.control != found.control, "limits"),
            (expected.openings != found.openings, "openings"),
        ];
        if let Some((_, what)) = differences.iter().find(|(differs, _)| *differs) {
            bail!("these are the results of another match, which differs in its {what}");
        }
        *has_header = true;
        Ok(())
    }
}

/// Whether `text` starts like one of our lines, and so may be a truncated one.
fn is_ours(text: &str) -> bool {
    [r#"{"number":"#, HEADER_START]
        .iter()
        .any(|start| text.starts_with(start) || start.starts_with(text))
}

/// Appends a line in a single write, first adding a newline if an editor removed the last one.
fn write_line(file: &mut File, object: &impl Serialize) -> Result<()> {
    let start = if journal::last_byte(file)?.is_some_and(|byte| byte != b'\n') { "\n" } else { "" };
    Ok(file.write_all(format!("{start}{}\n", serde_json::to_string(object)?).as_bytes())?)
}
