//! The book: scores, other programs' opinions, comments and games, stored by position.
//!
//! `key` reduces a position to its canonical orientation, and a `Store` keeps an `Entry` for each
//! key. `Book` runs each call as one transaction on the store.

mod entry;
mod error;
mod export;
mod handle;
mod import;
mod key;
mod lookup;
#[cfg(feature = "book")]
mod sqlite;
mod store;
pub mod yixin;

pub use self::entry::{BookValue, Claimed, Entry, Finding, Opinion, Tally};
pub use self::error::{BookError, BookErrorKind};
pub use self::export::Excerpt;
pub use self::handle::Book;
pub use self::import::{Added, Import};
#[cfg(feature = "cli")]
pub use self::key::Key;
pub use self::lookup::{Knowledge, KnownMove};
pub use self::store::{BookGame, BookTotals, is_book, is_in_use};
