//! Importing records, Yixin databases and other books in one transaction.

use super::entry::Entry;
use super::error::Result;
use super::export::FIGURES_MARK;
use super::key::{Images, Key};
use super::lookup::Stale;
use super::store::{Scan, Store, load_game, put_game};
use crate::game::Game;
use crate::record::Record;

/// The outcome of an import.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Added {
    /// The number of new games.
    pub games: u64,
    /// The number of games that the book already had.
    pub duplicates: u64,
    /// The number of new positions.
    pub positions: u64,
    /// What was guessed or left out. The wording may change.
    pub notes: Vec<String>,
}

pub struct Import<'a> {
    store: &'a dyn Store,
    added: Added,
    /// The id of the first new position. All later ids are new too.
    first_id: Option<i64>,
    stale: Stale,
}

impl<'a> Import<'a> {
    pub(super) fn new(store: &'a dyn Store) -> Self {
        Self { store, added: Added::default(), first_id: None, stale: Stale::default() }
    }

    /// Adds every position of the tree with its comment and labels. With `may_be_game`, the main
    /// line is also added as a game, unless the record looks like analysis. Returns the number of
    /// variations skipped as illegal.
    pub fn record(&mut self, record: &Record, may_be_game: bool) -> Result<usize> {
        let has_facts = record.result.is_some() || record.names.iter().any(Option::is_some);
        let main_line = record.main_line();
        let is_export = record.tree.kept().any(|node| node.comment().contains(FIGURES_MARK));
        let is_analysis = !has_facts && (is_export || record.has_variations());
        let is_game = may_be_game && !is_analysis && !main_line.history().is_empty();
        if is_game {
            self.game(record, main_line)?;
        }
        record.walk(|node| {
            if is_game && node.is_main && node.comment.is_empty() && node.labels.is_empty() {
                return Ok(());
            }
            let images = Images::of(node.game.position());
            let mut entry = Entry { is_imported: true, ..Entry::default() };
            let comment = node.comment.lines().filter(|line| !line.starts_with(FIGURES_MARK));
            entry.edit_comment("", &Vec::from_iter(comment).join("\n"));
            for (cell, text) in &node.labels {
                entry.edit_label(images.cell_in_key(*cell), "", text);
            }
            self.entry(images.key(), entry)
        })
    }

    /// Merges `entry` into the stored entry of `key`.
    pub fn entry(&mut self, key: Key, entry: Entry) -> Result<()> {
        let old = self.store.get(&key)?.unwrap_or_default();
        let mut new = old.clone();
        new.merge(entry);
        if new.id.is_none() || new != old {
            self.put(&key, &new)?;
        }
        if (new.search, new.parent_search) != (old.search, old.parent_search) {
            self.stale.insert(key);
        }
        Ok(())
    }

    pub(super) fn book(&mut self, other: &dyn Store) -> Result<()> {
        for id in other.game_ids()? {
            let record = load_game(other, id.unsigned_abs())?;
            self.game(&record, record.main_line())?;
        }
        other.scan(Scan::All, &mut |key, entry| self.entry(key, entry))
    }

    pub(super) fn finish(mut self) -> Result<Added> {
        // A new position without its own search can get a value only from a proven child.
        if let Some(first_id) = self.first_id {
            self.store.scan(Scan::Proofs, &mut |key, _| {
                for parent in key.parents() {
                    if self.store.get(&parent)?.is_some_and(|entry| entry.id >= Some(first_id)) {
                        self.stale.insert(parent);
                    }
                }
                Ok(())
            })?;
        }
        self.stale.back_up(self.store).map(|()| self.added)
    }

    fn game(&mut self, record: &Record, mut game: Game) -> Result<()> {
        let stored = put_game(self.store, record, &game)?;
        *if stored.is_new { &mut self.added.games } else { &mut self.added.duplicates } += 1;
        let mut keys = vec![Key::of(game.position())];
        while game.take_back().is_some() {
            // Count each position once: a decision leaves it unchanged, and two passes repeat it.
            let key = Key::of(game.position());
            if !keys.iter().rev().take(2).any(|later| *later == key) {
                keys.push(key);
            }
        }
        for key in keys.iter().rev() {
            let mut entry = self.store.get(key)?.unwrap_or_default();
            let is_new = entry.id.map_or(Ok(true), |id| self.store.link(id, stored.id))?;
            if is_new || stored.has_gained_result {
                entry.is_imported = true;
                entry.tally.games += u32::from(is_new);
                entry.tally.add_result(stored.result);
                let id = self.put(key, &entry)?;
                if entry.id.is_none() {
                    self.store.link(id, stored.id)?;
                }
            }
        }
        Ok(())
    }

    fn put(&mut self, key: &Key, entry: &Entry) -> Result<i64> {
        let id = self.store.put(key, entry)?;
        if entry.id.is_none() {
            self.added.positions += 1;
            self.first_id.get_or_insert(id);
        }
        Ok(id)
    }
}
