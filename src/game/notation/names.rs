//! Cell names such as `h8`, and move strings such as `h8i9j10`.

use std::fmt;
use std::str::FromStr;

use nom::character::complete::{alpha1, digit1};
use nom::combinator::all_consuming;
use nom::multi::many0;
use nom::{IResult, Parser};

use super::NotationError;
use crate::game::{Cell, Color, Game, Move, MoveError, Rules};
use crate::text::words::{keyword, whole, word};

/// The column's letters, then the row from 1 at the top: `h8`.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", column_name(self.col()), self.row() + 1))
    }
}

impl FromStr for Cell {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let point = whole(word, text).and_then(|name| whole(parse_name, &name));
        point.and_then(Point::cell).ok_or(NotationError::Cell)
    }
}

/// The cell's name, or `pass`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stone(cell) => cell.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        whole(keyword("pass"), text)
            .map_or_else(|| text.parse().map(Self::Stone), |()| Ok(Self::Pass))
    }
}

impl FromStr for Color {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let name = whole(word, text);
        let mut colors = Self::BOTH.into_iter();
        colors.find(|color| Some(color.to_string()) == name).ok_or(NotationError::Color)
    }
}

/// A parsed row and column, from 0. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub row: i64,
    pub col: i64,
}

impl Point {
    /// The cell, if it is within 32x32.
    pub fn cell(self) -> Option<Cell> {
        Cell::new(self.row.try_into().ok()?, self.col.try_into().ok()?)
    }

    /// The cell, if it is on the board of `rules`.
    pub fn on(self, rules: Rules) -> Option<Cell> {
        rules.cell(self.row, self.col)
    }

    /// The same point with its row counted from the other edge of a board of `rows` rows.
    pub fn flipped(self, rows: usize) -> Self {
        Self { row: (rows as i64 - 1).saturating_sub(self.row), ..self }
    }
}

/// A column's letters: `a` to `z`, then `aa` and on.
pub fn column_name(col: usize) -> String {
    let last = char::from(b'a' + (col % 26) as u8);
    match col / 26 {
        0 => last.to_string(),
        laps => format!("{}{last}", column_name(laps - 1)),
    }
}

/// The name of `cell` where row 1 is at the bottom of a board of `rows` rows.
pub fn name_from_bottom(cell: Cell, rows: usize) -> String {
    format!("{}{}", column_name(cell.col()), rows - cell.row())
}

/// The names of `cells`, concatenated.
pub fn move_string(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect()
}

/// Like [`move_string`], but allows passes and writes each cell with `name`. Spaces separate a pass
/// from its neighbours.
pub fn move_string_with_passes(moves: &[Move], name: impl Fn(Cell) -> String) -> String {
    let written = |played: &Move| played.cell().map_or(" pass ".to_owned(), &name);
    String::from_iter(moves.iter().map(written)).trim().to_owned()
}

/// Parses one name, in either letter case. Huge coordinates saturate, and so stay off the board.
pub fn parse_name(input: &str) -> IResult<&str, Point> {
    let point = |(letters, digits): (&str, &str)| {
        let add_letter = |col: i64, letter: u8| {
            let value = letter.to_ascii_lowercase() - b'a' + 1;
            col.saturating_mul(26).saturating_add(value.into())
        };
        Point {
            row: digits.parse().unwrap_or(i64::MAX) - 1,
            col: letters.bytes().fold(0, add_letter) - 1,
        }
    };
    (alpha1, digit1).map(point).parse(input)
}

/// The points of a move string, or `None` if `text` is not one.
pub fn parse_move_string(text: &str) -> Option<Vec<Point>> {
    let parsed = all_consuming(many0(parse_name)).parse(text);
    parsed.ok().map(|(_, points)| points)
}

/// Why a move string is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveStringError {
    #[error("expected cell names run together, such as h8i9j10")]
    Syntax,
    #[error("move {number} cannot be played: {cause}")]
    Unplayable { number: usize, cause: MoveError },
}

/// Plays a move string from the empty board.
pub fn parse_game(rules: Rules, moves: &str) -> Result<Game, MoveStringError> {
    parse_game_with(rules, moves, |point| point)
}

/// Like [`parse_game`], but `place` maps each parsed name to the point that it means.
pub fn parse_game_with(
    rules: Rules,
    moves: &str,
    place: impl Fn(Point) -> Point,
) -> Result<Game, MoveStringError> {
    let mut game = Game::new(rules);
    for (point, number) in
        parse_move_string(moves).ok_or(MoveStringError::Syntax)?.into_iter().zip(1..)
    {
        let cell = place(point).on(rules).ok_or(MoveError::OffBoard);
        cell.and_then(|cell| game.play(cell))
            .map_err(|cause| MoveStringError::Unplayable { number, cause })?;
    }
    Ok(game)
}
