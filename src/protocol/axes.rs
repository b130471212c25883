//! Coordinates in the Gomocup and Yixin dialects.

use anyhow::{Context, Result};
use nom::{IResult, Parser};

use crate::game::{Cell, Rules};
use crate::text::words::integer;

/// Two coordinates counted from 0 at the top left, in the order written.
pub type Pair = (i128, i128);

/// The order of the coordinates in a [`Pair`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// As in the Gomocup dialect.
    ColumnFirst,
    /// As in the Yixin dialect.
    RowFirst,
}

impl Axes {
    pub fn read(self, (first, second): Pair, rules: Rules) -> Result<Cell> {
        let (row, col) = self.arrange(first, second);
        let point = row.try_into().ok().zip(col.try_into().ok());
        let cell = point.and_then(|(row, col)| rules.cell(row, col));
        cell.with_context(|| format!("{first},{second} is off the board"))
    }

    pub fn numbers(self, cell: Cell) -> (usize, usize) {
        self.arrange(cell.row(), cell.col())
    }

    /// Pairs such as `7,8`, with spaces between them.
    pub fn write(self, cells: &[Cell]) -> String {
        spaced(cells, |cell| {
            let (first, second) = self.numbers(cell);
            format!("{first},{second}")
        })
    }

    /// Converts between the order written and row first; it is its own inverse.
    fn arrange<T>(self, one: T, other: T) -> (T, T) {
        if self == Self::RowFirst { (one, other) } else { (other, one) }
    }
}

pub fn pair(input: &str) -> IResult<&str, Pair> {
    (integer, integer).parse(input)
}

/// Formats each of `moves` with `write`, separated by spaces.
pub fn spaced<T: Copy>(moves: &[T], write: impl Fn(T) -> String) -> String {
    moves.iter().map(|&played| write(played)).collect::<Vec<_>>().join(" ")
}

/// The two dialects that share Gomocup's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Gomocup,
    Yixin,
}

impl Flavour {
    pub fn axes(self) -> Axes {
        match self {
            Self::Gomocup => Axes::ColumnFirst,
            Self::Yixin => Axes::RowFirst,
        }
    }
}
