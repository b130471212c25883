//! File access for the protocol and the tools; the core works only on bytes. Every output is
//! checked here before any work starts, so that no command destroys another file.

mod books;
mod outputs;
mod records;
mod solving;
mod strategies;

pub use self::books::{AddOptions, ExportFormat, Exported, is_database};
pub use self::outputs::FileError;
#[cfg(feature = "cli")]
pub use self::outputs::{FileKind, check_outputs};
pub use self::records::{
    Origin, Saved, encode_record, load_record, read, save_record, save_records,
};
#[cfg(feature = "cli")]
pub use self::records::{open_collection, record_format};
pub use self::solving::{SolveFailure, SolveRequest};
pub use self::strategies::open_strategy;
