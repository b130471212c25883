//! The book: scores, other programs' opinions, comments and games, stored by position.
//!
//! `key` reduces a position to its canonical orientation, and a `Store` keeps an `Entry` for each
//! key. `Book` runs each call as one transaction on the store.

mod entry;
mod error;
mod export;
mod games;
mod handle;
mod import;
mod key;
mod lookup;
mod negamax;
mod opinion;
#[cfg(feature = "book")]
mod sqlite;
mod store;
mod value;
pub mod yixin;

pub use entry::{Entry, Finding, Tally};
pub use error::{BookError, BookErrorKind};
pub use export::Excerpt;
pub use games::BookGame;
pub use handle::Book;
pub use import::{Added, Import};
pub use key::Key;
pub use lookup::{Knowledge, KnownMove};
pub use opinion::{Claimed, Opinion};
pub use store::{BookTotals, is_book, is_in_use};
pub use value::BookValue;
