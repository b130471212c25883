//! Cells, moves and the colours of the stones.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

/// The maximum number of rows or columns.
pub const MAX_SIDE: usize = 32;
/// The length of an array indexed by [`Cell::index`].
pub const CELL_COUNT: usize = MAX_SIDE * MAX_SIDE;

/// One step along a line, in rows and columns.
pub type Direction = (i32, i32);
/// The four lines through a cell: row, column, diagonal and anti-diagonal.
pub const DIRECTIONS: [Direction; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// A place on the board, counted from 0 at the top left. Cells sort in row-major order.
///
/// ```
/// let cell: inarow::Cell = "d3".parse()?;
/// assert_eq!((cell.row(), cell.col()), (2, 3));
/// assert_eq!(cell.to_string(), "d3");
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// The cell at `row` and `col`, or `None` if no board is that large.
    pub const fn new(row: usize, col: usize) -> Option<Self> {
        if row < MAX_SIDE && col < MAX_SIDE {
            Some(Self((row * MAX_SIDE + col) as u16))
        } else {
            None
        }
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> usize {
        self.index() / MAX_SIDE
    }

    /// The column, from 0 at the left.
    pub const fn col(self) -> usize {
        self.index() % MAX_SIDE
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % CELL_COUNT) as u16)
    }

    /// The cell's index in a 32x32 array, whatever the size of the board.
    pub(crate) const fn index(self) -> usize {
        // The remainder changes nothing, but lets the compiler drop bounds checks.
        self.0 as usize % CELL_COUNT
    }

    /// The Chebyshev distance between two cells.
    pub(crate) fn distance(self, other: Self) -> usize {
        let rows = self.row().abs_diff(other.row());
        rows.max(self.col().abs_diff(other.col()))
    }

    /// Whether two cells share a row, a column or a diagonal.
    pub(crate) fn is_in_line(self, other: Self) -> bool {
        let (rows, cols) = (self.row().abs_diff(other.row()), self.col().abs_diff(other.col()));
        rows == 0 || cols == 0 || rows == cols
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row(), self.col())
    }
}

/// What a player does in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Places a stone.
    Stone(Cell),
    /// Leaves the board as it is.
    Pass,
}

impl Move {
    /// The cell of the stone, or `None` for a pass.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Stone(cell) => Some(cell),
            Self::Pass => None,
        }
    }
}

/// A player, or the colour of a stone. `!color` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Infers the side to move from the stone counts: white if black has more stones, else black.
    pub(crate) fn by_stone_count([black, white]: [usize; 2]) -> Self {
        if black > white { Self::White } else { Self::Black }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["black", "white"][*self])
    }
}

impl<T> Index<Color> for [T; 2] {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        &self[color as usize]
    }
}

impl<T> IndexMut<Color> for [T; 2] {
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self[color as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_and_lines_are_those_of_a_chess_king_and_queen() {
        let from = Cell::new(4, 6).unwrap();
        for (row, col, distance, is_in_line) in [
            (4, 1, 5, true),
            (9, 6, 5, true),
            (1, 9, 3, true),
            (6, 7, 2, false),
            (3, 31, 25, false),
        ] {
            let to = Cell::new(row, col).unwrap();
            assert_eq!((from.distance(to), from.is_in_line(to)), (distance, is_in_line), "{to:?}");
        }
        assert_eq!(format!("{from:?}"), "4,6");
    }
}
