//! Recognises our file formats, so that every command can check its outputs before it starts work.

use std::fmt::{self, Display};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::book::{self, BookError};
use crate::platform::{AtomicFile, files};
use crate::{record, text};

/// An error about a file, shown after its path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: String,
}

impl From<FileError> for BookError {
    fn from(error: FileError) -> Self {
        Self::other(&error.path, error.cause)
    }
}

impl FileError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn into_cause(self) -> String {
        self.cause
    }
}

/// Enough for the longest game in any format.
const SNIFFED_BYTES: usize = 64 << 10;

/// The kinds of file that inarow writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Book,
    Certificate,
    Checkpoint,
    Database,
    Export,
    Index,
    Log,
    MatchResults,
    Network,
    Record,
    ReviewPage,
    SelfPlay,
    Tables,
    TrainingState,
    Transcript,
}

impl FileKind {
    /// `None` if the file is missing, unreadable or not in one of our formats.
    pub fn of(path: &Path) -> Option<Self> {
        if book::is_in_use(path) {
            return Some(Self::Book);
        }
        let mut start = Vec::new();
        files::open(path).ok()?.take(SNIFFED_BYTES as u64).read_to_end(&mut start).ok()?;
        Self::by_mark(&start).or_else(|| {
            if record::is_yixin_database(&start) && !record::is_pos(&start) {
                return Some(Self::Database);
            }
            // The sample may end in the middle of a move.
            let (is_cut, start) = (start.len() == SNIFFED_BYTES, text::without_bom(&start));
            let end = start.iter().rposition(|byte| !is_cut || !byte.is_ascii_alphabetic())?;
            record::is_record(&start[..=end]).then_some(Self::Record)
        })
    }

    /// Detects the kinds that have a signature: all but records and Yixin databases.
    pub fn by_mark(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'i', b'n', b'S', ..b'\t', ..] => Some(Self::SelfPlay),
            [b'i', b'n', b'W', ..b'\t', ..] => Some(Self::Tables),
            [b'i', b'n', b'N', ..b'\t', ..] => Some(Self::Network),
            [b'i', b'n', b'T', ..b'\t', ..] => Some(Self::TrainingState),
            _ if book::is_book(bytes) => Some(Self::Book),
            _ => Self::of_text(&text::without_bom(&bytes[..bytes.len().min(SNIFFED_BYTES)])),
        }
    }

    fn of_text(start: &[u8]) -> Option<Self> {
        let mut lines =
            text::split_lines(start).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let first = lines.clone().next()?;
        let holds =
            |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        if first.starts_with(b"inarow proof ") {
            Some(Self::Certificate)
        } else if first.starts_with(b"inarow checkpoint ") {
            Some(Self::Checkpoint)
        } else if first.starts_with(b"inarow index ") {
            Some(Self::Index)
        } else if holds(first, b"\t# inarow log ") {
            Some(Self::Log)
        } else if first.starts_with(b"{") && holds(first, b"\"inarow-match\"") {
            Some(Self::MatchResults)
        } else if first.starts_with(b"\x93NUMPY") || first.starts_with(b"{\"game\":") {
            Some(Self::Export)
        } else if first.starts_with(b"<!") && holds(start, b"<title>Game review</title>") {
            Some(Self::ReviewPage)
        } else {
            let is_command = lines.find(|line| !line.starts_with(b"#"))?.starts_with(b">");
            // A binary `.pos` file may start with `>` too.
            (is_command && !record::is_pos(start)).then_some(Self::Transcript)
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Book => "a book",
            Self::Certificate => "a certificate",
            Self::Checkpoint => "a checkpoint",
            Self::Database => "a Yixin database",
            Self::Export => "an export",
            Self::Index => "a certificate's index",
            Self::Log => "a log",
            Self::MatchResults => "a results file",
            Self::Network => "a network",
            Self::Record => "a game record",
            Self::ReviewPage => "a review page",
            Self::SelfPlay => "a self-play file",
            Self::Tables => "a file of tables",
            Self::TrainingState => "a trainer's state",
            Self::Transcript => "a transcript",
        })
    }
}

/// Refuses an output that cannot be written, or that would overwrite an input, another output, or
/// an existing file of a different kind. Also removes temporary files left by a killed run.
pub fn check_outputs(inputs: &[&Path], outputs: &[(&Path, FileKind)]) -> Result<(), FileError> {
    for (index, &(path, kind)) in outputs.iter().enumerate() {
        let refuse =
            |cause: String| Err(FileError::new(path, format!("{cause}; name another file")));
        if inputs.iter().any(|input| files::is_same(path, input)) {
            return refuse(format!("this is an input, so it cannot be overwritten with {kind}"));
        }
        if let Some((_, other)) =
            outputs[..index].iter().find(|(other, _)| files::is_same(path, other))
        {
            return refuse(format!("{other} and {kind} need separate files"));
        }
        if let Some(found) = FileKind::of(path).filter(|&found| found != kind) {
            return refuse(format!("this is not {kind} but {found}, which would be lost"));
        }
        // A log is appended to and may be a device. It is opened immediately, so it needs no trial
        // write.
        if kind != FileKind::Log {
            // Writing one byte detects a full disk.
            let tried = AtomicFile::create(path).and_then(|mut file| file.write_all(&[0]));
            tried.map_err(|cause| FileError::new(path, cause))?;
        }
    }
    Ok(())
}
