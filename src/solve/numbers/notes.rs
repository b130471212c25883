//! What the guided search keeps in the table besides results: the moves under way, and those that
//! have won. They only choose what to try, so a note that is lost or wrong costs nothing but time.

use std::iter;

use arrayvec::ArrayVec;

use super::keys::Keys;
use super::state::Search;
use crate::game::{CELL_COUNT, Cell, Color};
use crate::solve::adviser::Patience;
use crate::solve::key::Key;
use crate::solve::table::Entry;

/// In an entry a cell, or none, is one digit in this base.
const BASE: u64 = CELL_COUNT as u64 + 1;
const MOST_CELLS: usize = (1u64 << Entry::DATA_BITS).ilog(BASE) as usize;

/// The way to a position, without what seldom changes the winning move: the defender's fours, their
/// blocks, and its replies to quiet moves. Positions with the same trail are alike.
#[derive(Clone, Copy)]
pub struct Trail {
    /// The attacker's moves, and the replies that they forced.
    attack: Key,
    /// The last reply to a quiet move. Positions that share it too are more alike.
    free_reply: Key,
}

impl Trail {
    pub fn after_attack(self, keys: &Keys, cell: Cell) -> Self {
        Self { attack: self.attack ^ keys.stone(cell, Color::Black), ..self }
    }

    pub fn after_forced_reply(self, keys: &Keys, cell: Cell) -> Self {
        Self { attack: self.attack ^ keys.stone(cell, Color::White), ..self }
    }

    pub fn after_free_reply(self, keys: &Keys, cell: Cell) -> Self {
        Self { free_reply: keys.stone(cell, Color::White).swap_bytes(), ..self }
    }

    fn keys(self) -> [Key; 2] {
        [self.attack, self.attack ^ self.free_reply]
    }
}

/// How far the adviser has been asked about a position. All threads and later turns go on from it,
/// as work on a move would be lost if each chose its own.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub patience: Patience,
    /// The move that it named, until that fails.
    pub cell: Option<Cell>,
}

impl Search<'_, '_> {
    /// A trail that starts here.
    pub(super) fn trail(&self) -> Trail {
        Trail { attack: self.note_key().swap_bytes(), free_reply: 0 }
    }

    pub(super) fn attempt(&self) -> Option<Attempt> {
        let data = self.worker.get(self.note_key())?.data();
        Some(Attempt { patience: Patience::at(data / BASE), cell: unpack(data % BASE).next() })
    }

    /// Keeps `attempt` unless there is one as patient already, and returns the one that stands.
    pub(super) fn note(&mut self, attempt: Attempt) -> Attempt {
        self.attempt().filter(|other| other.patience >= attempt.patience).unwrap_or_else(|| {
            self.put_attempt(attempt);
            attempt
        })
    }

    /// Notes that the move of `attempt` has failed, unless another thread is already past it.
    pub(super) fn give_up(&mut self, attempt: Attempt) {
        if self.attempt().is_none_or(|other| other.patience <= attempt.patience) {
            self.put_attempt(Attempt { cell: None, ..attempt });
        }
    }

    /// The moves that have won in positions with this trail, the earliest first.
    pub(super) fn precedents(&self, trail: Trail) -> ArrayVec<Cell, { 2 * MOST_CELLS }> {
        let mut cells = ArrayVec::new();
        for cell in trail.keys().into_iter().flat_map(|key| self.cells_at(key)) {
            if !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        cells
    }

    /// Adds a move that has won, after so many `nodes`. In a full list it replaces the latest.
    pub(super) fn set_precedent(&mut self, trail: Trail, cell: Cell, nodes: u64) {
        for key in trail.keys() {
            let mut cells = self.cells_at(key);
            if !cells.contains(&cell) {
                cells.truncate(MOST_CELLS - 1);
                cells.push(cell);
                self.worker.put(key, pack(&cells), nodes);
            }
        }
    }

    fn put_attempt(&mut self, Attempt { patience, cell }: Attempt) {
        let data = patience.level() * BASE + pack(cell.as_slice());
        self.worker.put(self.note_key(), data, patience.nodes());
    }

    fn cells_at(&self, key: Key) -> ArrayVec<Cell, MOST_CELLS> {
        unpack(self.worker.get(key).map_or(0, Entry::data)).collect()
    }
}

fn pack(cells: &[Cell]) -> u64 {
    cells.iter().rfold(0, |data, cell| data * BASE + cell.index() as u64 + 1)
}

fn unpack(data: u64) -> impl Iterator<Item = Cell> {
    let digits = iter::successors(Some(data), |data| Some(data / BASE)).map(|data| data % BASE);
    let indices = digits.take(MOST_CELLS).map_while(|digit| digit.checked_sub(1));
    indices.map(|index| Cell::from_index(index as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_holds_any_list_of_cells() {
        let [first, last] = [0, CELL_COUNT - 1].map(Cell::from_index);
        for cells in [&[][..], &[first], &[last, first], &[first; MOST_CELLS], &[last; MOST_CELLS]]
        {
            let entry = Entry::new(pack(cells), 1);
            assert_ne!(entry.data(), Entry::WRITTEN);
            assert_eq!(unpack(entry.data()).collect::<Vec<_>>(), cells);
        }
    }
}
