//! Backing values up. Each entry keeps its result, so that a lookup reads only one ply ahead.

use std::collections::{BTreeMap, HashSet};

use super::entry::Entry;
use super::error::Result;
use super::key::Key;
use super::lookup::children;
use super::store::Store;
use super::value::BookValue;
use crate::game::{Cell, CellSet, Position};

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
