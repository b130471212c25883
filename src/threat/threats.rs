//! One side's threats, counted and located.

use super::shape_code::Threat;
use crate::game::{Cell, CellSet};

const LEVELS: usize = Threat::ALL.len();

/// The empty cells on which one side would make a threat.
#[derive(Clone, Copy, Debug)]
pub struct Threats {
    cells: CellSet,
    counts: [u16; LEVELS],
    /// One bit for each threat that is on the board.
    present: u16,
    /// The cell that last got each threat. It usually still has it, which saves a scan.
    latest: [Cell; LEVELS],
}

impl Threats {
    pub fn new() -> Self {
        let mut counts = [0; LEVELS];
        // The count of `None` is never read; it starts high so that it cannot underflow.
        counts[Threat::None as usize] = u16::MAX / 2;
        Self {
            cells: CellSet::default(),
            counts,
            present: 0,
            latest: [Cell::from_index(0); LEVELS],
        }
    }

    #[inline]
    pub(super) fn change(&mut self, cell: Cell, from: Threat, to: Threat) {
        self.counts[from as usize] -= 1;
        self.counts[to as usize] += 1;
        let gone = u16::from(self.counts[from as usize] == 0) << from as u16;
        self.present = self.present & !gone | 1 << to as u16;
        self.latest[to as usize] = cell;
        self.cells.set(cell, to != Threat::None);
    }

    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    pub fn has(&self, threat: Threat) -> bool {
        self.present >> threat as u16 & 1 != 0
    }

    pub fn has_at_least(&self, threat: Threat) -> bool {
        self.present >> threat as u16 != 0
    }

    pub fn count(&self, threat: Threat) -> usize {
        self.counts[threat as usize].into()
    }

    /// An upper bound on the number of forbidden cells.
    pub fn possible_fouls(&self) -> usize {
        self.count(Threat::MaybeFoul) + self.count(Threat::Foul) + self.count(Threat::MaybeFoulFour)
    }

    pub(super) fn latest(&self, threat: Threat) -> Cell {
        self.latest[threat as usize]
    }
}
