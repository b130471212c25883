//! File access for the protocol and the tools; the core works only on bytes. Every output is
//! checked here before any work starts, so that no command destroys another file.

mod books;
mod error;
mod kind;
mod outputs;
mod records;
mod solving;

pub use books::{AddOptions, ExportFormat, Exported, is_database};
pub use error::FileError;
pub use kind::FileKind;
pub use outputs::check_outputs;
pub use records::{
    Origin, Saved, encode_record, load_record, open_collection, read, record_format, save_record,
    save_records,
};
pub use solving::{SolveFailure, SolveRequest};
