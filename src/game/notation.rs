//! Cells and positions as text: names such as `h8`, move strings such as `h8i9j10`, and diagrams.

use std::cmp::Ordering;

use nom::character::complete::{alpha1, char, digit1, one_of};
use nom::combinator::all_consuming;
use nom::multi::{many0, separated_list1};
use nom::{IResult, Parser};

use super::{Cell, Color, Game, MoveError, Position, Rules};

/// A row and a column, counted from 0, as somebody wrote them: they may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub row: i64,
    pub col: i64,
}

impl Point {
    pub fn on(self, rules: Rules) -> Option<Cell> {
        rules.cell(self.row, self.col)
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

/// The column's letters, then the row from 1 at the top.
pub fn name(cell: Cell) -> String {
    format!("{}{}", column_name(cell.col()), cell.row() + 1)
}

/// Names run together.
pub fn move_string(cells: &[Cell]) -> String {
    cells.iter().copied().map(name).collect()
}

/// Parses one name, in either letter case. Absurdly large ones saturate, and so are off the board.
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
    let mut game = Game::new(rules);
    for (point, number) in
        parse_move_string(moves).ok_or(MoveStringError::Syntax)?.into_iter().zip(1..)
    {
        let cell = point.on(rules).ok_or(MoveError::OffBoard);
        cell.and_then(|cell| game.play(cell))
            .map_err(|cause| MoveStringError::Unplayable { number, cause })?;
    }
    Ok(game)
}

/// The rows of a diagram, top first, which need not fit any board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram(pub Vec<Vec<Option<Color>>>);

/// Why a diagram is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiagramError {
    #[error("the diagram has {found} rows; this game needs {expected}, joined by /")]
    Rows { found: usize, expected: usize },
    #[error("row {number} from the top has {found} cells; this game needs {expected}")]
    Cols { number: usize, found: usize, expected: usize },
}

impl Diagram {
    /// The position drawn. Unless `turn` says otherwise, the side with fewer stones moves, or black.
    pub fn position(&self, rules: Rules, turn: Option<Color>) -> Result<Position, DiagramError> {
        let (found, expected) = (self.0.len(), rules.rows());
        if found != expected {
            return Err(DiagramError::Rows { found, expected });
        }
        for (row, number) in self.0.iter().zip(1..) {
            let (found, expected) = (row.len(), rules.cols());
            if found != expected {
                return Err(DiagramError::Cols { number, found, expected });
            }
        }
        let mut position = Position::new(rules);
        for cell in rules.cells() {
            position.set_stone(cell, self.0[cell.row()][cell.col()]);
        }
        let [black, white] = Color::BOTH.map(|color| position.stones(color).len());
        position.set_turn(turn.unwrap_or(match black.cmp(&white) {
            Ordering::Greater => Color::White,
            Ordering::Equal | Ordering::Less => Color::Black,
        }));
        Ok(position)
    }
}

/// Parses rows of `x`, `o` and `.` joined by `/`.
pub fn parse_diagram(input: &str) -> IResult<&str, Diagram> {
    let stone = one_of("xo.").map(|symbol| match symbol {
        'x' => Some(Color::Black),
        'o' => Some(Color::White),
        _ => None,
    });
    separated_list1(char('/'), many0(stone)).map(Diagram).parse(input)
}

/// The position's stones, as [`parse_diagram`] reads them.
pub fn diagram(position: &Position) -> String {
    let mut text = String::new();
    for cell in position.rules().cells() {
        if cell.col() == 0 && cell.row() > 0 {
            text.push('/');
        }
        text.push(position.stone(cell).map_or('.', |color| ['x', 'o'][color]));
    }
    text
}
