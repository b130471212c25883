//! Where a search stands: its board, and that board's entry in the table.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::effort::{Child, Effort};
use super::keys::{Images, Keys};
use super::moves::{self, Scope, Sight};
use crate::eval::tables::Tables;
use crate::game::{Cell, CellSet, Color, Position};
use crate::solve::key::{Key, Series};
use crate::solve::lines::{Defence, Siege};
use crate::solve::table::Entry;
use crate::solve::team::Kit;
use crate::solve::worker::Worker;
use crate::threat::{Board, Patterns};

/// What all searches from one root use.
pub struct Tools<'a> {
    pub root: &'a Position,
    pub patterns: &'a Patterns,
    pub tables: &'a Tables,
    pub keys: Keys,
    /// The most plies from the root that a win may take.
    pub horizon: Option<usize>,
}

/// Whether `attacker` wins, at the root or after a `first` move from it.
#[derive(Clone, Copy, Debug)]
pub struct Quest {
    pub first: Option<Cell>,
    pub attacker: Color,
    pub scope: Scope,
}

pub struct Search<'a, 'w> {
    pub(super) tools: &'a Tools<'a>,
    pub(super) board: Board<'a>,
    images: Images,
    pub(super) attacker: Color,
    pub(super) scope: Scope,
    /// What each scope adds to the keys.
    salts: [Key; 3],
    note_salt: Key,
    /// Those of every position on the way from the root.
    pub(super) children: Vec<Child>,
    pub(super) kit: &'a mut Kit,
    pub(super) worker: &'a mut Worker<'w>,
}

impl<'a, 'w> Search<'a, 'w> {
    pub fn new(
        tools: &'a Tools<'a>,
        quest: Quest,
        kit: &'a mut Kit,
        worker: &'a mut Worker<'w>,
    ) -> Self {
        let Quest { first, attacker, scope } = quest;
        let board = Board::new(tools.patterns, tools.root);
        let horizon = tools.horizon.map_or(1, |plies| 2 * plies as Key + 3);
        let salt =
            |scope| Series::Questions.key(2 * scope + attacker as usize).wrapping_mul(horizon);
        let mut search = Self {
            tools,
            board,
            images: tools.keys.of_root(),
            attacker,
            scope,
            salts: std::array::from_fn(salt),
            note_salt: Series::Notes.key(0),
            children: Vec::new(),
            kit,
            worker,
        };
        first.into_iter().for_each(|cell| search.make(cell));
        search
    }

    pub(super) fn in_scope<T>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Does `work` with at most so many more `nodes`.
    pub(super) fn within<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.worker.restrict(nodes);
        let result = work(self);
        self.worker.release(outer);
        result
    }

    pub(super) fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.make(cell);
        let result = work(self);
        self.board.undo();
        self.tools.keys.toggle(&mut self.images, cell, self.board.turn());
        result
    }

    pub(super) fn look(&self) -> Sight {
        let plies = self.tools.horizon.map_or(usize::MAX, |it| it.saturating_sub(self.board.ply()));
        moves::look(&self.board, self.attacker, self.scope, plies)
    }

    pub(super) fn key(&self) -> Key {
        Keys::key(&self.images) ^ self.salts[self.scope as usize]
    }

    /// The key of a note on this position. Notes name cells, so mirror images have their own.
    pub(super) fn note_key(&self) -> Key {
        self.images[0] ^ self.salts[self.scope as usize] ^ self.note_salt
    }

    pub(super) fn key_after(&self, cell: Cell) -> Key {
        self.tools.keys.key_after(&self.images, cell, self.board.turn())
            ^ self.salts[self.scope as usize]
    }

    /// The moves on `cells` by their policy, but only one of any that mirror each other.
    pub(super) fn best_first(&self, cells: &CellSet) -> Vec<Cell> {
        let (mut moves, policy): (Vec<Cell>, _) = (cells.iter().collect(), self.policy());
        moves.sort_by_cached_key(|&cell| Reverse(policy(cell)));
        if self.images[1..].contains(&self.images[0]) {
            let mut seen = HashSet::new();
            moves.retain(|&cell| seen.insert(self.key_after(cell)));
        }
        moves
    }

    pub(super) fn attacks(&self) -> bool {
        self.board.turn() == self.attacker
    }

    pub(super) fn known(&self) -> Option<Effort> {
        self.worker.get(self.key()).map(Effort::unpack)
    }

    pub(super) fn policy(&self) -> impl Fn(Cell) -> i32 {
        self.tools.tables.policy(&self.board, self.board.recent_moves())
    }

    /// Keeps `effort`, which took the nodes since `started`.
    pub(super) fn store(&mut self, effort: Effort, started: u64) {
        let key = self.key();
        let old = self.worker.get(key);
        // Another thread may have settled it meanwhile.
        if old.is_none_or(|entry| Effort::unpack(entry).succeeds().is_none()) {
            let nodes = self.worker.nodes() - started + old.map_or(0, Entry::nodes);
            self.worker.put(key, effort.pack(), nodes);
        }
    }

    fn make(&mut self, cell: Cell) {
        self.tools.keys.toggle(&mut self.images, cell, self.board.turn());
        self.board.make(cell);
    }
}

pub(super) fn siege<'a>(board: &'a Board, attacker: Color) -> Siege<'a> {
    let position = board.position();
    Siege { position, attacker, defence: Defence::best(position.rules().rule()) }
}
