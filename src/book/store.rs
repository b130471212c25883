//! The storage interface, which keeps SQLite out of the rest of the module, and storing each game
//! once.

use std::fs;
use std::path::Path;

use super::entry::Entry;
use super::error::{BookError, BookErrorKind, Result};
use super::key::Key;
use crate::game::{Game, Outcome, Rules, notation};
use crate::record::{Record, RecordFormat, Selection};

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

/// A game in a [`Book`](crate::Book).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BookGame {
    /// The id to pass to [`Book::game`](crate::Book::game).
    pub id: u64,
    /// The names of black and white, if known.
    pub names: [Option<String>; 2],
    /// The event.
    pub event: Option<String>,
    /// The date, as the record gives it.
    pub date: Option<String>,
    /// The result that the record states, or else the board's.
    pub result: Option<Outcome>,
}

pub fn listed_game((id, game): (i64, GameRow)) -> BookGame {
    let GameRow { facts: [black, white, event, date, _], result, .. } = game;
    BookGame { id: id.unsigned_abs(), names: [black, white], event, date, result }
}

/// The outcome of [`put_game`].
pub struct Stored {
    pub id: i64,
    pub is_new: bool,
    pub result: Option<Outcome>,
    /// Whether the book already had the game, but without its result.
    pub has_gained_result: bool,
}

/// Stores `record`, whose main line is `game`. It is a duplicate if a stored game has the same
/// moves and no conflicting fact; the more complete of the two records is then kept.
pub fn put_game(store: &dyn Store, record: &Record, game: &Game) -> Result<Stored> {
    let [black, white] = record.names.clone();
    let new = GameRow {
        line: line(game),
        facts: [black, white, record.fact("EV"), record.fact("DT"), record.fact("RO")],
        result: record.result.map(|stated| stated.outcome).or(game.outcome()),
    };
    let known = store.games_with_line(&new.line)?.into_iter().find(|(_, old)| {
        let mut pairs = facts(old).into_iter().zip(facts(&new));
        pairs.all(|(old, new)| old.is_none() || new.is_none() || old == new)
    });
    if let Some((id, old)) = &known {
        let mut pairs = facts(old).into_iter().zip(facts(&new));
        if *old == new || pairs.any(|(old, new)| old.is_some() && new.is_none()) {
            let result = old.result;
            return Ok(Stored { id: *id, is_new: false, result, has_gained_result: false });
        }
    }
    // The book indexes the game under its rule, so the stored record must state that rule.
    let mut record = record.clone();
    record.has_unknown_rule = false;
    let sgf = record.to_bytes(RecordFormat::Sgf);
    let sgf = sgf.map_err(|limit| BookError::other(store.path(), limit))?;
    Ok(Stored {
        id: store.put_game(known.as_ref().map(|&(id, _)| id), game.rules(), &new, &sgf)?,
        is_new: known.is_none(),
        result: new.result,
        has_gained_result: known.is_some_and(|(_, old)| old.result != new.result),
    })
}

pub fn load_game(store: &dyn Store, id: u64) -> Result<Record> {
    let sgf = store.sgf(id.try_into().unwrap_or(-1))?;
    let sgf = sgf.ok_or_else(|| BookErrorKind::NoSuchGame(id).at(store.path()))?;
    Record::from_bytes(&sgf, Selection::default())
        .map_err(|cause| BookErrorKind::Damaged(format!("game {id}: {cause}")).at(store.path()))
}

fn facts(game: &GameRow) -> Vec<Option<String>> {
    [&game.facts[..], &[game.result.map(|result| result.to_string())]].concat()
}

fn line(game: &Game) -> String {
    let is_set_up = game.start() != Game::new(game.rules()).start();
    let start = if is_set_up { game.start().to_string() } else { game.rules().arguments() };
    format!(
        "{start} {}",
        notation::move_string_with_passes(game.history(), |cell| cell.to_string())
    )
}
