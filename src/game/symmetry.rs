//! The rotations and reflections of a board. Every rule is invariant under them.

use super::cell::{Cell, Color, MAX_SIDE};
use super::position::Position;
use super::rules::Rules;

/// A rotation or reflection of a board.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    rules: Rules,
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
}

impl Position {
    /// `cells` without those that a symmetry of the position maps onto an earlier one.
    pub(crate) fn distinct(&self, cells: &[Cell]) -> Vec<Cell> {
        let is_first = |&(index, &cell): &(usize, &Cell)| {
            !Symmetry::of(self).any(|symmetry| cells[..index].contains(&symmetry.image(cell)))
        };
        cells.iter().enumerate().filter(is_first).map(|(_, &cell)| cell).collect()
    }
}

impl Symmetry {
    /// The number of symmetries of a square board.
    pub const MAX_COUNT: usize = 8;

    /// All symmetries of the board, the identity first.
    pub fn all(rules: Rules) -> impl Iterator<Item = Self> {
        let count =
            if rules.rows() == rules.cols() { Self::MAX_COUNT } else { Self::MAX_COUNT / 2 };
        (0..count).map(move |bits| Self {
            rules,
            flips_rows: bits & 1 != 0,
            flips_cols: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    /// Its index in [`all`](Self::all).
    pub fn index(self) -> usize {
        usize::from(self.flips_rows)
            | usize::from(self.flips_cols) << 1
            | usize::from(self.transposes) << 2
    }

    /// The symmetry of the same board that has this index.
    pub fn sibling(self, index: usize) -> Option<Self> {
        Self::all(self.rules).nth(index)
    }

    pub fn inverse(self) -> Self {
        match self.transposes {
            true => Self { flips_rows: self.flips_cols, flips_cols: self.flips_rows, ..self },
            false => self,
        }
    }

    /// The symmetry that applies this one and then `next`.
    pub fn then(self, next: Self) -> Self {
        let [flips_rows, flips_cols] = match self.transposes {
            true => [next.flips_cols, next.flips_rows],
            false => [next.flips_rows, next.flips_cols],
        };
        Self {
            rules: self.rules,
            flips_rows: self.flips_rows ^ flips_rows,
            flips_cols: self.flips_cols ^ flips_cols,
            transposes: self.transposes ^ next.transposes,
        }
    }

    /// The symmetries that map `position` onto itself.
    pub fn of(position: &Position) -> impl Iterator<Item = Self> {
        Self::all(position.rules()).filter(|symmetry| {
            let keeps = |color| {
                let stones = position.stones(color);
                stones.iter().all(|cell| stones.contains(symmetry.image(cell)))
            };
            Color::BOTH.into_iter().all(keeps)
        })
    }

    pub fn of_position(self, position: &Position) -> Position {
        let mut image = position.clone();
        self.rules.cells().for_each(|cell| image.set_stone(self.image(cell), position.stone(cell)));
        image
    }

    pub fn image(self, cell: Cell) -> Cell {
        let row = if self.flips_rows { self.rules.rows() - 1 - cell.row() } else { cell.row() };
        let col = if self.flips_cols { self.rules.cols() - 1 - cell.col() } else { cell.col() };
        let (row, col) = if self.transposes { (col, row) } else { (row, col) };
        Cell::from_index(row * MAX_SIDE + col)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_eight_symmetries_and_a_rectangle_four() {
        for (rules, expected) in [
            ("6 6 3", "c2 c5 d2 d5 b3 e3 b4 e4"),
            ("4 7 3", "c2 c3 e2 e3"),
            ("7 4 3", "c2 c6 b2 b6"),
        ] {
            let images = Symmetry::all(rules.parse().unwrap())
                .map(|symmetry| symmetry.image("c2".parse().unwrap()).to_string());
            assert_eq!(Vec::from_iter(images).join(" "), expected);
        }
    }

    #[test]
    fn symmetries_compose_and_invert() {
        let (rules, cell) = ("6 6 3".parse().unwrap(), "c2".parse().unwrap());
        for (index, first) in Symmetry::all(rules).enumerate() {
            assert_eq!((first.index(), first.inverse().image(first.image(cell))), (index, cell));
            for second in Symmetry::all(rules) {
                assert_eq!(first.then(second).image(cell), second.image(first.image(cell)));
            }
        }
    }

    #[test]
    fn only_symmetries_that_keep_both_colours_make_cells_alike() {
        for (board, expected) in [
            (".../.x./...", "a1 b1"),
            ("o../.x./...", "b1 c1 c2 c3"),
            ("xo./.../...", "c1 a2 b2 c2 a3 b3 c3"),
        ] {
            let position = Position::from_diagram(Rules::TIC_TAC_TOE, board).unwrap();
            let cells = position.distinct(&Vec::from_iter(position.empty_cells()));
            assert_eq!(Vec::from_iter(cells.iter().map(Cell::to_string)).join(" "), expected);
        }
    }
}
