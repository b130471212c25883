//! Actions as protocol commands: `move h8`, `choose black`, `offer g7 j9`.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::combinator::{value, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::NotationError;
use super::coords::{self, Coords, WrittenCell};
use crate::game::{Action, Cell, Color, Move};
use crate::text::words::{count, integer, keyword, whole, word};

/// A parsed action whose cells have not yet been checked against a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WrittenAction {
    /// `None` is a pass.
    Move(Option<WrittenCell>),
    Choose(Color),
    Declare(usize),
    Offer(Vec<WrittenCell>),
    Select(WrittenCell),
}

impl WrittenAction {
    /// Parses any action, including its command word.
    pub fn parse(input: &str) -> IResult<&str, Self> {
        let played = alt((value(None, keyword("pass")), coords::cell.map(Some)));
        alt((preceded(keyword("move"), played).map(Self::Move), parse_decision)).parse(input)
    }

    /// Converts to an [`Action`], resolving each cell with `locate`.
    pub fn locate<E>(&self, locate: impl Fn(WrittenCell) -> Result<Cell, E>) -> Result<Action, E> {
        Ok(match self {
            Self::Move(None) => Action::Move(Move::Pass),
            Self::Move(Some(cell)) => locate(*cell)?.into(),
            Self::Choose(color) => Action::Choose(*color),
            Self::Declare(count) => Action::Declare(*count),
            Self::Offer(cells) => {
                Action::Offer(cells.iter().copied().map(locate).collect::<Result<_, E>>()?)
            }
            Self::Select(cell) => Action::Select(locate(*cell)?),
        })
    }
}

/// Parses an opening decision: any action except a move.
pub fn parse_decision(input: &str) -> IResult<&str, WrittenAction> {
    let offers = verify(coords::cell_list, |cells: &[_]| !cells.is_empty());
    alt((
        preceded(keyword("choose"), word.map_res(|name| name.parse())).map(WrittenAction::Choose),
        preceded(keyword("declare"), integer.map(count)).map(WrittenAction::Declare),
        preceded(keyword("offer"), offers).map(WrittenAction::Offer),
        preceded(keyword("select"), coords::cell).map(WrittenAction::Select),
    ))
    .parse(input)
}

impl Action {
    /// The protocol command for this action, with cells written in `coords`.
    pub(crate) fn command(&self, coords: Coords) -> String {
        let arguments = match self {
            Self::Move(Move::Stone(cell)) | Self::Select(cell) => coords.word(*cell),
            Self::Move(Move::Pass) => Move::Pass.to_string(),
            Self::Choose(color) => color.to_string(),
            Self::Declare(count) => count.to_string(),
            Self::Offer(cells) => {
                Vec::from_iter(cells.iter().map(|&cell| coords.word(cell))).join(" ")
            }
        };
        format!("{} {arguments}", self.kind())
    }
}

/// The protocol command for this action, with cells written as names.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.command(Coords::Names))
    }
}

impl FromStr for Action {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let locate = |cell| {
            Coords::Names.read(cell).and_then(|point| point.cell()).ok_or(NotationError::Cell)
        };
        whole(WrittenAction::parse, text).ok_or(NotationError::Action)?.locate(locate)
    }
}
