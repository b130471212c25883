//! Games as the bytes of files: SGF, RenLib, PlayOK, RenjuNet, Piskvork, Yixin and move strings.

mod contents;
mod encoding;
mod error;
mod facts;
mod foreign;
mod format;
mod match_results;
mod move_string;
mod parsed;
mod playok;
mod psq;
mod read;
mod renlib;
mod rif;
mod rule_names;
mod sgf;
mod source;
mod tree;
mod write;
mod yixin;

pub use self::contents::{Record, Selection};
pub use self::error::{FormatLimit, RecordError, RecordErrorKind};
pub use self::format::{Omission, RecordFormat};
pub use self::parsed::Names;
pub use self::read::is_record;
pub use self::tree::GameTree;
pub use self::write::RecordWriter;
