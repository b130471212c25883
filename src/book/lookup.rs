//! A position's known moves: listing them, and backing their values up by negamax.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::entry::{BookValue, Claimed, Entry, Tally};
use super::error::Result;
use super::key::{Images, Key};
use super::store::Store;
use crate::game::{Cell, CellSet, Game, Position};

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

/// The positions whose values may be out of date. Each entry stores its backed-up value, so a
/// lookup reads only one ply ahead.
#[derive(Default)]
pub struct Stale {
    by_stone_count: BTreeMap<usize, HashSet<Key>>,
}

impl Stale {
    pub fn insert(&mut self, key: Key) {
        self.by_stone_count.entry(key.stone_count()).or_default().insert(key);
    }

    pub fn insert_parents(&mut self, key: &Key) {
        key.parents().into_iter().for_each(|parent| self.insert(parent));
    }

    /// Recomputes the stale values and those of all their ancestors. The fullest boards come first,
    /// so each position is updated once. Empty entries without children are deleted.
    pub fn back_up(mut self, store: &dyn Store) -> Result<()> {
        while let Some((_, keys)) = self.by_stone_count.pop_last() {
            for key in keys {
                let Some(old @ Entry { id: Some(id), .. }) = store.get(&key)? else { continue };
                let position = key.position();
                let children = children(&position, &|key| store.get(key))?;
                let new = Entry { value: value(&position, &old, &children), ..old.clone() };
                if new.is_empty() && children.is_empty() {
                    store.delete(id)?;
                } else if new != old {
                    store.put(&key, &new)?;
                } else {
                    continue;
                }
                self.insert_parents(&key);
            }
        }
        Ok(())
    }
}

fn value(position: &Position, entry: &Entry, children: &[(Cell, Entry)]) -> Option<BookValue> {
    let moves = children.iter().filter_map(|(_, child)| child.value.map(BookValue::of_move_here));
    let best = BookValue::best_of(moves);
    let [search, parent_search] =
        [&entry.search, &entry.parent_search].map(|found| found.as_ref().map(|it| it.value));

    let are_all_proven = || {
        let proven =
            children.iter().filter(|(_, child)| child.value.is_some_and(BookValue::is_proof));
        let proven = CellSet::from_iter(proven.map(|&(cell, _)| cell));
        position.playable_cells().all(|cell| proven.contains(cell))
    };
    let by_moves = best.filter(|best| matches!(best, BookValue::Win(_)) || are_all_proven());
    let proofs = [search, parent_search, by_moves].into_iter().flatten().filter(|it| it.is_proof());
    if let Some(proof) = proofs.reduce(|kept, next| if next.outweighs(kept) { next } else { kept })
    {
        return Some(proof);
    }

    // Without a search of all the moves, the best known one is only a lower bound.
    let Some(search) = search else { return parent_search };
    let own = match (best, search) {
        (Some(best @ BookValue::Estimate { .. }), _) => best.backed_by(search),
        (Some(BookValue::Draw), BookValue::Estimate { nodes, depth, .. }) => {
            BookValue::Estimate { centipawns: 0, nodes, depth }
        }
        _ => search,
    };
    // The parent's nodes may have been spread over many moves, so its search must also be at least
    // as deep.
    let is_deeper = |parent: &BookValue| {
        parent.effort().zip(own.effort()).is_some_and(|(it, own)| it.0 > own.0 && it.1 >= own.1)
    };
    Some(parent_search.filter(is_deeper).unwrap_or(own))
}
