//! *Lemmas*: proven wins, each of which serves for every position in its relevance zone.

mod draft;
mod library;
mod zone;

pub use self::draft::{Draft, Mark, Sealed, Token};
pub use self::library::{Advice, Lemma, Library};
pub use self::zone::{RelevanceZone, Stones};
