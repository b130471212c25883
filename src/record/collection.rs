//! A record file with all its games, and replacing one of them.

use super::contents::{Record, Selection};
use super::diagnostics::{FormatLimit, RecordError, RecordErrorKind};
use super::encoding::{Decoded, TextEncoding};
use super::format::{Omission, RecordFormat};
use super::formats::sgf;
use super::source::{Kind, Part, Source};
use super::write::{self, RecordWriter};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// The games of one file, each parsed on demand. The collection remembers the file's format and
/// encoding, so one game can be replaced while the others are kept byte for byte.
///
/// ```
/// use inarow::{Collection, Selection};
///
/// let file = Collection::from_bytes(b"h8i9\nc3d4\n", Selection::default())?;
/// let mut record = file.get(2)?;
/// record.game.play("e5".parse()?)?;
/// assert_eq!(file.with_game(2, &record)?, b"h8i9\nc3d4e5\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collection {
    source: Source,
    selection: Selection,
}

/// Why [`Collection::with_game`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplaceError {
    /// The game to be replaced is missing, or cannot be read to its end.
    #[error("the game in the file cannot be read completely ({0})")]
    Unreadable(#[from] RecordError),
    /// The file's format cannot hold the new game.
    #[error(transparent)]
    Limit(#[from] FormatLimit),
    /// The stored game contains these things, which our writer for its format would drop.
    #[error("rewriting the game would lose data: {}", Omission::list(.0))]
    WouldLose(Vec<Omission>),
    /// The file's encoding lacks a character of the new game.
    #[error("the file's encoding, {0}, cannot represent the game's text")]
    Encoding(TextEncoding),
    /// The file contains bytes that are invalid in the encoding it was read with.
    #[error("rewriting the game would lose the bytes that are not valid {0}")]
    Undecoded(TextEncoding),
    /// One game cannot be written into this file without changing how the others read.
    #[error("this game cannot be replaced without changing the file's other games")]
    Inseparable,
}

impl Collection {
    /// Finds the games in a file of any [`RecordFormat`], a PlayOK or Gomocalc link, or the results
    /// of `inarow match`. The format is detected from the contents, which may be gzipped.
    /// `selection` applies to every game.
    pub fn from_bytes(bytes: &[u8], selection: Selection) -> Result<Self, RecordError> {
        Ok(Self { source: Source::new(bytes, selection)?, selection })
    }

    /// The number of games, readable or not.
    pub fn len(&self) -> usize {
        self.source.parts.len()
    }

    /// Whether the file has no games.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The file's format, or `None` for a format that can be read but not written.
    pub fn format(&self) -> Option<RecordFormat> {
        if let Kind::Format(format) = self.source.kind { Some(format) } else { None }
    }

    /// The game with this number, from 1.
    pub fn get(&self, number: usize) -> Result<Record, RecordError> {
        let record = self.source.record(self.part(number)?, self.selection)?;
        Ok(Record { has_next: number < self.len(), ..record })
    }

    /// Every game, in order. One that cannot be read does not affect the others.
    pub fn iter(&self) -> impl Iterator<Item = Result<Record, RecordError>> {
        (1..=self.len()).map(|number| self.get(number))
    }

    /// The bytes of the file with `record` in place of the game with this number, from 1.
    /// [`Record::omissions`] says what the file's [format](Self::format) leaves out of `record`.
    pub fn with_game(&self, number: usize, record: &Record) -> Result<Vec<u8>, ReplaceError> {
        let (source, part) = (&self.source, self.part(number)?);
        let format = self.format().ok_or(ReplaceError::Inseparable)?;
        self.check_rewriting(part, format)?;
        let bytes = match format {
            // The games of a RenjuNet database share its tables.
            RecordFormat::Rif if self.len() > 1 => return Err(ReplaceError::Inseparable),
            _ if format == RecordFormat::Rif || format.codec().is_binary => {
                return Ok(record.to_bytes(format)?);
            }
            RecordFormat::Sgf => self.spliced(part, &self.sgf_game(part, record)?),
            _ => {
                let game = RecordWriter::new(format, self.len() > 1).add(record)?;
                let text = if self.len() == 1 { game } else { self.spliced(part, &game) };
                match source.encoding.encode(&String::from_utf8_lossy(&text)) {
                    Some(bytes) => bytes,
                    None if self.len() == 1 => text,
                    None => return Err(ReplaceError::Encoding(source.encoding)),
                }
            }
        };
        let bytes = write::within_limit([if source.has_bom { BOM } else { &[] }, &bytes].concat())?;
        match Source::new(&bytes, self.selection) {
            Ok(written) if written.parts.len() == self.len() => Ok(bytes),
            _ => Err(ReplaceError::Inseparable),
        }
    }

    /// Whether the game with this number has the same bytes in both files.
    pub(crate) fn shares_game(&self, other: &Self, number: usize) -> bool {
        let [ours, theirs] = [self, other]
            .map(|file| Some(file.source.bytes[file.part(number).ok()?.span.clone()].trim_ascii()));
        ours.is_some() && ours == theirs
    }

    fn part(&self, number: usize) -> Result<&Part, RecordError> {
        let index = number.checked_sub(1).ok_or(RecordErrorKind::GameZero)?;
        Ok(self
            .source
            .parts
            .get(index)
            .ok_or(RecordErrorKind::NoSuchGame { number, count: self.len() })?)
    }

    /// Fails if rewriting the game would lose data. Other programs may store more in a format than
    /// our writer does.
    fn check_rewriting(&self, part: &Part, format: RecordFormat) -> Result<(), ReplaceError> {
        let Decoded { encoding, is_whole, .. } = self.source.text(part);
        if !is_whole {
            return Err(ReplaceError::Undecoded(encoding));
        } else if matches!(format, RecordFormat::Sgf | RecordFormat::RenLib) {
            return Ok(());
        }
        let stored = self.source.record(part, Selection { moves: None, ..self.selection })?;
        let mut lost = stored.omissions(format);
        // PGN is the only format whose reader understands rules that its writer cannot state.
        let has_own_rule = format == RecordFormat::PlayOk && self.selection.rule.is_none();
        lost.retain(|&omission| omission != Omission::Rule || has_own_rule);
        if lost.is_empty() { Ok(()) } else { Err(ReplaceError::WouldLose(lost)) }
    }

    /// Writes `record` in the encoding of the game at `part`, or in UTF-8 if that cannot represent
    /// it.
    fn sgf_game(&self, part: &Part, record: &Record) -> Result<Vec<u8>, FormatLimit> {
        record.check_node_count(RecordFormat::Sgf)?;
        let (encoding, tree) = (self.source.text(part).encoding, record.current_tree());
        // A guessed encoding is not declared, so the user can still override it.
        let label = Some(encoding).filter(|&it| part.label.is_some() || it == TextEncoding::UTF_8);
        match encoding.encode(&sgf::write(record, &tree, label)) {
            Some(bytes) => Ok(bytes),
            None => record.to_bytes(RecordFormat::Sgf),
        }
    }

    /// The file with `game` at `part`, keeping the surrounding whitespace.
    fn spliced(&self, part: &Part, game: &[u8]) -> Vec<u8> {
        let (bytes, old) = (&self.source.bytes, &self.source.bytes[part.span.clone()]);
        let start = part.span.end - old.trim_ascii_start().len();
        let end = start + old.trim_ascii().len();
        [&bytes[..start], game.trim_ascii(), &bytes[end..]].concat()
    }
}

impl Record {
    /// Reads the game of a [`Collection`] that `selection` picks.
    pub fn from_bytes(bytes: &[u8], selection: Selection) -> Result<Self, RecordError> {
        Collection::from_bytes(bytes, selection)?.get(selection.game.unwrap_or(1))
    }
}
