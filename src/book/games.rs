//! The games of a book, each kept once.

use super::error::{BookError, BookErrorKind, Result};
use super::store::{GameRow, Store};
use crate::game::{Game, Outcome, notation};
use crate::record::{Record, RecordFormat, Selection};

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

pub fn listed((id, game): (i64, GameRow)) -> BookGame {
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
pub fn put(store: &dyn Store, record: &Record, game: &Game) -> Result<Stored> {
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

pub fn get(store: &dyn Store, id: u64) -> Result<Record> {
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
    format!("{start} {}", notation::move_string_with_passes(game.history(), notation::name))
}
