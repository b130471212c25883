//! Game records, from and to bytes: SGF, RenLib, PGN, RenjuNet, Piskvork, Yixin and move strings.
//!
//! `source` splits a file into games, a reader in `formats` turns one into a `ParsedGame`, and `replay`
//! turns that into a [`Record`]. What a reader guesses or skips becomes a [`Note`], and what a writer
//! cannot hold an [`Omission`].

mod collection;
mod contents;
mod diagnostics;
mod encoding;
mod facts;
mod format;
mod formats;
mod parsed;
mod properties;
mod replay;
mod result;
mod rule_names;
mod source;
mod tree;
mod write;

pub use self::collection::{Collection, ReplaceError};
pub use self::contents::{Record, Selection};
pub use self::diagnostics::{FormatLimit, Note, NoteKind, RecordError, RecordErrorKind};
pub use self::encoding::{Fallback, TextEncoding, UnknownEncoding};
pub use self::format::{Omission, RecordFormat};
pub use self::formats::foreign::{LZ4_FRAME, is_binary as is_yixin_database};
pub use self::formats::yixin::is_pos;
pub use self::result::{Ending, GameResult};
pub use self::source::is_record;
#[cfg(feature = "cli")]
pub use self::write::RecordWriter;
pub use self::write::to_bytes;
