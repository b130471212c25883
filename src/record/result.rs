//! The result stated in a record, which the board may not show.

use std::fmt;

use crate::game::{Color, Outcome};

/// Who won a game, and how.
///
/// ```
/// use inarow::{Record, Selection};
///
/// let record = Record::from_bytes(b"(;RE[W+R];B[hh])", Selection::default())?;
/// assert_eq!(record.game.outcome(), None);
/// assert_eq!(record.result.unwrap().to_string(), "white wins by resignation");
/// # Ok::<(), inarow::RecordError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GameResult {
    /// The winner, or a draw.
    pub outcome: Outcome,
    /// How the game was won, if that is known.
    pub ending: Option<Ending>,
}

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Ending {
    /// The board shows a winning line, whatever k is.
    Five,
    /// Black played a move that renju forbids.
    Foul,
    /// The loser ran out of time.
    Time,
    /// The loser resigned.
    Resignation,
    /// The loser played an illegal move, or abandoned the game.
    Forfeit,
}

impl GameResult {
    /// A win for `winner`.
    pub fn win(winner: Color, ending: Ending) -> Self {
        Self { outcome: Outcome::Win(winner), ending: Some(ending) }
    }

    pub(super) fn on_board(outcome: Outcome) -> Self {
        Self { outcome, ending: (outcome != Outcome::Draw).then_some(Ending::Five) }
    }

    /// The ending, unless it is evident from the board.
    pub(super) fn ending_off_board(self) -> Option<Ending> {
        self.ending.filter(|&ending| ending != Ending::Five && self.outcome != Outcome::Draw)
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, ending: None }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ending {
            None => self.outcome.fmt(f),
            Some(Ending::Time) => write!(f, "{} on time", self.outcome),
            Some(ending) => write!(f, "{} by {ending}", self.outcome),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Five => "five",
            Self::Foul => "foul",
            Self::Time => "time",
            Self::Resignation => "resignation",
            Self::Forfeit => "forfeit",
        })
    }
}
