//! A position on one line, as in `3 4 2 4/O3/X3 x 2`.

use anyhow::Result;
use nom::branch::alt;
use nom::character::complete::{char, usize};
use nom::combinator::{opt, value, verify};
use nom::multi::{many0, separated_list1};
use nom::{IResult, Parser};

use crate::game::notation::Diagram;
use crate::game::{Color, Game, MAX_SIDE, Rule, Rules};
use crate::text::words::{count, integer, whole, word};

pub struct Fen {
    /// Rows, columns and k.
    sizes: [usize; 3],
    diagram: Diagram,
    turn: Color,
}

impl Fen {
    pub fn game(&self, rule: Rule) -> Result<Game> {
        let [rows, cols, k] = self.sizes;
        let position = self.diagram.position(Rules::new(rows, cols, k, rule)?, Some(self.turn))?;
        Ok(Game::from_position(position)?)
    }
}

/// The sizes, the rows from the top, the side to move, and a move number that is not used.
pub fn fen(input: &str) -> IResult<&str, Fen> {
    let sizes = (integer, integer, integer).map(|sizes| <[i128; 3]>::from(sizes).map(count));
    let diagram = word.map_opt(|text| whole(rows, &text));
    let turn = word.map_opt(|text| whole(color, &text));
    let parts = (sizes, diagram, turn, opt(integer));
    parts.map(|(sizes, diagram, turn, _)| Fen { sizes, diagram, turn }).parse(input)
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
