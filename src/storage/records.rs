//! Loading and saving games. A save never changes any game in a file except the one that was
//! loaded.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::outputs::{FileError, FileKind, check_outputs};
use crate::book;
use crate::platform::{AtomicFile, files};
use crate::record::{
    self, Collection, FormatLimit, Omission, Record, RecordError, RecordErrorKind, RecordFormat,
    Selection,
};

/// The file that a game was loaded from, as it was last read or written.
#[derive(Clone, Debug)]
pub struct Origin {
    path: PathBuf,
    selection: Selection,
    /// The number of the game, from 1.
    number: usize,
    collection: Arc<Collection>,
}

/// A file's new contents.
#[derive(Debug)]
pub struct Saved {
    pub bytes: Vec<u8>,
    pub omissions: Vec<Omission>,
}

impl Origin {
    /// Reads the file, and finds its games.
    pub fn open(path: &Path, selection: Selection) -> Result<Self, FileError> {
        if book::is_in_use(path) {
            return Err(no_record(path, FileKind::Book));
        }
        Self::decode(path, &read(path)?, selection)
    }

    /// Like `open`, with the file's `bytes` already read.
    pub fn decode(path: &Path, bytes: &[u8], selection: Selection) -> Result<Self, FileError> {
        Ok(Self {
            path: path.to_owned(),
            selection,
            number: 1,
            collection: open_collection(path, bytes, selection)?.into(),
        })
    }

    /// The game with this number, and its origin.
    pub fn read(&self, number: usize) -> Result<(Record, Self), FileError> {
        let record = self
            .collection
            .get(number)
            .map_err(|error| FileError::new(&self.path, with_advice(&error)))?;
        Ok((record, Self { number, ..self.clone() }))
    }

    /// How many games the file holds.
    pub fn game_count(&self) -> usize {
        self.collection.len()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The file with `record` in place of the loaded game, or `None` if its format cannot be
    /// written.
    pub(crate) fn replace(&self, record: &Record) -> Result<Option<Saved>, FileError> {
        let Some(format) = self.collection.format() else { return Ok(None) };
        let bytes = self.collection.with_game(self.number, record);
        let bytes = bytes.map_err(|cause| refusal(&self.path, cause))?;
        Ok(Some(Saved { bytes, omissions: omissions(record, format) }))
    }

    /// Records that the file now holds `bytes`.
    fn update(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.collection = open_collection(&self.path, bytes, self.selection)?.into();
        Ok(())
    }
}

/// Finds the games in the `bytes` of the file called `path`.
pub fn open_collection(
    path: &Path,
    bytes: &[u8],
    selection: Selection,
) -> Result<Collection, FileError> {
    match FileKind::by_mark(bytes) {
        // A record quoted in an email starts with `>`, like a transcript.
        None | Some(FileKind::MatchResults | FileKind::Transcript) => {}
        Some(kind) => return Err(no_record(path, kind)),
    }
    let selection = Selection { format: record_format(path, false).ok(), ..selection };
    Collection::from_bytes(bytes, selection).map_err(|cause| match cause.kind {
        RecordErrorKind::OtherFormat { name } if record::is_yixin_database(bytes) => {
            FileError::new(
                path,
                format!("this is {name}; 'inarow book add' imports it into a book"),
            )
        }
        _ => FileError::new(path, cause),
    })
}

fn no_record(path: &Path, kind: FileKind) -> FileError {
    FileError::new(path, format!("this is {kind}, not a game record"))
}

/// The bytes of an ordinary file of at most 64 MB.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    files::read(path).map_err(|cause| FileError::new(path, cause))
}

/// The game that `selection` picks, and its origin.
pub fn load_record(path: &Path, selection: Selection) -> Result<(Record, Origin), FileError> {
    Origin::open(path, selection)?.read(selection.game.unwrap_or(1))
}

/// Replaces the file with these games, and returns what the format leaves out.
pub fn save_records(
    path: &Path,
    records: &[Record],
    rows_from_bottom: bool,
) -> Result<Vec<Omission>, FileError> {
    let format = record_format(path, rows_from_bottom)?;
    if records.is_empty() || records.len() > 1 && !format.holds_many() {
        return Err(FileError::new(
            path,
            format!("this format cannot hold {} games", records.len()),
        ));
    }
    check_outputs(&[], &[(path, FileKind::Record)])?;
    let bytes = record::to_bytes(records, format).map_err(|limit| match limit {
        FormatLimit::TooLarge if records.len() > 1 => {
            FileError::new(path, "the games would be too large to load again; use several files")
        }
        _ => FileError::new(path, limit.with_advice()),
    })?;
    AtomicFile::replace(path, &bytes).map_err(|cause| FileError::new(path, cause))?;
    Ok(Vec::from_iter(BTreeSet::from_iter(
        records.iter().flat_map(|record| record.omissions(format)),
    )))
}

