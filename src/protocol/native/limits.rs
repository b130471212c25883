//! The words after `go`, `analyze`, `review` and `solve`.

use std::ops::RangeInclusive;
use std::time::Duration;

use nom::branch::alt;
use nom::combinator::{opt, value, verify};
use nom::multi::many0;
use nom::{IResult, Parser};

use super::error::{Error, ErrorCode, in_range};
use crate::game::notation::coords::{WrittenCell, cell_list};
use crate::game::{CELL_COUNT, Cell, Color};
use crate::search::{Clock, FirstMoves, Limits};
use crate::text::words::{integer, keyword, word};

/// About thirty years.
const MILLISECONDS: RangeInclusive<u64> = 0..=1_000_000_000_000;
const NUMBERED: [&str; 8] =
    ["nodes", "depth", "movetime", "btime", "wtime", "binc", "winc", "multipv"];

/// A limit's word and its number, not yet checked.
pub type NamedLimit = (String, i128);

pub fn named_limit(input: &str) -> IResult<&str, NamedLimit> {
    let numbered = (verify(word, |name: &str| NUMBERED.contains(&name)), integer);
    alt((numbered, value(("infinite".to_owned(), 0), keyword("infinite")))).parse(input)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    Only,
    Except,
}

/// The arguments of a search, before the game is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchArgs {
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increments: [Duration; 2],
    restriction: Option<(Restriction, Vec<WrittenCell>)>,
}

impl SearchArgs {
    /// Parses the limits, and then checks their numbers.
    pub fn parse(input: &str) -> IResult<&str, Result<Self, Error>> {
        let kind = alt((
            value(Restriction::Only, keyword("only")),
            value(Restriction::Except, keyword("except")),
        ));
        let parts = (many0(named_limit), opt((kind, cell_list)));
        parts
            .map(|(limits, restriction)| Ok(Self { restriction, ..Self::of(&limits)? }))
            .parse(input)
    }

    pub fn of(limits: &[NamedLimit]) -> Result<Self, Error> {
        let mut args = Self::default();
        for (index, (name, number)) in limits.iter().enumerate() {
            if limits[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(ErrorCode::Syntax.because(format!("{name} is given twice")));
            }
            args.set(name, *number)?;
        }
        Ok(args)
    }

    pub fn has_multipv(&self) -> bool {
        self.limits.multipv.is_some()
    }

    pub fn is_restricted(&self) -> bool {
        self.restriction.is_some()
    }

    /// The limits for a search by `turn`; `locate` finds written cells on the board.
    pub fn limits(
        &self,
        turn: Color,
        locate: impl Fn(&[WrittenCell]) -> Result<Vec<Cell>, Error>,
    ) -> Result<Limits, Error> {
        let increment = self.increments[turn];
        Ok(Limits {
            clock: self.remaining[turn].map(|remaining| Clock { remaining, increment }),
            first_moves: match &self.restriction {
                None => FirstMoves::All,
                Some((Restriction::Only, cells)) => FirstMoves::Only(locate(cells)?),
                Some((Restriction::Except, cells)) => FirstMoves::Except(locate(cells)?),
            },
            ..self.limits.clone()
        })
    }

    fn set(&mut self, name: &str, number: i128) -> Result<(), Error> {
        let time = || in_range(name, number, MILLISECONDS).map(Duration::from_millis);
        match name {
            "nodes" => self.limits.nodes = Some(in_range(name, number, 1..=u64::MAX)?),
            "depth" => self.limits.depth = Some(in_range(name, number, 1..=Limits::MAX_DEPTH)?),
            "multipv" => self.limits.multipv = Some(in_range(name, number, 1..=CELL_COUNT)?),
            "movetime" => self.limits.movetime = Some(time()?),
            "btime" => self.remaining[Color::Black] = Some(time()?),
            "wtime" => self.remaining[Color::White] = Some(time()?),
            "binc" => self.increments[Color::Black] = time()?,
            "winc" => self.increments[Color::White] = time()?,
            _ => self.limits.infinite = true,
        }
        Ok(())
    }
}
