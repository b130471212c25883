//! The playing levels.

use std::fmt;
use std::str::FromStr;

use crate::game::{Cell, Game};

/// How the engine chooses the moves that it plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// The full search.
    #[default]
    Max,
    /// A uniformly random legal move.
    Random,
    /// A random move next to the opponent's last stone. If there is none, one next to any of the
    /// opponent's stones, or failing that any move.
    Neighbour,
    /// An opponent that makes human mistakes, fewer at higher grades. Its move depends only on the
    /// seed and the position.
    Graded(Grade),
}

/// A strength from 1, which overlooks threes, to 10, which is close to [`Level::Max`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grade(u8);

impl Grade {
    /// Returns `None` unless `number` is 1 to 10.
    pub const fn new(number: u8) -> Option<Self> {
        if matches!(number, 1..=10) { Some(Self(number)) } else { None }
    }

    /// The grade as a number from 1 to 10.
    pub const fn number(self) -> u8 {
        self.0
    }
}

impl Level {
    /// The valid names, for messages.
    pub(crate) const NAMES: &str = "max, 1 to 10, random or neighbour";

    /// Parses a lower-case name.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "max" => Some(Self::Max),
            "random" => Some(Self::Random),
            "neighbour" | "neighbor" => Some(Self::Neighbour),
            _ => name.parse().ok().and_then(Grade::new).map(Self::Graded),
        }
    }
}

/// The error for a name that is not a [`Level`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("level must be {}, not '{}'", Level::NAMES, .0)]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        Self::from_name(&name.to_lowercase()).ok_or_else(|| UnknownLevel(name.to_owned()))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Max => f.write_str("max"),
            Self::Random => f.write_str("random"),
            Self::Neighbour => f.write_str("neighbour"),
            Self::Graded(grade) => grade.number().fmt(f),
        }
    }
}

/// The moves that [`Level::Neighbour`] picks from.
pub fn neighbours(game: &Game, moves: &[Cell]) -> Vec<Cell> {
    let position = game.position();
    let all_stones: Vec<Cell> = position.stones(!position.turn()).iter().collect();
    let [last_stone, _] = game.recent_moves();
    let touching = |stones: &[Cell]| {
        let touches = |cell: &Cell| stones.iter().any(|stone| stone.distance(*cell) == 1);
        moves.iter().copied().filter(touches).collect::<Vec<_>>()
    };
    let mut choices = [last_stone.as_slice(), &all_stones].into_iter().map(touching);
    choices.find(|cells| !cells.is_empty()).unwrap_or_else(|| moves.to_vec())
}
