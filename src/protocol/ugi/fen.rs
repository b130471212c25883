//! A position on one line, as in `3 4 2 4/O3/X3 x 2`, or Cute Chess's `3/1P1/3[PPPPpppp] b - - 0 1`.

use anyhow::Result;
use nom::branch::alt;
use nom::bytes::complete::{take_until, take_while1};
use nom::character::complete::{char, usize};
use nom::combinator::{opt, value, verify};
use nom::multi::{many_m_n, many0, separated_list1};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::engine::Variant;
use crate::game::notation::Diagram;
use crate::game::{Color, Game, MAX_SIDE, Rules};
use crate::text::words::{count, integer, keyword, separators, whole, word};

pub struct Fen {
    /// Rows, columns and k, if they are stated.
    sizes: Option<[usize; 3]>,
    diagram: Diagram,
    turn: Color,
}

impl Fen {
    pub fn game(&self, variant: Variant) -> Result<Game> {
        let rules = match self.sizes {
            Some([rows, cols, k]) => Rules::new(rows, cols, k, variant.rule)?,
            None => variant.on(self.diagram.0.len(), self.diagram.0[0].len())?,
        };
        let position = self.diagram.position(rules, Some(self.turn))?;
        Ok(Game::from_position(position)?)
    }
}

pub fn fen(input: &str) -> IResult<&str, Fen> {
    alt((sized, with_reserve)).parse(input)
}

/// The board, the reserve of stones, the side to move and four more fields. As in chess, `w` and
/// capitals stand for the first player.
fn with_reserve(input: &str) -> IResult<&str, Fen> {
    let board =
        preceded(separators, take_while1(|it: char| it.is_ascii_digit() || "Pp/".contains(it)));
    let diagram =
        board.map_opt(|text: &str| whole(rows, &text.replace('P', "x").replace('p', "o")));
    let reserve = opt((char('['), take_until("]"), char(']')));
    let turn = alt((value(Color::Black, keyword("w")), value(Color::White, keyword("b"))));
    let unused = many_m_n(0, 4, verify(word, |word: &str| word != "moves"));
    (diagram, reserve, turn, unused)
        .map(|(diagram, _, turn, _)| Fen { sizes: None, diagram, turn })
        .parse(input)
}

/// The sizes, the rows from the top, the side to move, and a move number that is not used.
fn sized(input: &str) -> IResult<&str, Fen> {
    let sizes = (integer, integer, integer).map(|sizes| <[i128; 3]>::from(sizes).map(count));
    let diagram = word.map_opt(|text| whole(rows, &text));
    let turn = word.map_opt(|text| whole(color, &text));
    let parts = (sizes, diagram, turn, opt(integer));
    parts.map(|(sizes, diagram, turn, _)| Fen { sizes: Some(sizes), diagram, turn }).parse(input)
}

/// A number stands for that many empty cells.
fn rows(input: &str) -> IResult<&str, Diagram> {
    let gap = verify(usize, |&length| length <= MAX_SIDE).map(|length| vec![None; length]);
    let row = many0(alt((gap, color.map(|color| vec![Some(color)])))).map(|runs| runs.concat());
    separated_list1(char('/'), row).map(Diagram).parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    alt((value(Color::Black, char('x')), value(Color::White, char('o')))).parse(input)
}
