//! Positions as text: our diagrams (`x../.o./...`) and FEN (`x2/1o1/3`).

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{take_until, take_while1};
use nom::character::complete::{char, usize};
use nom::combinator::{opt, value, verify};
use nom::multi::{many0, separated_list1};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{DiagramError, NotationError};
use crate::game::{Color, MAX_SIDE, Position, Rules};
use crate::text::words::{keyword, separators, whole, word};

/// The game, the diagram and the turn: `3 3 3 freestyle x../.../... white`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.rules().arguments(), self.diagram(), self.turn())
    }
}

/// If the turn is omitted, white moves if black has more stones, and otherwise black.
impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let (_, mut words) = many0(word).parse(text).map_err(|_| NotationError::Position)?;
        let turn = words.last().and_then(|last| last.parse::<Color>().ok());
        words.truncate(words.len() - usize::from(turn.is_some()));
        let diagram = words.pop().and_then(|last| whole(parse_diagram, &last));
        Ok(diagram.ok_or(NotationError::Position)?.position(words.join(" ").parse()?, turn)?)
    }
}

impl Position {
    /// The board's rows from the top, as in `x../.o./...`.
    pub fn diagram(&self) -> String {
        let mut text = String::new();
        for cell in self.rules().cells() {
            if cell.col() == 0 && cell.row() > 0 {
                text.push('/');
            }
            text.push(self.stone(cell).map_or('.', |color| ['x', 'o'][color]));
        }
        text
    }

    /// Parses a [`diagram`](Self::diagram). White moves if black has more stones, and otherwise
    /// black.
    pub fn from_diagram(rules: Rules, text: &str) -> Result<Self, NotationError> {
        let drawn = whole(word, text).and_then(|rows| whole(parse_diagram, &rows));
        Ok(drawn.ok_or(NotationError::Symbols)?.position(rules, None)?)
    }
}

/// The rows of a parsed diagram, top first, not yet checked against a board size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram(pub Vec<Vec<Option<Color>>>);

impl Diagram {
    /// The position that the diagram shows. Without a `turn`, it is inferred from the stone counts.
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
        position.set_turn(turn.unwrap_or(position.turn_by_count()));
        Ok(position)
    }
}

/// Parses rows of `x`, `o` and `.` joined by `/`.
pub fn parse_diagram(input: &str) -> IResult<&str, Diagram> {
    let stone = alt((parse_fen_color.map(Some), value(None, char('.'))));
    separated_list1(char('/'), many0(stone)).map(Diagram).parse(input)
}

/// Parses Cute Chess's FEN: the board, the stones in reserve and the side to move, as in
/// `3/1P1/3[PPPPpppp] b`. As in chess, `w` and capitals stand for the first player.
pub fn parse_cute_chess_fen(input: &str) -> IResult<&str, (Diagram, Color)> {
    let board =
        preceded(separators, take_while1(|it: char| it.is_ascii_digit() || "Pp/".contains(it)));
    let diagram = board
        .map_opt(|text: &str| whole(parse_fen_rows, &text.replace('P', "x").replace('p', "o")));
    let reserve = opt((char('['), take_until("]"), char(']')));
    let turn = alt((value(Color::Black, keyword("w")), value(Color::White, keyword("b"))));
    (diagram, reserve, turn).map(|(diagram, _, turn)| (diagram, turn)).parse(input)
}

/// Parses rows of `x`, `o` and numbers, where a number stands for that many empty cells.
pub fn parse_fen_rows(input: &str) -> IResult<&str, Diagram> {
    let gap = verify(usize, |&length| length <= MAX_SIDE).map(|length| vec![None; length]);
    let row =
        many0(alt((gap, parse_fen_color.map(|color| vec![Some(color)])))).map(|runs| runs.concat());
    separated_list1(char('/'), row).map(Diagram).parse(input)
}

pub fn parse_fen_color(input: &str) -> IResult<&str, Color> {
    alt((value(Color::Black, char('x')), value(Color::White, char('o')))).parse(input)
}