/// Writes the record, and returns what the format leaves out. If `path` is the record's `origin`,
/// only the loaded game is replaced. Any other file is overwritten, unless it holds several games.
pub fn save_record(
    path: &Path,
    record: &Record,
    rows_from_bottom: bool,
    origin: Option<&mut Origin>,
) -> Result<Vec<Omission>, FileError> {
    let origin = origin.filter(|origin| files::is_same(path, &origin.path));
    let mut selection = origin.as_ref().map(|origin| origin.selection).unwrap_or_default();
    if origin.as_ref().is_some_and(|origin| origin.game_count() == 1) {
        selection.rows_from_bottom = rows_from_bottom;
    }
    check_outputs(&[], &[(path, FileKind::Record)])?;

    // The file is read again, since another program may have added games to it.
    let in_place = match (stored_games(path, selection)?, &origin) {
        (Some(collection), Some(origin))
            if collection.shares_game(&origin.collection, origin.number) =>
        {
            Origin {
                path: path.to_owned(),
                selection,
                number: origin.number,
                collection: collection.into(),
            }
            .replace(record)?
        }
        (Some(collection), _) if collection.len() > 1 => {
            let cause = match origin {
                Some(_) => "the game has changed in the file since it was loaded".to_owned(),
                None => format!(
                    "it holds {} games, and this one was not loaded from it",
                    collection.len()
                ),
            };
            return Err(refusal(path, cause));
        }
        _ => None,
    };
    let Saved { bytes, omissions } =
        in_place.map_or_else(|| encode_record(path, record, rows_from_bottom), Ok)?;
    AtomicFile::replace(path, &bytes).map_err(|cause| FileError::new(path, cause))?;
    origin.map_or(Ok(()), |origin| origin.update(&bytes))?;
    Ok(omissions)
}

/// The games that writing to `path` would replace. An unreadable record is an error, since it may
/// hold many.
fn stored_games(path: &Path, selection: Selection) -> Result<Option<Collection>, FileError> {
    let opened = match files::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(cause) => Err(cause.to_string()),
        Ok(bytes) => open_collection(path, &bytes, selection).map_err(FileError::into_cause),
    };
    match opened {
        Err(cause) if FileKind::of(path).is_some() => {
            Err(refusal(path, format!("it may hold other games, but cannot be read ({cause})")))
        }
        opened => Ok(opened.ok()),
    }
}

/// Encodes the record alone, in the format of the extension.
pub fn encode_record(
    path: &Path,
    record: &Record,
    rows_from_bottom: bool,
) -> Result<Saved, FileError> {
    let format = record_format(path, rows_from_bottom)?;
    let bytes =
        record.to_bytes(format).map_err(|limit| FileError::new(path, limit.with_advice()))?;
    Ok(Saved { bytes, omissions: omissions(record, format) })
}

fn omissions(record: &Record, format: RecordFormat) -> Vec<Omission> {
    let mut omissions = record.omissions(format);
    // `load` takes the rules of a move string from the current game.
    omissions.retain(|&omission| omission != Omission::Rule || !format.is_move_string());
    omissions
}

/// The format that the extension names.
pub fn record_format(path: &Path, rows_from_bottom: bool) -> Result<RecordFormat, FileError> {
    match path.extension().and_then(|extension| RecordFormat::from_extension(extension.to_str()?)) {
        Some(RecordFormat::MoveString) if rows_from_bottom => Ok(RecordFormat::ChessMoveString),
        Some(format) => Ok(format),
        None => Err(FileError::new(
            path,
            format!("the name must end in {}", RecordFormat::extensions()),
        )),
    }
}

fn refusal(path: &Path, cause: impl Display) -> FileError {
    FileError::new(path, format!("{cause}; name another file"))
}

/// The message, with the options of `load` that avoid the error.
fn with_advice(error: &RecordError) -> String {
    let Some(moves) = error.playable_moves else { return error.to_string() };
    let one_line = if error.has_joined_lines { ", and 'number N' loads a single line" } else { "" };
    format!("{error}; 'moves {moves}' loads the game up to it{one_line}")
}
