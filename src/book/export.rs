//! Copying part of a book into memory, and exporting it as a game tree.

use std::collections::{HashMap, HashSet};

use super::entry::{BookValue, Claimed, Entry};
use super::error::Result;
use super::key::{Images, Key};
use super::lookup::lookup;
use super::store::{Scan, Store};
use crate::game::{Cell, Color, Game, Position};
use crate::record::Record;

/// Marks the comment line that holds the book's statistics, so that an import can skip it.
pub const FIGURES_MARK: &str = "[book]";

/// Some of a book's positions.
pub struct Excerpt {
    pub entries: HashMap<Key, Entry>,
}

impl Excerpt {
    /// The positions that contain all the stones of `root` in some orientation. Without a root, the
    /// whole book.
    pub(super) fn read(store: &dyn Store, root: Option<&Position>) -> Result<Self> {
        let mut entries = HashMap::new();
        store.scan(Scan::All, &mut |key, entry| {
            if root.is_none_or(|root| key.image_after(root).is_some()) {
                entries.insert(key, entry);
            }
            Ok(())
        })?;
        Ok(Self { entries })
    }

    /// Builds the tree of `root` and its continuations, best moves first. A transposition is
    /// expanded only once. Also returns the number of positions that no line reaches.
    pub fn to_record(&self, root: &Game) -> (Record, usize) {
        let mut tree =
            Tree { excerpt: self, record: Record::new(root.clone()), seen: HashSet::new() };
        tree.add(root.clone());

        // A Yixin database may lack the positions that lead to the ones it stores.
        let mut rest = Vec::from_iter(self.entries.keys().filter(|key| !tree.seen.contains(key)));
        rest.sort_by_cached_key(|key| (key.stone_count(), key.bytes(), key.turn as u8));
        for key in rest {
            if !tree.seen.contains(key) {
                line_to(key, root).into_iter().for_each(|game| tree.add(game));
            }
        }
        let unreached = self.entries.keys().filter(|key| !tree.seen.contains(key)).count();
        tree.record.follow(root, true);
        (tree.record, unreached)
    }
}

struct Tree<'a> {
    excerpt: &'a Excerpt,
    record: Record,
    seen: HashSet<Key>,
}

impl Tree<'_> {
    /// Adds the line of `game` and all its known continuations.
    fn add(&mut self, game: Game) {
        let mut pending = vec![game];
        while let Some(game) = pending.pop() {
            let (images, turn) = (Images::of(game.position()), game.position().turn());
            let known = lookup(game.position(), &|key| Ok(self.excerpt.entries.get(key).cloned()));
            let known = known.expect("an excerpt is in memory");
            let is_new = self.seen.insert(images.key());
            self.record.follow(&game, true);
            let figures = figures(&known.entry.unwrap_or_default(), !turn, is_new);
            let has_moves = !known.moves.is_empty();
            // The mark on the root tells an import that the tree is analysis, not a game.
            let is_marked = figures != FIGURES_MARK || self.seen.len() == 1 && has_moves;
            let lines = [known.comment, if is_marked { figures } else { String::new() }];
            self.record.set_comment(lines.join("\n").trim());
            if !is_new {
                continue;
            }
            let mut labelled = HashSet::new();
            for (cell, text) in known.labels {
                if labelled.insert(images.cell_in_key(cell)) {
                    self.record.set_label(cell, &text);
                }
            }
            let cells = Vec::from_iter(known.moves.iter().map(|known| known.cell));
            for cell in game.position().distinct(&cells).into_iter().rev() {
                let mut next = game.clone();
                pending.extend(next.play(cell).ok().map(|()| next));
            }
        }
    }
}

/// The comment line with the book's statistics for the move by `mover` that led to `entry`.
fn figures(entry: &Entry, mover: Color, is_new: bool) -> String {
    let value = entry.value.map(|value| match value.of_move_here() {
        BookValue::Draw => format!("{mover} draws"),
        BookValue::Estimate { centipawns, nodes, .. } => {
            format!("{mover} cp {centipawns} ({nodes} nodes)")
        }
        proof => format!("{mover} {}", proof.score()),
    });
    let claim = entry.opinion.and_then(|opinion| opinion.claimed()).map(|claimed| match claimed {
        Claimed::Win => format!("claimed win for {mover}"),
        Claimed::Loss => format!("claimed loss for {mover}"),
        Claimed::Draw => "claimed draw".to_owned(),
        Claimed::Cp(centipawns) => format!("claimed cp {centipawns} for {mover}"),
    });
    let (count, [wins, draws, losses]) = (entry.tally.games, entry.tally.results(mover));
    let games = (count > 0).then(|| format!("games {count}, {mover} +{wins} ={draws} -{losses}"));
    let again = (!is_new).then(|| "transposes to an earlier line".to_owned());
    let parts = Vec::from_iter([value, claim, games, again].into_iter().flatten());
    format!("{FIGURES_MARK} {}", parts.join("; ")).trim_end().to_owned()
}

/// A legal line from `root` to the position of `key`, found greedily. `None` if that gets stuck.
fn line_to(key: &Key, root: &Game) -> Option<Game> {
    let (target, mut game) = (key.image_after(root.position())?, root.clone());
    while *game.position() != target {
        let turn = game.position().turn();
        let missing = target.stones(turn).difference(game.position().stones(turn));
        let cell: Cell = missing.iter().find(|&cell| game.allows(&cell.into()))?;
        game.play(cell).ok()?;
    }
    Some(game)
}
