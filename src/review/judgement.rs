//! What a review says of one move.

use std::fmt;

use crate::game::Cell;
use crate::search::Score;

/// What went wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Mark {
    /// Another move provably wins, and this one provably does not.
    ThrewWin,
    /// Another move provably draws, and this one provably loses.
    ThrewDraw,
    /// Another move provably wins, and this one is not known to.
    MissedWin,
    /// This move provably loses, and another is not known to.
    AllowedLoss,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ThrewWin => "threw-win",
            Self::ThrewDraw => "threw-draw",
            Self::MissedWin => "missed-win",
            Self::AllowedLoss => "allowed-loss",
        })
    }
}

/// A move and what it is worth to its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ScoredMove {
    /// The move.
    pub cell: Cell,
    /// Its score for its player.
    pub score: Score,
    /// Whether the score is that of a search to the end of the game.
    pub is_proven_draw: bool,
}

/// One move of a game, beside the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MoveReview {
    /// Its number, from 1.
    pub number: usize,
    /// The move played.
    pub played: ScoredMove,
    /// The move played, unless another scores higher.
    pub best: ScoredMove,
}

impl MoveReview {
    /// What is provably wrong with the move, if anything.
    pub fn mark(&self) -> Option<Mark> {
        match (self.best.score, self.played.score) {
            (Score::Win(_), Score::Loss(_)) => Some(Mark::ThrewWin),
            (Score::Win(_), Score::Cp(_)) if self.played.is_proven_draw => Some(Mark::ThrewWin),
            (Score::Win(_), Score::Cp(_)) => Some(Mark::MissedWin),
            (Score::Cp(_), Score::Loss(_)) if self.best.is_proven_draw => Some(Mark::ThrewDraw),
            (Score::Cp(_), Score::Loss(_)) => Some(Mark::AllowedLoss),
            _ => None,
        }
    }
}
