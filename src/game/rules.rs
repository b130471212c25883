//! Which game is being played: the board's size, k, and what counts as a win.

use std::fmt;
use std::str::FromStr;

use super::cell::{Cell, Color, Direction, MAX_SIDE};

pub const DEFAULT_K: usize = 5;

/// What counts as a winning line, and which moves are forbidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// k or more in a row.
    #[default]
    Freestyle,
    /// Exactly k.
    Standard,
    /// Black needs exactly five and may not commit a [`Foul`](super::Foul); white needs five or more.
    Renju,
    /// More than k, or k that the opponent has not blocked at both ends.
    Caro,
    /// Exactly k that the opponent has not blocked at both ends.
    CaroExact,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] =
        &[Self::Freestyle, Self::Standard, Self::Renju, Self::Caro, Self::CaroExact];

    /// Whether an unbroken run of `length` stones wins. `blocked` means that the opponent has
    /// stones at both ends. Every pattern table is derived from this function.
    pub(crate) fn wins(self, k: usize, color: Color, length: usize, blocked: bool) -> bool {
        match (self, color) {
            (Self::Freestyle, _) | (Self::Renju, Color::White) => length >= k,
            (Self::Standard, _) | (Self::Renju, Color::Black) => length == k,
            (Self::Caro, _) => length > k || length == k && !blocked,
            (Self::CaroExact, _) => length == k && !blocked,
        }
    }

    /// Whether some moves are forbidden to `color`.
    pub(crate) fn restricts(self, color: Color) -> bool {
        self == Self::Renju && color == Color::Black
    }

    fn name(self) -> &'static str {
        match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
            Self::Caro => "caro",
            Self::CaroExact => "caro-exact",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Rule {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        let mut rules = Self::ALL.iter().copied();
        rules
            .find(|rule| rule.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| RulesError::UnknownRule(name.to_owned()))
    }
}

/// Why a board size, k, rule or opening rule is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The number of rows or columns is not 1 to 32.
    #[error("rows and columns must each be 1 to {MAX_SIDE}")]
    Size,
    /// k is 0, or greater than the board's longer side, which is given.
    #[error("k must be 1 to the longer side, here {0}")]
    K(usize),
    /// Renju was combined with a k other than 5.
    #[error("renju needs k = 5")]
    RenjuNeedsFive,
    /// No rule has this name.
    #[error("'{0}' is not a rule; use freestyle, standard, renju, caro or caro-exact")]
    UnknownRule(String),
    /// No opening rule has this name.
    #[error(
        "'{0}' is not an opening rule; use swap2, soosyrv-8, taraguchi-10, yamaguchi, rif, pro or long-pro"
    )]
    UnknownOpening(String),
    /// The opening rule needs at least this many rows and columns.
    #[error("this opening rule needs a board of at least {0}x{0}")]
    TooSmallForOpening(usize),
    /// The text does not name a game.
    #[error("a game is ROWS COLS K [RULE], tictactoe, gomoku or a rule")]
    Syntax,
}

/// A playable combination of board size, k and [`Rule`].
///
/// ```
/// use inarow::{Rule, Rules};
///
/// let rules: Rules = "9 12 5 caro".parse()?;
/// assert_eq!(rules, Rules::new(9, 12, 5, Rule::Caro)?);
/// assert_eq!(rules.to_string(), "9x12, 5 in a row, caro");
/// # Ok::<(), inarow::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    rows: u8,
    cols: u8,
    k: u8,
    rule: Rule,
}

impl Rules {
    /// Three in a row on 3x3.
    pub const TIC_TAC_TOE: Self = Self { rows: 3, cols: 3, k: 3, rule: Rule::Freestyle };

    /// Five in a row on 15x15, under `rule`.
    pub const fn gomoku(rule: Rule) -> Self {
        Self { rows: 15, cols: 15, k: 5, rule }
    }

    /// `k` in a row on `rows` by `cols` cells.
    pub fn new(rows: usize, cols: usize, k: usize, rule: Rule) -> Result<Self, RulesError> {
        let sides = 1..=MAX_SIDE;
        let longer_side = rows.max(cols);
        if !sides.contains(&rows) || !sides.contains(&cols) {
            Err(RulesError::Size)
        } else if !(1..=longer_side).contains(&k) {
            Err(RulesError::K(longer_side))
        } else if rule == Rule::Renju && k != 5 {
            Err(RulesError::RenjuNeedsFive)
        } else {
            let [rows, cols, k] = [rows, cols, k].map(|number| number as u8);
            Ok(Self { rows, cols, k, rule })
        }
    }

    /// The k to assume when none is given: five, or the longer side if that is less.
    pub(crate) fn default_k(rows: usize, cols: usize) -> usize {
        DEFAULT_K.min(rows.max(cols))
    }

    /// The board's height.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The board's width.
    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    pub(crate) const fn cell_count(self) -> usize {
        self.rows() * self.cols()
    }

    /// How many stones in a row win.
    pub const fn k(self) -> usize {
        self.k as usize
    }

    /// What counts as a winning line.
    pub const fn rule(self) -> Rule {
        self.rule
    }

    /// Whether `cell` is on the board.
    pub const fn contains(self, cell: Cell) -> bool {
        cell.row() < self.rows() && cell.col() < self.cols()
    }

    /// Every cell of the board, in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let row_cells = move |row| (0..self.cols()).filter_map(move |col| Cell::new(row, col));
        (0..self.rows()).flat_map(row_cells)
    }

    /// The cell at `row` and `col`, if that is on the board.
    pub(crate) fn cell(self, row: i64, col: i64) -> Option<Cell> {
        let cell = Cell::new(row.try_into().ok()?, col.try_into().ok()?)?;
        self.contains(cell).then_some(cell)
    }

    /// The cell `count` steps from `from`, if that is on the board.
    pub(crate) fn step(self, from: Cell, (down, right): Direction, count: i32) -> Option<Cell> {
        let row = from.row() as i32 + down * count;
        let col = from.col() as i32 + right * count;
        self.cell(row.into(), col.into())
    }

    /// The rows, columns, k and rule, as arguments of `newgame`.
    pub(crate) fn arguments(self) -> String {
        format!("{} {} {} {}", self.rows, self.cols, self.k, self.rule)
    }

    pub(crate) fn centre(self) -> Cell {
        Cell::from_index(self.rows() / 2 * MAX_SIDE + self.cols() / 2)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, cols, k, rule } = self;
        write!(f, "{rows}x{cols}, {k} in a row, {rule}")
    }
}
