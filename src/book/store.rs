//! What a book asks of the file that keeps it. All else in the module is free of SQLite.

use std::fs;
use std::path::Path;

use super::entry::Entry;
use super::error::Result;
use super::key::Key;
use crate::game::{Outcome, Rules};

/// "inBk", in SQLite's header.
pub const APPLICATION_ID: i32 = 0x696e_426b;

/// Whether a file that starts with these bytes is a book, of any version.
pub fn is_book(start: &[u8]) -> bool {
    start.starts_with(b"SQLite format 3\0")
        && start.get(68..72) == Some(&APPLICATION_ID.to_be_bytes())
}

/// Whether SQLite has the file open. If so, nothing else in this process may open it: on Unix,
/// closing any descriptor of a file releases all the process's locks on it.
pub fn is_in_use(path: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|path| {
        let mut index = path.into_os_string();
        index.push("-shm");
        Path::new(&index).exists()
    })
}

/// How much a book holds under one set of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BookTotals {
    /// The rules.
    pub rules: Rules,
    /// The number of positions, counting symmetric ones once.
    pub positions: u64,
    /// Positions with a proven result.
    pub proofs: u64,
    /// Positions with an estimate.
    pub estimates: u64,
    /// Positions with another program's opinion.
    pub claims: u64,
    /// Positions with a comment or a label.
    pub comments: u64,
    /// The number of games.
    pub games: u64,
}

/// The columns that identify a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRow {
    /// The rules, any set-up and the moves.
    pub line: String,
    /// Black, white, the event, the date and the round.
    pub facts: [Option<String>; 5],
    pub result: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Writing, with a large cache.
    Import,
}

/// Which entries a scan visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scan {
    All,
    Proofs,
}

pub trait Store: Send {
    fn path(&self) -> &Path;

    /// Starts a transaction. A writer waits for other writers.
    fn begin(&self, access: Access) -> Result<()>;
    /// Returns once the changes are on the disk.
    fn commit(&self) -> Result<()>;
    /// Does nothing outside a transaction.
    fn roll_back(&self);
    /// Reads the whole file, and fails if it is damaged.
    fn check(&self) -> Result<()>;
    fn totals(&self) -> Result<Vec<BookTotals>>;

    fn get(&self, key: &Key) -> Result<Option<Entry>>;
    /// Returns the entry's id. A new id is greater than all existing ones.
    fn put(&self, key: &Key, entry: &Entry) -> Result<i64>;
    /// Also deletes the position's links to games.
    fn delete(&self, id: i64) -> Result<()>;
    fn scan(&self, scan: Scan, visit: &mut dyn FnMut(Key, Entry) -> Result<()>) -> Result<()>;

    /// Stores a new game, or replaces the one with this `id`. Returns its id.
    fn put_game(&self, id: Option<i64>, rules: Rules, game: &GameRow, sgf: &[u8]) -> Result<i64>;
    /// Records that a game reached a position. Returns whether the link is new.
    fn link(&self, position: i64, game: i64) -> Result<bool>;
    fn games_with_line(&self, line: &str) -> Result<Vec<(i64, GameRow)>>;
    fn games_at(&self, position: i64) -> Result<Vec<(i64, GameRow)>>;
    fn game_ids(&self) -> Result<Vec<i64>>;
    fn sgf(&self, game: i64) -> Result<Option<Vec<u8>>>;
}
