//! The ways to turn or mirror a board. No rule tells them apart.

use super::{Cell, Color, MAX_SIDE, Position, Rules};

/// A mapping of a board onto itself that keeps lines straight.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    rules: Rules,
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
}

impl Symmetry {
    /// How many a square board has.
    pub const MOST: usize = 8;

    /// All of a board's, the one that changes nothing first.
    pub fn all(rules: Rules) -> impl Iterator<Item = Self> {
        let count = if rules.rows() == rules.cols() { Self::MOST } else { Self::MOST / 2 };
        (0..count).map(move |bits| Self {
            rules,
            flips_rows: bits & 1 != 0,
            flips_cols: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// Those that leave `position` as it is.
    pub fn of(position: &Position) -> impl Iterator<Item = Self> {
        Self::all(position.rules()).filter(|symmetry| {
            let keeps = |color| {
                let stones = position.stones(color);
                stones.iter().all(|cell| stones.contains(symmetry.image(cell)))
            };
            Color::BOTH.into_iter().all(keeps)
        })
    }

    pub fn image(self, cell: Cell) -> Cell {
        let row = if self.flips_rows { self.rules.rows() - 1 - cell.row() } else { cell.row() };
        let col = if self.flips_cols { self.rules.cols() - 1 - cell.col() } else { cell.col() };
        let (row, col) = if self.transposes { (col, row) } else { (row, col) };
        Cell::from_index(row * MAX_SIDE + col)
    }
}
