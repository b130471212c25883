//! Games as the bytes of files: SGF, RenLib, PGN, RenjuNet, Piskvork, Yixin and move strings.
//!
//! `source` splits a file into its games, a format's reader makes a `ParsedGame` of one, and `replay`
//! makes that a [`Record`]. What a reader guesses or skips is a [`Note`], and what a writer cannot
//! hold an [`Omission`].

mod collection;
mod contents;
mod encoding;
mod error;
mod facts;
mod foreign;
mod format;
mod link;
mod match_results;
mod move_string;
mod note;
mod outline;
mod parsed;
mod pgn;
mod psq;
mod renlib;
mod replay;
mod result;
mod rif;
mod rule_names;
mod sgf;
mod source;
mod tree;
mod walk;
mod write;
mod yixin;

pub use self::collection::{Collection, ReplaceError};
pub use self::contents::{Record, Selection};
pub use self::encoding::{Fallback, TextEncoding, UnknownEncoding};
pub use self::error::{FormatLimit, RecordError, RecordErrorKind};
pub use self::foreign::{LZ4_FRAME, is_binary as is_yixin_database};
pub use self::format::{Omission, RecordFormat};
pub use self::note::{Note, NoteKind};
pub use self::result::{Ending, GameResult};
pub use self::source::is_record;
pub use self::write::RecordWriter;
pub use self::yixin::is_pos;
