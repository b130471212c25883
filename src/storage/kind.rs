//! Telling our formats apart by their first bytes.

use std::fmt;
use std::io::Read;
use std::path::Path;

use crate::platform::files;
use crate::{book, record, text};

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
