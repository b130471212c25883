//! What the guided search keeps in the transposition table besides results: the oracle's
//! suggestions, and the winning moves for simulation. They only choose what to try, so a hint that
//! is lost or wrong costs nothing but time.

use std::iter;

use arrayvec::ArrayVec;

use super::keys::Keys;
use super::state::Search;
use crate::game::{CELL_COUNT, Cell, Color};
use crate::solve::key::Key;
use crate::solve::oracle::Budget;
use crate::solve::transposition::Entry;

/// An entry holds a list of cells as digits in this base, with 0 for none.
const BASE: u64 = CELL_COUNT as u64 + 1;
const MAX_CELLS: usize = (1u64 << Entry::DATA_BITS).ilog(BASE) as usize;

/// Identifies similar positions. It hashes the moves played, but for those that seldom change the
/// winning move: the defender's fours, their blocks, and its replies to quiet moves.
#[derive(Clone, Copy)]
pub struct SimulationKey {
    /// The attacker's moves, and the replies that they forced.
    attack: Key,
    /// The last reply to a quiet move. Positions that share it too are more similar.
    free_reply: Key,
}

impl SimulationKey {
    pub fn after_attack(self, keys: &Keys, cell: Cell) -> Self {
        Self { attack: self.attack ^ keys.stone(cell, Color::Black), ..self }
    }

    pub fn after_forced_reply(self, keys: &Keys, cell: Cell) -> Self {
        Self { attack: self.attack ^ keys.stone(cell, Color::White), ..self }
    }

    pub fn after_free_reply(self, keys: &Keys, cell: Cell) -> Self {
        Self { free_reply: keys.stone(cell, Color::White).swap_bytes(), ..self }
    }

    pub fn after_null_move(self) -> Self {
        Self { free_reply: 0, ..self }
    }

    fn keys(self) -> [Key; 2] {
        [self.attack, self.attack ^ self.free_reply]
    }
}

/// The largest budget with which the oracle has been asked about a position. All threads and later
/// time slices resume from it, as work on a move would be lost if each chose its own.
#[derive(Clone, Copy)]
pub struct OracleHint {
    pub budget: Budget,
    /// The move that it suggested, until that fails.
    pub cell: Option<Cell>,
}

impl OracleHint {
    pub const NONE: Self = Self { budget: Budget::NONE, cell: None };
}

impl Search<'_, '_> {
    /// A simulation key that starts at this position.
    pub(super) fn simulation(&self) -> SimulationKey {
        SimulationKey { attack: self.hint_key().swap_bytes(), free_reply: 0 }
    }

    pub(super) fn hint(&self) -> Option<OracleHint> {
        let data = self.worker.get(self.hint_key())?.data();
        Some(OracleHint { budget: Budget::at(data / BASE), cell: unpack(data % BASE).next() })
    }

    /// Stores `hint` unless one with at least its budget is there, and returns the one that stands.
    pub(super) fn merge_hint(&mut self, hint: OracleHint) -> OracleHint {
        self.hint().filter(|other| other.budget >= hint.budget).unwrap_or_else(|| {
            self.put_hint(hint);
            hint
        })
    }

    /// Records that the move of `hint` has failed, unless another thread is already past it.
    pub(super) fn mark_failed(&mut self, hint: OracleHint) {
        if self.hint().is_none_or(|other| other.budget <= hint.budget) {
            self.put_hint(OracleHint { cell: None, ..hint });
        }
    }

    /// The moves that have won in positions with this key, the earliest first.
    pub(super) fn simulation_moves(
        &self,
        simulation: SimulationKey,
    ) -> ArrayVec<Cell, { 2 * MAX_CELLS }> {
        let mut cells = ArrayVec::new();
        for cell in simulation.keys().into_iter().flat_map(|key| self.cells_at(key)) {
            if !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        cells
    }

    /// Adds a move whose win took `nodes` to prove. In a full list it replaces the latest.
    pub(super) fn add_simulation_move(
        &mut self,
        simulation: SimulationKey,
        cell: Cell,
        nodes: u64,
    ) {
        for key in simulation.keys() {
            let mut cells = self.cells_at(key);
            if !cells.contains(&cell) {
                cells.truncate(MAX_CELLS - 1);
                cells.push(cell);
                self.worker.put(key, pack(&cells), nodes);
            }
        }
    }

    fn put_hint(&mut self, OracleHint { budget, cell }: OracleHint) {
        let data = budget.level() * BASE + pack(cell.as_slice());
        self.worker.put(self.hint_key(), data, budget.nodes());
    }

    fn cells_at(&self, key: Key) -> ArrayVec<Cell, MAX_CELLS> {
        unpack(self.worker.get(key).map_or(0, Entry::data)).collect()
    }
}

fn pack(cells: &[Cell]) -> u64 {
    cells.iter().rfold(0, |data, cell| data * BASE + cell.index() as u64 + 1)
}

fn unpack(data: u64) -> impl Iterator<Item = Cell> {
    let digits = iter::successors(Some(data), |data| Some(data / BASE)).map(|data| data % BASE);
    let indices = digits.take(MAX_CELLS).map_while(|digit| digit.checked_sub(1));
    indices.map(|index| Cell::from_index(index as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_holds_any_list_of_cells() {
        let [first, last] = [0, CELL_COUNT - 1].map(Cell::from_index);
        for cells in [&[][..], &[first], &[last, first], &[first; MAX_CELLS], &[last; MAX_CELLS]] {
            let entry = Entry::new(pack(cells), 1);
            assert_eq!(unpack(entry.data()).collect::<Vec<_>>(), cells);
        }
    }
}
