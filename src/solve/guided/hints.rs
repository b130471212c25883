//! *Hints*: the oracle's latest answer for a position, kept in the transposition table. All threads
//! and later time slices resume from it; if each asked again, they could get different moves and
//! waste the work on this one. A hint that is lost or wrong costs only time.

use crate::game::{CELL_COUNT, Cell};
use crate::search::Purpose;
use crate::solve::dfpn::Search;
use crate::solve::oracle::{Budget, Suggestion};
use crate::solve::task::SolveScope;
use crate::solve::worker::Interrupted;

/// An entry holds the budget times this, plus one more than the cell's index, or 0 for no cell.
const BASE: u64 = CELL_COUNT as u64 + 1;

#[derive(Clone, Copy)]
pub struct Hint {
    /// The largest budget that the oracle has had here.
    pub budget: Budget,
    /// The suggested move, until it fails.
    pub cell: Option<Cell>,
}

impl Hint {
    pub const NONE: Self = Self { budget: Budget::NONE, cell: None };
}

impl Search<'_, '_> {
    /// The oracle's first suggestion within [`Budget::TRUSTED`]. It is stored as trusted, so that
    /// the merging run keeps to the move that the shards have worked on.
    pub fn likely_move(&mut self) -> Result<Option<Cell>, Interrupted> {
        let mut hint = self.merge_hint(Hint::NONE);
        while hint.cell.is_none()
            && let Some(budget) = hint.budget.next().filter(|&next| next <= Budget::TRUSTED)
        {
            hint = self.ask_oracle(budget)?;
        }
        Ok(self.merge_hint(Hint { budget: Budget::TRUSTED, ..hint }).cell)
    }

    pub(super) fn ask_oracle(&mut self, budget: Budget) -> Result<Hint, Interrupted> {
        let purpose = if self.scope == SolveScope::All { Purpose::Oracle } else { Purpose::Vct };
        let position = self.board.position();
        let hint = match self.data.oracle.suggest(position, purpose, budget, self.worker)? {
            Suggestion::Try(cell) => Hint { budget, cell: Some(cell) },
            Suggestion::Unsure => Hint { budget, cell: None },
            Suggestion::NoWin => Hint { budget: Budget::UNLIMITED, cell: None },
        };
        Ok(self.merge_hint(hint))
    }

    pub(super) fn hint(&self) -> Option<Hint> {
        let data = self.worker.get(self.hint_key())?.data();
        let cell = (data % BASE).checked_sub(1).map(|index| Cell::from_index(index as usize));
        Some(Hint { budget: Budget::at(data / BASE), cell })
    }

    /// Stores `hint` unless the stored hint has at least the same budget. Returns the one kept.
    pub(super) fn merge_hint(&mut self, hint: Hint) -> Hint {
        self.hint().filter(|other| other.budget >= hint.budget).unwrap_or_else(|| {
            self.put_hint(hint);
            hint
        })
    }

    /// Records that the move of `hint` has failed, unless another thread has stored a newer hint.
    pub(super) fn mark_failed(&mut self, hint: Hint) {
        if self.hint().is_none_or(|other| other.budget <= hint.budget) {
            self.put_hint(Hint { cell: None, ..hint });
        }
    }

    fn put_hint(&mut self, Hint { budget, cell }: Hint) {
        let data = budget.level() * BASE + cell.map_or(0, |cell| cell.index() as u64 + 1);
        self.worker.put(self.hint_key(), data, budget.nodes());
    }
}
