//! The four ways to write a cell.

use nom::branch::alt;
use nom::multi::many0;
use nom::{IResult, Parser};

use super::names::{self, Point};
use crate::game::{Cell, MAX_SIDE, Rules};
use crate::text::words::{bracketed, integer, word};

/// How cells are read, written and labelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coords {
    /// Row and column, from 0.
    #[default]
    Zero,
    /// Row and column, from 1.
    One,
    /// Such as `d3`, with row 1 at the top.
    Names,
    /// Names with row 1 at the bottom. They depend on the board's height, which [`on`](Self::on)
    /// sets.
    Chess { rows: usize },
}

/// A parsed cell that has not yet been checked against a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenCell {
    /// Row and column, from 0 or from 1 depending on the [`Coords`].
    Numbers(i64, i64),
    Name(Point),
}

impl Coords {
    /// Parses a value of the option `coords`.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Zero, Self::One, Self::Names, Self::Chess { rows: MAX_SIDE }]
            .into_iter()
            .find(|coords| coords.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Zero => "zero",
            Self::One => "one",
            Self::Names => "names",
            Self::Chess { .. } => "chess",
        }
    }

    /// These coordinates, adjusted to the board's height.
    pub fn on(self, rules: Rules) -> Self {
        if self.counts_from_bottom() { Self::Chess { rows: rules.rows() } } else { self }
    }

    pub fn has_names(self) -> bool {
        matches!(self, Self::Names | Self::Chess { .. })
    }

    pub fn counts_from_bottom(self) -> bool {
        matches!(self, Self::Chess { .. })
    }

    /// The point that `written` means. Numbers give `None` while names are in use, because they
    /// could count from 0 or from 1.
    pub fn read(self, written: WrittenCell) -> Option<Point> {
        match (written, self) {
            (WrittenCell::Name(point), _) => Some(self.place(point)),
            (WrittenCell::Numbers(..), Self::Names | Self::Chess { .. }) => None,
            (WrittenCell::Numbers(row, col), Self::Zero) => Some(Point { row, col }),
            (WrittenCell::Numbers(row, col), Self::One) => {
                Some(Point { row: row - 1, col: col - 1 })
            }
        }
    }

    /// The point that a parsed name means: its row is flipped under chess coordinates.
    pub fn place(self, named: Point) -> Point {
        if let Self::Chess { rows } = self { named.flipped(rows) } else { named }
    }

    /// The cell as one word: `7,7` or `h8`.
    pub fn word(self, cell: Cell) -> String {
        self.join(cell, ',')
    }

    /// The cell with a space between its numbers: `7 7` or `h8`.
    pub fn spaced(self, cell: Cell) -> String {
        self.join(cell, ' ')
    }

    pub fn row_label(self, row: usize) -> String {
        match self {
            Self::Zero => row,
            Self::One | Self::Names => row + 1,
            Self::Chess { rows } => rows - row,
        }
        .to_string()
    }

    pub fn column_label(self, col: usize) -> String {
        match self {
            Self::Names | Self::Chess { .. } => names::column_name(col),
            Self::Zero | Self::One => self.row_label(col),
        }
    }

    /// The board's range of rows and columns, in the style of `written`, for an error message.
    pub fn range(self, rules: Rules, written: WrittenCell) -> String {
        let style = if matches!(written, WrittenCell::Name(_)) { Self::Names } else { self };
        let rows = [0, rules.rows() - 1].map(|row| style.row_label(row));
        let cols = [0, rules.cols() - 1].map(|col| style.column_label(col));
        format!("rows are {} and columns {}", rows.join(" to "), cols.join(" to "))
    }

    fn join(self, cell: Cell, separator: char) -> String {
        match self {
            Self::Names => cell.to_string(),
            Self::Chess { rows } => names::name_from_bottom(cell, rows),
            Self::Zero | Self::One => format!(
                "{}{separator}{}",
                self.row_label(cell.row()),
                self.column_label(cell.col())
            ),
        }
    }
}

/// Parses exactly one cell, with or without brackets.
pub fn cell(input: &str) -> IResult<&str, WrittenCell> {
    cells.map_opt(|cells| (cells.len() == 1).then(|| cells[0])).parse(input)
}

/// Parses one cell or a move string, with or without brackets.
pub fn cells(input: &str) -> IResult<&str, Vec<WrittenCell>> {
    alt((bare_cells, bracketed(bare_cells))).parse(input)
}

fn bare_cells(input: &str) -> IResult<&str, Vec<WrittenCell>> {
    // A clamped number is still off the board, and subtracting 1 cannot overflow.
    let coordinate = || integer.map(|number| number.clamp(i32::MIN.into(), i32::MAX.into()) as i64);
    let numbers =
        (coordinate(), coordinate()).map(|(row, col)| vec![WrittenCell::Numbers(row, col)]);
    let points = word.map_opt(|word| names::parse_move_string(&word));
    let named = points.map(|points| points.into_iter().map(WrittenCell::Name).collect());
    alt((numbers, named)).parse(input)
}

/// Parses any number of cells.
pub fn cell_list(input: &str) -> IResult<&str, Vec<WrittenCell>> {
    many0(cells).map(|groups| groups.concat()).parse(input)
}
