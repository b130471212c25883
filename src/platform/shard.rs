//! Dividing numbered jobs among machines.

use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, u64 as number};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;

/// One machine's share of a run: the `I`th of every `N` jobs, counted from 1. It is parsed from
/// `I/N`.
///
/// ```
/// assert!("2/8".parse::<inarow::Shard>().is_ok());
/// assert!("0/8".parse::<inarow::Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// The whole run: `1/1`.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn owns(self, job: u64) -> bool {
        job % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed: nom::IResult<_, _> =
            all_consuming(separated_pair(number, char('/'), number)).parse(text.trim());
        match parsed {
            Ok((_, (index, count))) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}
