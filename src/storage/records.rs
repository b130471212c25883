//! Loading and saving games.

use std::path::Path;

use super::error::FileError;
use super::kind::FileKind;
use super::outputs::check_outputs;
use crate::game::notation::coords::Coords;
use crate::platform::{AtomicFile, files};
use crate::record::{Omission, Record, RecordError, RecordFormat, Selection};

pub fn load_record(path: &Path, selection: Selection) -> Result<Record, FileError> {
    decode_record(path, &files::read(path).map_err(|cause| FileError::new(path, cause))?, selection)
}

/// Reads the `bytes` of the file called `path`.
pub fn decode_record(path: &Path, bytes: &[u8], selection: Selection) -> Result<Record, FileError> {
    Record::from_bytes(bytes, selection).map_err(|error| FileError::new(path, with_advice(&error)))
}

/// Writes the record in the format that the extension names, and returns what that leaves out.
pub fn save_record(
    path: &Path,
    record: &Record,
    coords: Coords,
) -> Result<Vec<Omission>, FileError> {
    let (bytes, omissions) = encode_record(path, record, coords)?;
    check_outputs(&[], &[(path, FileKind::Record)])?;
    AtomicFile::replace(path, &bytes).map_err(|cause| FileError::new(path, cause))?;
    Ok(omissions)
}

/// The bytes that [`save_record`] would write, and what they leave out.
pub fn encode_record(
    path: &Path,
    record: &Record,
    coords: Coords,
) -> Result<(Vec<u8>, Vec<Omission>), FileError> {
    let format = record_format(path, coords)?;
    let bytes =
        record.to_bytes(format).map_err(|limit| FileError::new(path, limit.with_advice()))?;
    let mut omissions = record.omissions(format);
    // `load` takes the rules of a move string from the current game.
    omissions.retain(|&omission| omission != Omission::Rule || !format.is_move_string());
    Ok((bytes, omissions))
}

/// The format that the extension names.
pub fn record_format(path: &Path, coords: Coords) -> Result<RecordFormat, FileError> {
    match path.extension().and_then(|extension| RecordFormat::from_extension(extension.to_str()?)) {
        Some(RecordFormat::MoveString) if coords.counts_from_bottom() => {
            Ok(RecordFormat::ChessMoveString)
        }
        Some(format) => Ok(format),
        None => {
            Err(FileError::new(path, format!("the name must end in {}", RecordFormat::EXTENSIONS)))
        }
    }
}

/// The message, and the words of `load` that get round the error.
fn with_advice(error: &RecordError) -> String {
    let Some(moves) = error.playable_moves else { return error.to_string() };
    let one_line = if error.has_joined_lines { ", and 'game N' one line alone" } else { "" };
    format!("{error}; 'moves {moves}' loads the game up to it{one_line}")
}
