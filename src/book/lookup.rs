//! What is known of a position, in the asker's own image.

use std::cmp::Reverse;

use super::entry::{Entry, Tally};
use super::error::Result;
use super::key::{Images, Key};
use super::opinion::Claimed;
use super::value::BookValue;
use crate::game::{Cell, Game, Position};

/// Looks up an entry, in a store or in an excerpt.
pub type Find<'a> = &'a dyn Fn(&Key) -> Result<Option<Entry>>;

/// What a [`Book`](crate::Book) knows about a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Knowledge {
    /// The position's value, backed up by negamax from its children.
    pub value: Option<BookValue>,
    /// The known moves, best first.
    pub moves: Vec<KnownMove>,
    /// The comment; empty if there is none.
    pub comment: String,
    /// The labels, in row-major order.
    pub labels: Vec<(Cell, String)>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) entry: Option<Entry>,
}

/// A move that leads to a known position. Values are from the mover's point of view.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct KnownMove {
    /// The move.
    pub cell: Cell,
    /// The value from our own searches.
    pub value: Option<BookValue>,
    /// Another program's verdict.
    pub claimed: Option<Claimed>,
    /// The games that reached the position after it, by any order of moves.
    pub tally: Tally,
    /// Whether the deepest search of all the moves chose it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) was_chosen: bool,
    /// The entry of the position after the move.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) entry: Entry,
}

impl KnownMove {
    /// Sorts by our score, then moves without one by claims and by games, and proven losses last.
    fn sort_key(&self) -> impl Ord + use<> {
        let by_value = self.value.map_or((0, i64::MIN), BookValue::rank);
        let by_claim = match self.claimed {
            Some(Claimed::Win) => (2, 0),
            Some(Claimed::Cp(centipawns)) => (1, centipawns),
            Some(Claimed::Draw) => (1, 0),
            None => (0, 0),
            Some(Claimed::Loss) => (-1, 0),
        };
        Reverse((by_value, self.was_chosen, by_claim, self.tally.games))
    }
}

/// Everything known about `position`, with cells in the caller's orientation.
pub fn lookup(position: &Position, find: Find) -> Result<Knowledge> {
    let images = Images::of(position);
    let entry = find(&images.key())?;
    let search = entry.as_ref().and_then(|entry| entry.search.as_ref());
    let known = |(cell, entry): (Cell, Entry)| {
        let chosen_by = search.filter(|search| search.best == Some(images.cell_in_key(cell)));
        KnownMove {
            cell,
            value: entry.value.map(BookValue::of_move_here),
            claimed: entry.opinion.and_then(|opinion| opinion.claimed()),
            tally: entry.tally,
            was_chosen: chosen_by.is_some(),
            entry,
        }
    };
    let mut moves = Vec::from_iter(children(position, find)?.into_iter().map(known));
    moves.sort_by_key(KnownMove::sort_key);

    let mut labels = Vec::new();
    for (&cell, text) in entry.iter().flat_map(|entry| &entry.labels) {
        labels.extend(images.cells_from_key(cell).map(|cell| (cell, text.clone())));
    }
    labels.sort();
    let Entry { value, comment, .. } = entry.clone().unwrap_or_default();
    Ok(Knowledge { value, moves, comment, labels, entry })
}

/// The legal moves that lead to known positions, with their entries, in row-major order.
pub fn children(position: &Position, find: Find) -> Result<Vec<(Cell, Entry)>> {
    let (images, mut children) = (Images::of(position), Vec::new());
    for cell in position.empty_cells() {
        let entry = find(&images.key_after(cell))?.filter(|_| position.foul(cell).is_none());
        children.extend(entry.map(|entry| (cell, entry)));
    }
    let goes_on = || Game::from_position(position.clone()).is_ok_and(|it| it.outcome().is_none());
    Ok(if children.is_empty() || goes_on() { children } else { Vec::new() })
}
