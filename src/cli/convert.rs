//! `inarow convert`: writes the games of a record file in another format.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::{FormatFlag, SelectionFlags, coords};
use crate::game::Rules;
use crate::game::notation::coords::Coords;
use crate::platform::AtomicFile;
use crate::protocol::native::replies;
use crate::protocol::native::reply::Reply;
use crate::record::{Note, Omission, Record, RecordError, RecordFormat, RecordWriter, Selection};
use crate::storage::{self, FileError, FileKind};
use crate::tools::output::{stdout, warn, write_reply};

#[derive(Args)]
pub struct Convert {
    /// A record of any format that `load` reads
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[arg(value_name = "OUT", help = format!("The file to write: {}", RecordFormat::extensions()))]
    output: PathBuf,
    /// The game if IN does not state one, as after `newgame` [default: gomoku]
    #[arg(long)]
    game: Option<Rules>,
    /// Use chess if move strings have row 1 at the bottom
    #[arg(long, default_value = "names", value_parser = coords)]
    coords: Coords,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Convert {
    /// Fails if any game had to be left out.
    pub fn run(self) -> Result<ExitCode> {
        let (style, format) = (
            self.format.style()?,
            storage::record_format(&self.output, self.coords.counts_from_bottom())?,
        );
        let done = Conversion::run(
            &self.input,
            &self.output,
            format,
            self.selection.with(self.game, self.coords),
        )?;
        write_reply(done.reply(), style, &mut stdout())?;
        Ok(if done.skipped == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Writing this many games as a RenjuNet database takes about 1 GB.
const MAX_GAMES: usize = 2_000_000;
/// The most distinct notes kept, and the most games listed for each.
const MAX_NOTES: usize = 100_000;
const GAMES_NAMED: usize = 5;

/// What a conversion did.
#[derive(Default)]
struct Conversion {
    written: usize,
    /// The number of games that could not be read or written. Each was reported on stderr.
    skipped: usize,
    omissions: BTreeSet<Omission>,
    notes: HashMap<Note, Noted>,
    unlisted_notes: usize,
}

/// The games that one note is about.
struct Noted {
    /// The order in which the note first appeared.
    order: usize,
    first_games: Vec<usize>,
    count: usize,
}

impl Conversion {
    /// Converts the game that `selection` picks, or else as many games as `format` holds. If none
    /// can be converted, no file is written.
    fn run(
        input: &Path,
        output: &Path,
        format: RecordFormat,
        selection: Selection,
    ) -> Result<Self> {
        storage::check_outputs(&[input], &[(output, FileKind::Record)])?;
        let games = storage::open_collection(input, &storage::read(input)?, selection)?;
        let mut done = Self::default();
        let numbers = match selection.game {
            Some(number) => number..=number,
            None if format.holds_many() => 1..=games.len().max(1),
            None => {
                done.omissions.extend((games.len() > 1).then_some(Omission::Games));
                1..=1
            }
        };
        let count = numbers.clone().count();
        ensure!(
            count <= MAX_GAMES,
            "{}: more than {MAX_GAMES} games cannot be converted at once",
            input.display()
        );

        let unwritable = |cause| FileError::new(output, cause);
        let mut file = BufWriter::new(AtomicFile::create(output).map_err(unwritable)?);
        let mut writer = RecordWriter::new(format, count > 1);
        for number in numbers {
            let converted =
                games.get(number).map_err(|error| with_advice(&error, number)).and_then(|record| {
                    Ok((writer.add(&record).map_err(|limit| limit.with_advice())?, record))
                });
            match converted {
                Ok((bytes, record)) => {
                    file.write_all(&bytes).map_err(unwritable)?;
                    done.count(number, record, format);
                }
                Err(cause) => {
                    warn(format_args!("{}: game {number}: {cause}", input.display()));
                    done.skipped += 1;
                }
            }
        }
        ensure!(done.written > 0, "{} was not written", output.display());
        file.write_all(&writer.finish())
            .and_then(|()| file.into_inner()?.commit())
            .map_err(unwritable)?;
        Ok(done)
    }

    fn count(&mut self, number: usize, record: Record, format: RecordFormat) {
        self.written += 1;
        self.omissions.extend(record.omissions(format));
        for note in record.notes {
            let order = self.notes.len();
            if order == MAX_NOTES && !self.notes.contains_key(&note) {
                self.unlisted_notes += 1;
                continue;
            }
            let noted = self.notes.entry(note).or_insert(Noted {
                order,
                first_games: Vec::new(),
                count: 0,
            });
            noted.first_games.extend((noted.count < GAMES_NAMED).then_some(number));
            noted.count += 1;
        }
    }

    fn reply(&self) -> Reply {
        let mut notes = Vec::from_iter(&self.notes);
        notes.sort_by_key(|(_, noted)| noted.order);
        let notes = notes.into_iter().map(|(note, Noted { first_games, count, .. })| {
            let named = Vec::from_iter(first_games.iter().map(usize::to_string)).join(", ");
            match *count {
                _ if *count == self.written && self.skipped == 0 => note.to_string(),
                1 => format!("game {named}: {note}"),
                ..=GAMES_NAMED => format!("games {named}: {note}"),
                _ => format!("games {named} and {} more: {note}", count - GAMES_NAMED),
            }
        });
        let unlisted = format!(
            "{} more notes are not listed; --number N gives those of one game",
            self.unlisted_notes
        );
        Reply::default()
            .with("games", self.written)
            .and(replies::omissions(self.omissions.iter().copied()))
            .and(replies::notes(notes.chain((self.unlisted_notes > 0).then_some(unlisted))))
    }
}

fn with_advice(error: &RecordError, number: usize) -> String {
    match error.playable_moves {
        Some(moves) => {
            format!("{error}; --number {number} --moves {moves} converts the game up to that move")
        }
        None => error.to_string(),
    }
}
