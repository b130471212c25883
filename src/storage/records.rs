//! Loading and saving games.

use std::path::Path;

use super::error::FileError;
use super::kind::FileKind;
use super::outputs::check_outputs;
use crate::platform::{AtomicFile, files};
use crate::record::{Omission, Record, RecordError, RecordFormat, Selection};

pub fn load_record(path: &Path, selection: Selection) -> Result<Record, FileError> {
    let bytes = files::read(path).map_err(|cause| FileError::new(path, cause))?;
    Record::from_bytes(&bytes, selection).map_err(|error| FileError::new(path, with_advice(&error)))
}

/// Writes the record in the format that the extension names, and returns what that leaves out.
pub fn save_record(path: &Path, record: &Record) -> Result<Vec<Omission>, FileError> {
    let format = record_format(path);
    let format =
        format.ok_or_else(|| FileError::new(path, "the name must end in .sgf, .psq or .txt"))?;
    let bytes = record.to_bytes(format);
    let bytes = bytes.map_err(|limit| FileError::new(path, format!("{limit}; use .sgf")))?;
    check_outputs(&[], &[(path, FileKind::Record)])?;
    AtomicFile::replace(path, &bytes).map_err(|cause| FileError::new(path, cause))?;
    Ok(record.omissions(format))
}

/// The format that the extension names.
pub fn record_format(path: &Path) -> Option<RecordFormat> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "sgf" => Some(RecordFormat::Sgf),
        "psq" => Some(RecordFormat::Psq),
        "txt" => Some(RecordFormat::MoveString),
        _ => None,
    }
}

/// The message, and the words of `load` that get round the error.
fn with_advice(error: &RecordError) -> String {
    let Some(moves) = error.playable_moves else { return error.to_string() };
    let one_line = if error.has_joined_lines { ", and 'game N' one line alone" } else { "" };
    format!("{error}; 'moves {moves}' loads the game up to it{one_line}")
}
