//! The words after `setup`, and the position that they give.

use nom::branch::alt;
use nom::combinator::{opt, value, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::{Error, ErrorCode};
use crate::game::notation::coords::{Coords, WrittenCell, cell_list};
use crate::game::notation::{self, Diagram};
use crate::game::{Cell, Color, Position, Rules};
use crate::text::words::{keyword, word};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stones {
    Drawn(Diagram),
    /// Black's, then white's.
    Listed([Vec<WrittenCell>; 2]),
}

impl Stones {
    /// `locate` finds written cells on the board.
    pub fn position(
        &self,
        rules: Rules,
        turn: Option<Color>,
        coords: Coords,
        locate: impl Fn(&[WrittenCell]) -> Result<Vec<Cell>, Error>,
    ) -> Result<Position, Error> {
        let lists = match self {
            Self::Drawn(diagram) => {
                return diagram
                    .position(rules, turn)
                    .map_err(|error| ErrorCode::BadPosition.because(error));
            }
            Self::Listed(lists) => lists,
        };
        let mut position = Position::new(rules);
        for color in Color::BOTH {
            for cell in locate(&lists[color])? {
                if position.stone(cell).is_some() {
                    return Err(ErrorCode::BadPosition
                        .because(format!("{} is given twice", coords.word(cell))));
                }
                position.set_stone(cell, Some(color));
            }
        }
        position.set_turn(turn.unwrap_or(position.turn_by_count()));
        Ok(position)
    }
}

/// The stones, and the side to move if it is named.
pub fn parse(input: &str) -> IResult<&str, (Result<Stones, Error>, Option<Color>)> {
    alt(((lists.map(Ok), opt(preceded(keyword("turn"), color))), (diagram, opt(color))))
        .parse(input)
}

fn lists(input: &str) -> IResult<&str, Stones> {
    let (rest, (first, cells)) = (color, cell_list).parse(input)?;
    let other = opt(preceded(verify(color, |&second| second != first), cell_list));
    // A colour alone more likely means the turn than an empty board.
    let (rest, others) =
        verify(other, |others| others.is_some() || !cells.is_empty()).parse(rest)?;
    let mut lists = [cells, others.unwrap_or_default()];
    lists.rotate_left(first as usize);
    Ok((rest, Stones::Listed(lists)))
}

fn diagram(input: &str) -> IResult<&str, Result<Stones, Error>> {
    let parsed = |text: String| match notation::parse_diagram(&text) {
        Ok(("", diagram)) => Ok(Stones::Drawn(diagram)),
        _ => Err(ErrorCode::BadPosition
            .because("a diagram holds only x, o and ., with / between its rows")),
    };
    word.map(parsed).parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    alt((value(Color::Black, keyword("black")), value(Color::White, keyword("white")))).parse(input)
}
